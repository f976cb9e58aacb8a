#include "lundframe/core/cluster.h"

#include "kernels.h"

#include <stdexcept>
#include <string>

namespace lundframe {
namespace {

void requireFewEnough(Span<const Particle> particles) {
  if (particles.size() > maxConstituents)
    throw std::length_error("a jet has " + std::to_string(particles.size()) + " constituents, but the limit is " +
                            std::to_string(maxConstituents));
}

} // namespace

Splitting eeSplittingOf(const Momentum& a, const Momentum& b) {
  const double theta = openingAngle(a, b), soft = std::sqrt(b.p2());
  return {theta, soft * std::sin(theta), soft > 0 ? soft / (std::sqrt(a.p2()) + soft) : 0};
}

int cluster(Span<const Particle> particles, JetAlgorithm algorithm, Subjet* subjets, double distanceMax,
            Recombination recombination) {
  requireFewEnough(particles);
  return kernels::selected().merge(particles, subjets, algorithm, recombination, distanceMax);
}

Buffer<Subjet> treeOf(Span<const Particle> particles, JetAlgorithm algorithm, Recombination recombination) {
  Buffer<Subjet> tree(2 * particles.size() - 1);
  cluster(particles, algorithm, tree.data(), HUGE_VAL, recombination);
  return tree;
}

int clusterEe(Span<const Particle> particles, JetAlgorithm algorithm, Subjet* subjets) {
  requireFewEnough(particles);
  const double power = algorithm == JetAlgorithm::kt ? 1 : algorithm == JetAlgorithm::antikt ? -1 : 0;
  Buffer<int> roots(particles.size());
  return kernels::selected().mergeOnSphere(particles, subjets, {power}, roots.data()).subjets;
}

} // namespace lundframe
