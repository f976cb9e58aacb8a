#include "lundframe/common/storedTree.h"

#include "lundframe/core/ConfigurationError.h"
#include "lundframe/framework/book/Dataset.h"
#include "lundframe/framework/book/RootErrors.h"
#include "lundframe/framework/book/columns.h"
#include "lundframe/framework/describe/InputColumn.h"

#include <TROOT.h>

namespace lundframe {
namespace {

/// While it lives, new event loops run on one thread, and so take the entries in order.
class OneThread {
public:
  OneThread() {
    if (threads_ > 0) ROOT::DisableImplicitMT();
  }
  OneThread(const OneThread&) = delete;
  ~OneThread() {
    if (threads_ > 0) ROOT::EnableImplicitMT(threads_);
  }

private:
  unsigned threads_ = ROOT::GetThreadPoolSize();
};

std::vector<StoredBranch> readBranches(const InputFile& file, const std::string& tree,
                                       const std::vector<std::string>& names) {
  if (const auto trees = file.datasets(); std::count(trees.begin(), trees.end(), tree) == 0)
    throw ConfigurationError("there is no tree \"" + tree + "\"; it has " + (trees.empty() ? "none" : joined(trees)));
  std::vector<StoredBranch> branches(names.size());
  const auto append = [&](const InputColumn& last) {
    auto branch = branches.begin();
    for (const InputColumn* const column : membersOfList(last)) {
      for (const double value : column->values.values()) branch->values.push_back(value);
      branch++->counts.push_back(column->values.size());
    }
  };
  const OneThread inOrder;
  const Dataset dataset(file, {tree});
  RNode node = dataset.frame();
  const RootErrors errors;
  const std::string list = defineList(node, "stored", names, dataset.tree());
  node.Foreach(append, {list});
  errors.check();
  return branches;
}

} // namespace

std::vector<StoredBranch> readStoredTree(const std::string& path, const std::string& tree,
                                         const std::vector<std::string>& branches) {
  return onBehalfOf(path, [&] {
    try {
      return readBranches(InputFile(path), tree, branches);
    } catch (const std::runtime_error& error) {
      throw ConfigurationError(error.what());
    }
  });
}

} // namespace lundframe
