#pragma once

#include "lundframe/framework/book/nodes.h"

class TFile;

namespace lundframe {

/// An open ROOT file that is whole, as far as its header and directory show. Failures are ReadErrors.
class InputFile {
public:
  explicit InputFile(std::string path);
  ~InputFile();

  /// The same for every copy of the file, whatever its name.
  std::string uuid() const;

  /// The paths of its TTrees and RNTuples.
  std::vector<std::string> datasets() const;

  long long entries(const std::string& dataset) const;
  std::vector<std::string> columns(const std::string& dataset) const;

  /// These two are valid while this object lives. An RNTuple has no tree.
  TTree* tree(const std::string& dataset) const;
  RNode frame(const std::string& dataset) const;

private:
  std::string path_;
  std::unique_ptr<TFile> file_;
};

} // namespace lundframe
