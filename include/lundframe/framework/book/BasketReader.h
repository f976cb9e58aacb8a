#pragma once

#include "lundframe/framework/describe/InputColumn.h"

#include <TRefArray.h>

#include <memory>
#include <string>

class TBranch;
class TBuffer;
class TStreamerElement;
class TTree;

namespace lundframe {

/// Finds the bytes of successive entries of one branch.
class BasketCursor {
public:
  explicit BasketCursor(TBranch* branch);

  struct Bytes {
    TBuffer& buffer;
    int begin, end;
  };
  Bytes load(long long entry);

  /// Reads a branch that holds one number of `type`, the length of other branches' arrays.
  long long loadCount(long long entry, const Column& type);

  TBranch* const branch;

private:
  void loadBasket(long long entry);

  // The branch drops its basket only when it is asked for an entry of another basket.
  TBuffer* buffer_ = nullptr;
  long long first_ = 0;
  std::vector<int> bounds_{0}; ///< Where each of the basket's entries begins, and where the last one ends.
};

/// Gives a view of a branch's numbers where they lie in its baskets.
///
/// RDataFrame would unpack every number of every entry, and make an object of each element of a TClonesArray, though
/// jets use few of them. This reader knows the simple ways in which a TTree stores numbers. RDataFrame reads the rest.
/// It gives the numbers as they are stored, whatever rules a dictionary has for reading them.
class BasketReader {
public:
  /// Returns null unless `column` is a branch that is stored in one of those ways.
  static std::unique_ptr<BasketReader> of(TTree& tree, const std::string& column);

  /// Points `column` to the entry that the tree has loaded. Failures are ReadErrors.
  void read(InputColumn& column);

private:
  enum class Storage { numbers, vector, references, truncated };

  BasketReader(TBranch* branch, TBranch* counter, Storage storage, Column type, int perCount);

  void unpackTruncated(TBuffer& buffer, long long count, int bytes);

  const TTree& tree_;
  BasketCursor values_, counter_; ///< The counter's branch is null if there is none.
  Storage storage_;
  Column type_, counterType_;
  int perCount_; ///< An entry has this many numbers for each element that the counter counts.
  TRefArray references_;
  TStreamerElement* packing_ = nullptr; ///< This has the range and the bits of a Double32_t or a Float16_t.
  std::vector<double> unpacked_;
};

} // namespace lundframe
