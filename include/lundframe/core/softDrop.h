#pragma once

#include "lundframe/core/Declustering.h"

namespace lundframe {

/// The condition z > z_cut (Δ / radius)^β of arXiv:1402.2657. With β = 0 it gives the modified mass-drop tagger.
struct SoftDropCondition {
  double beta = 0;
  double z_cut = 0.1;
  double radius = 1;

  bool passes(const Splitting& splitting) const;

  /// Follows the harder prongs down to the first subjet whose splitting passes, or else to a particle.
  int firstPassing(Tree tree) const;
};

/// Appends those of a jet's `particles` that are in some subjets of its tree, in the order that they had.
void appendMembers(Tree tree, Span<const int> subjets, Span<const Particle> particles, Buffer<Particle>& members);

/// Counts the primary splittings that pass, down to the first that is narrower than `deltaMin` (arXiv:1704.06266).
int softDropMultiplicity(Tree tree, const SoftDropCondition& condition, double deltaMin);

} // namespace lundframe
