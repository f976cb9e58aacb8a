#pragma once

#include "lundframe/core/areas.h"

namespace lundframe {

/// For each ghost, the position of the particle that is nearest to it, or −1 if none is within `radius`. The radius
/// must be at most 2.
std::vector<int> nearestParticles(Span<const Particle> particles, const GhostField& field, double radius);

} // namespace lundframe
