#pragma once

#include "lundframe/core/Jets.h"

#include <limits>

// Where nothing states the radius of a sample's jets, their constituents show it: soft particles fill a jet out to its
// radius. One jet may happen to be narrow, so only a sample can be judged.
namespace lundframe {

/// No constituent beyond this distance ΔR from the axis counts. Those that Delphes lists there are stray tracks.
inline constexpr double longestReach = 1.6;

/// A jet's reach is the distance ΔR from its axis to its second farthest constituent, before any grooming or cuts.
/// It is 0 for a jet with under 10 constituents, which says too little about the radius.
double reachOf(const Jets& jets, const Jet& jet);

/// Counts of jets, by how their reach compares with a range of radii.
struct ReachCounts {
  double measured = 0, narrow = 0, wide = 0;

  /// Both are false for a sample that is too small to tell.
  bool showsSmallerRadius() const;
  bool showsLargerRadius() const;
};

/// The jet radii that a model is for.
struct JetRadii {
  double min = 0, max = std::numeric_limits<double>::infinity();

  /// A model that was trained at the radius R is for 0.75 R to 1.5 R. If R is 0, which means unknown, it is for all.
  static JetRadii around(double radius);

  bool holds(double radius) const;
  bool holdsAll() const { return min == 0 && std::isinf(max); }

  /// A jet is narrow if its reach is below `narrowBelow`, and wide if it is above `wideAbove`.
  double narrowBelow() const { return 0.8 * min; }
  double wideAbove() const { return 1.1 * max; }

  void count(double reach, ReachCounts& counts, double jets = 1) const;
};

/// What the jobs of a training know about the radius of their jets.
struct TrainingRadius {
  /// A histogram of the reach has this many equal bins, from 0 to `longestReach`.
  static constexpr int bins = 80;
  static int binOf(double reach) { return std::min(static_cast<int>(reach / longestReach * bins), bins - 1); }

  std::vector<double> stated;     ///< Each job's radius, or 0 if it was not stated.
  std::vector<double> histograms; ///< The histogram of the reach for each class of jets, one after the other.

  /// Returns the radii that suit every stated radius. It throws a ConfigurationError if those differ too much. If none
  /// is stated, the radius is estimated. If the classes disagree or have too few jets, the result holds all radii.
  JetRadii radii() const;
};

} // namespace lundframe
