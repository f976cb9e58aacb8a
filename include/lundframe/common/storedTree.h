#pragma once

#include <string>
#include <vector>

namespace lundframe {

/// All entries of a branch of numbers.
struct StoredBranch {
  std::vector<double> values; ///< The entries lie one after another.
  std::vector<int> counts;    ///< The number of values in each entry, which is 1 for a branch of scalars.
};

/// Reads whole branches of a TTree or an RNTuple, in the order of their names and of the entries. Like
/// `readStoredObjects`, it is defined once with ROOT and once with uproot. Throws a ConfigurationError that names the
/// file if that cannot be read, lacks the tree or a branch, or if a branch holds something other than numbers.
std::vector<StoredBranch> readStoredTree(const std::string& path, const std::string& tree,
                                         const std::vector<std::string>& branches);

} // namespace lundframe
