#pragma once

#include "lundframe/core/cluster.h"

namespace lundframe {

/// The exclusive subjets of a kt tree: at first the jet itself, and one more with each merger that is undone.
class ExclusiveWalk {
public:
  /// The tree must not be empty.
  explicit ExclusiveWalk(Span<const Subjet> tree);

  Span<const int> subjets() const { return subjets_; }

  /// The kt² = min(pt, pt')² Δ² of the merger that is undone next. It is negative if only particles are left.
  double nextKt2() const { return times_[subjets_.front()]; }

  void undoMerger();

private:
  Span<const Subjet> tree_;
  Buffer<double> times_; ///< These order the mergers as they happen one by one: the largest kt² within each subjet.
  Buffer<int> subjets_;  ///< A heap, with the latest on top.
};

/// Returns each jet's exclusive kt subjets, by falling pt. It has `countMax` of them, unless that would take a
/// splitting with a kt below `ktMin`, or more particles than the jet has. An empty jet has none.
Jets exclusiveSubjets(const Jets& jets, int countMax, double ktMin);

} // namespace lundframe
