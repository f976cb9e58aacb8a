#pragma once

// The same physics, written plainly on FastJet.

#include <fastjet/ClusterSequence.hh>
#include <fastjet/contrib/LundGenerator.hh>

#include <deque>
#include <vector>

namespace reference {

using fastjet::PseudoJet;
using Particles = std::vector<PseudoJet>;

/// What a particle's user_index holds.
enum Kind { neutralHadron, photon, charged };

/// Eq. 20 with `finest` = photon, and Eq. 21 with charged.
inline Particles rescaleInSubjets(const Particles& particles, double radius, Kind finest,
                                  fastjet::Strategy strategy = fastjet::Best) {
  const fastjet::ClusterSequence sequence(particles,
                                          {fastjet::cambridge_algorithm, radius, fastjet::E_scheme, strategy});
  Particles rescaled;
  for (const PseudoJet& subjet : sequence.inclusive_jets()) {
    const Particles members = subjet.constituents();
    double all = 0, fine = 0;
    for (const PseudoJet& particle : members) {
      all += particle.pt();
      if (particle.user_index() >= finest) fine += particle.pt();
    }
    for (const PseudoJet& particle : members) {
      if (fine == 0) rescaled.push_back(particle);
      else if (particle.user_index() >= finest) rescaled.push_back(particle * (all / fine));
    }
  }
  return rescaled;
}

inline Particles rescaleCharged(const Particles& particles) {
  PseudoJet jet;
  double tracks = 0;
  for (const PseudoJet& particle : particles) {
    jet += particle;
    if (particle.user_index() == charged) tracks += particle.pt();
  }
  if (tracks == 0) return particles;
  Particles rescaled;
  for (const PseudoJet& particle : particles)
    if (particle.user_index() == charged) rescaled.push_back(particle * (jet.pt() / tracks));
  return rescaled;
}

/// Calls `visit(declustering, depth, plane)` plane by plane, where `plane` counts the jet's emissions from 0.
template <class Visit>
void forEachEmission(const Particles& particles, fastjet::JetAlgorithm algorithm, int depthMax, Visit visit) {
  if (particles.size() < 2) return;
  const fastjet::ClusterSequence sequence(particles, {algorithm, fastjet::JetDefinition::max_allowable_R});
  const fastjet::contrib::LundGenerator generator(algorithm);
  struct Plane {
    std::vector<fastjet::contrib::LundDeclustering> emissions;
    int depth, emitter;
  };
  std::deque<Plane> planes{{generator(sequence.exclusive_jets(1)[0]), 0, -1}};
  for (int row = 0; !planes.empty(); planes.pop_front()) {
    const Plane& plane = planes.front();
    for (const auto& emission : plane.emissions) {
      visit(emission, plane.depth, plane.emitter);
      if (plane.depth < depthMax) planes.push_back({generator(emission.softer()), plane.depth + 1, row});
      ++row;
    }
  }
}

} // namespace reference
