#include "lundframe/core/rescale.h"

#include "lundframe/core/cluster.h"

namespace lundframe {
namespace {

bool isFine(const Particle& particle, bool photonsAreFine) {
  return (particle.charge != 0) | (photonsAreFine & (particle.kind == Kind::photon));
}

void appendScaled(Particle particle, double factor, Buffer<Particle>& particles) {
  particle.scale(factor);
  particles.push_back(particle);
}

/// Applies Eq. 20 or Eq. 21, which differ in the radius and in whether photons count as finely measured.
Jets rescaleInSubjets(const Jets& jets, double radius, bool photonsAreFine) {
  struct Group {
    int root;
    double pt, finePt;
  };
  Jets rescaled;
  rescaled.jets.reserve(jets.size());
  rescaled.particles.reserve(jets.particles.size());
  Buffer<Subjet> tree;
  Buffer<Group> groups;

  for (const Jet& jet : jets) {
    const Span<const Particle> particles = jets.constituents(jet);
    tree.resize(2 * particles.size());
    groups.resize(tree.size());
    const int subjets = cluster(particles, JetAlgorithm::cambridge, tree.data(), radius * radius);

    for (int i = 0; i < subjets; ++i) groups[i] = {i, 0, 0};
    for (int i = subjets - 1; i >= particles.size(); --i)
      groups[tree[i].harder].root = groups[tree[i].softer].root = groups[i].root;
    for (int i = 0; i < particles.size(); ++i) {
      Group& group = groups[groups[i].root];
      group.pt += particles[i].pt;
      group.finePt += particles[i].pt * isFine(particles[i], photonsAreFine);
    }
    for (int i = 0; i < particles.size(); ++i) {
      const Group& group = groups[groups[i].root];
      if (isFine(particles[i], photonsAreFine)) appendScaled(particles[i], group.pt / group.finePt, rescaled.particles);
      else if (group.finePt == 0) rescaled.particles.push_back(particles[i]);
    }
    rescaled.closeJet(jet);
  }
  return rescaled;
}

/// Applies Eq. 22: the tracks are scaled up to the pt of the whole jet.
Jets rescaleCharged(const Jets& jets) {
  Jets rescaled;
  for (const Jet& jet : jets) {
    double chargedPt = 0;
    for (const Particle& particle : jets.constituents(jet)) chargedPt += particle.charge != 0 ? particle.pt : 0;
    for (const Particle& particle : jets.constituents(jet)) {
      if (chargedPt == 0 || jet.pt() == 0) rescaled.particles.push_back(particle);
      else if (particle.charge != 0) appendScaled(particle, jet.pt() / chargedPt, rescaled.particles);
    }
    rescaled.closeJet(jet);
  }
  return rescaled;
}

Jets rescaleParticles(const Jets& jets, const RescalingRules& rules) {
  if (rules.variant == Rescaling::charged) return rescaleCharged(jets);
  Jets once = rescaleInSubjets(jets, rules.hadronic_radius, true);
  if (rules.variant == Rescaling::spra1) return once;
  return rescaleInSubjets(once, rules.electromagnetic_radius, false);
}

} // namespace

Jets rescale(const Jets& jets, const RescalingRules& rules) {
  Jets rescaled = rescaleParticles(jets, rules);
  for (int row = 0; row < jets.size(); ++row)
    if (const double before = jets.jets[row].pt(); before > 0)
      rescaled.jets[row].rescaling *= rescaled.jets[row].pt() / before;
  return rescaled;
}

} // namespace lundframe
