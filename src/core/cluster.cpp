#include "lundframe/core/cluster.h"

#include "kernels.h"

#include <stdexcept>
#include <string>

namespace lundframe {

int cluster(Span<const Particle> particles, JetAlgorithm algorithm, Subjet* subjets, double distanceMax,
            Recombination recombination) {
  if (particles.size() > maxConstituents)
    throw std::length_error("a jet has " + std::to_string(particles.size()) + " constituents, but the limit is " +
                            std::to_string(maxConstituents));
  return kernels::selected().merge(particles, subjets, algorithm, recombination, distanceMax);
}

} // namespace lundframe
