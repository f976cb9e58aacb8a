#pragma once

#include "lundframe/core/Declustering.h"

namespace lundframe {

/// z > z_cut (Δ / radius)^β, of arXiv:1402.2657. With β = 0 it is that of the modified mass-drop tagger.
struct SoftDropCondition {
  double beta = 0;
  double z_cut = 0.1;
  double radius = 1;

  bool passes(const Splitting& splitting) const;

  /// Follows the harder prongs down to the first subjet whose splitting passes, or else to a particle.
  int firstPassing(Span<const Subjet> tree) const;
};

/// Appends those of a jet's `particles` that are in one subjet of its tree, in the order that they had.
void appendMembers(Span<const Subjet> tree, int subjet, Span<const Particle> particles, Buffer<Particle>& members);

/// Each jet without the softer prongs that fail. One in which all do is left with a particle, or if `tagging`, with
/// none.
Jets softDrop(const Declustering& jets, const SoftDropCondition& condition, bool tagging);

/// The primary splittings that pass, down to the first that is narrower than `deltaMin` (arXiv:1704.06266).
int softDropMultiplicity(Span<const Subjet> tree, const SoftDropCondition& condition, double deltaMin);

} // namespace lundframe
