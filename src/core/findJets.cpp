#include "lundframe/core/findJets.h"

#include "kernels.h"

#include <stdexcept>
#include <string>
#include <utility>

namespace lundframe {
namespace {

/// The memory for the clustering of one event, which ends in a tree for each jet.
struct EventForest {
  explicit EventForest(int particles) : leaves(particles) {
    if (particles > maxEventParticles)
      throw std::length_error("an event has " + std::to_string(particles) + " particles, but the limit is " +
                              std::to_string(maxEventParticles));
    subjets.resize(2 * particles), roots.resize(particles);
  }

  FoundJets jetsOf(kernels::Clustered clustered, int firstRoot, double Kinematics::* hardness, double cut) const {
    return jetsOfForest({subjets.data(), clustered.subjets}, leaves,
                        {roots.data() + firstRoot, clustered.roots - firstRoot}, hardness, cut);
  }

  int leaves;
  Buffer<Subjet> subjets;
  Buffer<int> roots;
};

kernels::SphericalRules sphericalRulesOf(const EeJetDefinition& definition, double energy) {
  kernels::SphericalRules rules{definition.power};
  rules.left = std::max(definition.n_jets, 1);
  const double cut = definition.y_cut * energy * energy, radius = definition.radius;
  switch (definition.algorithm) {
  case EeAlgorithm::durham:
    rules.power = 1, rules.distance_max = cut;
    break;
  case EeAlgorithm::cambridge:
    rules.power = 0, rules.freeze_above = cut;
    break;
  case EeAlgorithm::genkt:
    rules.radius2 = 2 * (radius > pi ? 3 + std::cos(radius) : 1 - std::cos(radius));
  }
  return rules;
}

} // namespace

FoundJets jetsOfForest(Span<const Subjet> forest, int leaves, Span<const int> roots, double Kinematics::* hardness,
                       double cut) {
  struct Root {
    double hardness;
    int subjet;
  };
  Buffer<Root> kept(roots.size());
  int count = 0;
  for (const int root : roots) {
    kept[count] = {forest[root].*hardness, root};
    count += kept[count].hardness >= cut;
  }
  std::sort(kept.begin(), kept.begin() + count, [](Root a, Root b) { return a.hardness > b.hardness; });

  // The leaves that are in no jet are listed as a last one, and cut off.
  Buffer<int> jetOf(forest.size(), count), next(count + 1, 0);
  for (int jet = 0; jet < count; ++jet) jetOf[kept[jet].subjet] = jet;
  for (int sum = forest.size() - 1; sum >= leaves; --sum)
    for (const int prong : {forest[sum].harder, forest[sum].softer}) jetOf[prong] = std::min(jetOf[prong], jetOf[sum]);
  for (int leaf = 0; leaf < leaves; ++leaf) ++next[jetOf[leaf]];

  FoundJets found;
  found.jets.resize(count), found.members.resize(leaves);
  int members = 0;
  for (int jet = 0; jet < count; ++jet) {
    found.jets[jet] = {forest[kept[jet].subjet], members, next[jet]};
    members += std::exchange(next[jet], members);
  }
  next[count] = members;
  for (int leaf = 0; leaf < leaves; ++leaf) found.members[next[jetOf[leaf]]++] = leaf;
  found.members.resize(members);
  return found;
}

void appendFoundJet(const FoundJets& found, const FoundJet& jet, Span<const Particle> particles, Jets& jets) {
  for (const int member : found.constituents(jet)) jets.particles.push_back(particles[member]);
  jets.closeNewJet();
}

FoundJets findJets(Span<const Particle> particles, const JetDefinition& definition) {
  EventForest forest(particles.size());
  const kernels::Clustered clustered =
      kernels::selected().mergeIntoJets(particles, forest.subjets.data(), definition, forest.roots.data());
  return forest.jetsOf(clustered, 0, &Kinematics::pt, definition.pt_min);
}

FoundJets findEeJets(Span<const Particle> particles, const EeJetDefinition& definition) {
  EventForest forest(particles.size());
  double energy = 0;
  for (const Particle& particle : particles) energy += particle.e;
  const kernels::Clustered clustered = kernels::selected().mergeOnSphere(
      particles, forest.subjets.data(), sphericalRulesOf(definition, energy), forest.roots.data());
  return forest.jetsOf(clustered, definition.n_jets > 0 ? clustered.closed : 0, &Kinematics::e, definition.energy_min);
}

} // namespace lundframe
