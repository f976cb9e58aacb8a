#pragma once

#include <memory>
#include <string>
#include <vector>

class TFile;
class TTree;

namespace lundframe {

/// An open ROOT file that is whole, as far as its header and directory show. Failures are ReadErrors.
class InputFile {
public:
  explicit InputFile(const std::string& path);
  ~InputFile();

  /// The same for every copy of the file, whatever its name.
  std::string uuid() const;

  /// The paths of its TTrees and RNTuples.
  std::vector<std::string> datasets() const;

  /// It is valid while this object or a copy of it lives. An RNTuple has no tree.
  TTree* tree(const std::string& dataset) const;

  /// The values of an expression of TTree::Draw in a tree's first entry, as texts. There are none if it is not valid.
  std::vector<std::string> firstEntry(const std::string& dataset, const std::string& expression) const;

  const std::string& path() const { return path_; }

private:
  std::string path_;
  std::shared_ptr<TFile> file_;
};

} // namespace lundframe
