#include "lundframe/framework/book/misreadMembers.h"

#include "lundframe/core/ConfigurationError.h"
#include "lundframe/framework/book/columns.h"

#include <TBranchElement.h>
#include <TFile.h>
#include <TPRegexp.h>
#include <TTree.h>

#include <filesystem>
#include <mutex>
#include <set>

namespace lundframe {
namespace {

/// TTreeReaderArray looks for a member of a TClonesArray at its offset within the class that declares it, and ignores
/// where that class lies within the element. The branch's own offset is the part that it ignores.
void requireReadable(TTree& tree, const std::vector<std::string>& columns) {
  for (const std::string& column : columns) {
    TBranch* branch = tree.GetBranch(column.c_str());
    const auto* const member = dynamic_cast<TBranchElement*>(branch ? branch : tree.FindBranch(column.c_str()));
    if (member && member->GetType() == TBranchElement::kClonesMemberNode && member->GetOffset() != 0)
      throw ConfigurationError("RDataFrame gives wrong numbers for the column \"" + column +
                               "\", a nested or second-base member of a TClonesArray; only a job's reader and weight "
                               "can read it, ahead of any variation. Otherwise store it as a plain array");
  }
}

/// RDataFrame calls a sample "file/tree", and both parts may have slashes. Returns the position of the one between
/// them.
std::size_t endOfFileName(const std::string& sample) {
  std::error_code ignored;
  for (std::size_t slash = sample.find('/'); slash != sample.npos; slash = sample.find('/', slash + 1))
    if (std::filesystem::is_regular_file(sample.substr(0, slash), ignored)) return slash;
  const std::size_t suffix = sample.rfind(".root");
  return suffix == sample.npos ? sample.rfind('/') : sample.find('/', suffix);
}

void requireReadable(const std::string& sample, const std::vector<std::string>& columns) {
  const std::size_t slash = endOfFileName(sample);
  if (slash == sample.npos || sample.rfind("#inmemorytree#", 0) == 0) return;
  const TDirectory::TContext keepCurrentDirectory;
  const std::unique_ptr<TFile> file(TFile::Open(sample.substr(0, slash).c_str(), "READ_WITHOUT_GLOBALREGISTRATION"));
  if (TTree* const tree = file ? file->Get<TTree>(sample.substr(slash + 1).c_str()) : nullptr)
    requireReadable(*tree, columns);
}

} // namespace

void refuseMisreadMembers(RNode& node, const std::vector<std::string>& columns, TTree* tree) {
  std::vector<std::string> members;
  for (const std::string& column : columns)
    if (column.find('.') != column.npos && !holdsNumbers(columnType(node, column), 0)) members.push_back(column);
  if (members.empty()) return;
  if (tree) return requireReadable(*tree, members);

  struct Checked {
    std::mutex mutex;
    std::set<std::string> samples;
  };
  onEachSample(node, [members, checked = std::make_shared<Checked>()](unsigned, const ROOT::RDF::RSampleInfo& sample) {
    const std::lock_guard lock(checked->mutex);
    if (checked->samples.count(sample.AsString()) == 0) requireReadable(sample.AsString(), members);
    checked->samples.insert(sample.AsString());
  });
}

std::vector<std::string> membersIn(RNode& node, const std::string& expression) {
  std::vector<std::string> members;
  TPMERegexp dottedNames(R"([A-Za-z_]\w*(?:\.\w+)+)", "g");
  for (const TString text(expression); dottedNames.Match(text) > 0;) {
    // The column may be followed by a call, as in Track.a.eta.size().
    for (std::string name = dottedNames[0].Data(); name.find('.') != name.npos; name.erase(name.rfind('.')))
      if (node.HasColumn(name)) members.push_back(name);
  }
  return members;
}

} // namespace lundframe
