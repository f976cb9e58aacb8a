#pragma once

#include "lundframe/framework/book/nodes.h"

namespace lundframe {

/// The variation that one of RDataFrame's keys stands for: "JESUp" for "JESUp:0".
std::string variationOf(const std::string& key);

/// The variations that RDataFrame's keys stand for, without the nominal one.
std::vector<std::string> variationsAmong(const std::vector<std::string>& keys);

/// Makes the values that columns have under systematic variations into branches of one tree, on one thread.
///
/// RDataFrame shows varied values only to actions. So an action at the end of the chain notes the address of each
/// value, and the tree is filled from those addresses. It is filled at a node that precedes all filters, since an event
/// may pass them under a variation alone. A branch is 0 or empty in an event that fails them under its own variation.
class VariedBranches {
public:
  /// `last` is the end of the chain. `entriesRead` must point to the number of entries read by the time the loop runs.
  VariedBranches(RNode unfiltered, RNode last, long long* const& entriesRead);
  ~VariedBranches();

  /// The variations that change a column, or the filters that its events have to pass.
  std::vector<std::string> variationsOf(const std::string& column);

  /// Adds the branch `name`, with the value of `column` under one of its variations.
  void add(const std::string& name, const std::string& column, const std::string& variation);

  /// The node that has all of `branches`, for the events that pass the filters nominally or under an added variation.
  RNode nodeWith(const std::vector<std::string>& branches);

private:
  struct Watch;

  Watch& watchOf(const std::string& column);

  RNode written_, last_;
  long long* const& entriesRead_;
  std::map<std::string, std::shared_ptr<Watch>> watches_;
  std::map<std::string, std::function<const void*()>> added_;
};

} // namespace lundframe
