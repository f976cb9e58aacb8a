#pragma once

#include "lundframe/framework/describe/InputColumn.h"

#include <TRefArray.h>

#include <memory>
#include <string>

class TBranch;
class TBuffer;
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
  int loadCount(long long entry);

  TBranch* const branch;

private:
  void loadBasket(long long entry);

  // The branch drops its basket only when someone asks for another entry's.
  TBuffer* buffer_ = nullptr;
  long long first_ = 0;
  std::vector<int> bounds_{0}; ///< Where each of the basket's entries begins, and where the last one ends.
};

/// Shows a branch's numbers where they lie in its baskets.
///
/// RDataFrame would unpack every number of every entry, and make an object of each element of a TClonesArray, though
/// jets use few of them. This reader knows the simple ways in which a TTree stores numbers, and leaves it the rest.
/// It gives the numbers as they are stored, whatever rules a dictionary has for reading them.
class BasketReader {
public:
  /// Null unless `column` is a branch that is stored in one of those ways.
  static std::unique_ptr<BasketReader> of(TTree& tree, const std::string& column);

  /// Points `column` to the entry that the tree has loaded. Failures are ReadErrors.
  void read(InputColumn& column);

private:
  enum class Storage { numbers, vector, references };

  BasketReader(TBranch* branch, TBranch* counter, Storage storage, Column type, int perCount);

  const TTree& tree_;
  BasketCursor values_, counter_; ///< The counter's branch is null if there is none.
  Storage storage_;
  Column type_;
  int perCount_; ///< The numbers in an entry, for each that the counter counts.
  TRefArray references_;
};

} // namespace lundframe
