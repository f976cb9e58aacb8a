#pragma once

#include "lundframe/core/Jets.h"

#include <limits>

namespace lundframe {

/// A member of the generalised-kt family (arXiv:0802.1189), with E-scheme recombination.
enum class JetAlgorithm { cambridge, kt, antikt };

/// A node of a clustering tree: a particle, or the sum of two earlier subjets.
struct Subjet : Kinematics {
  int harder; ///< The position of the prong with the larger pt; −1 for a particle.
  int softer; ///< The position of the other prong; for a particle, its position in the jet.

  bool isParticle() const { return harder < 0; }
};

/// Merges `particles` until one subjet is left, or until the closest pair's distance exceeds `distanceMax`,
/// which for Cambridge/Aachen is the squared radius.
///
/// Writes the particles and then each merger to `subjets`, which needs room for 2n − 1, and returns their number.
/// Throws std::length_error for more than `maxConstituents` particles.
int cluster(Span<const Particle> particles, JetAlgorithm algorithm, Subjet* subjets,
            double distanceMax = std::numeric_limits<double>::infinity());

} // namespace lundframe
