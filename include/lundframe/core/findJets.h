#pragma once

#include "lundframe/core/cluster.h"

namespace lundframe {

/// The most particles in which jets are found, ghosts included. A central heavy-ion event has about 30,000.
inline constexpr int maxEventParticles = 250000;

/// An inclusive jet algorithm with E-scheme recombination.
struct JetDefinition {
  JetAlgorithm algorithm = JetAlgorithm::antikt;
  double radius = 0.8;
  double pt_min = 0;
};

/// The algorithms for e+e- collisions, with E-scheme recombination. Q is the summed energy of the particles.
enum class EeAlgorithm {
  durham,   ///< d = 2 min(E, E')² (1 − cos θ)
  genkt,    ///< d = min(E^2p, E'^2p) (1 − cos θ) / (1 − cos R), and E^2p from the beam
  cambridge ///< The smallest angle comes first, but if Durham's d exceeds y_cut Q², the softer of the two is a jet.
};

struct EeJetDefinition {
  EeAlgorithm algorithm = EeAlgorithm::durham;
  int n_jets = 2;      ///< Unless this is 0, the jets are the subjets that are left when there are this many.
  double y_cut = 1;    ///< Durham's algorithm ends at the first d above y_cut Q².
  double radius = 0.8; ///< The R of genkt, in radians. Above π, 3 + cos R takes the place of 1 − cos R.
  double power = -1;   ///< The p of genkt.
  double energy_min = 0;
};

struct FoundJet : Kinematics {
  int first; ///< The position of its first constituent in `FoundJets::members`.
  int size;
};

/// The jets of one event, by falling pt, or for e+e- by falling energy.
struct FoundJets {
  Buffer<FoundJet> jets;
  Buffer<int> members;

  auto begin() const { return jets.begin(); }
  auto end() const { return jets.end(); }
  int size() const { return static_cast<int>(jets.size()); }

  /// The positions of a jet's constituents among the particles, in rising order.
  Span<const int> constituents(const FoundJet& jet) const { return {members.data() + jet.first, jet.size}; }
};

/// Finds the jets that FastJet finds. A particle may be a ghost, with a pt as low as 1e-105 GeV.
/// Throws std::length_error for more than `maxEventParticles` particles.
FoundJets findJets(Span<const Particle> particles, const JetDefinition& definition);
FoundJets findEeJets(Span<const Particle> particles, const EeJetDefinition& definition);

/// Makes jets of the subjets `roots` of a clustering of `leaves` particles. They are sorted by falling `hardness`, and
/// those with less than `cut` are left out.
FoundJets jetsOfForest(Span<const Subjet> forest, int leaves, Span<const int> roots,
                       double Kinematics::* hardness = &Kinematics::pt, double cut = 0);

/// Appends a new jet, with its constituents from among the particles in which it was found.
void appendFoundJet(const FoundJets& found, const FoundJet& jet, Span<const Particle> particles, Jets& jets);

} // namespace lundframe
