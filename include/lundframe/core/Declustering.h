#pragma once

#include "lundframe/core/cluster.h"

namespace lundframe {

/// One declustering, in the variables of Eq. 1 of arXiv:1807.04758; a is the harder prong and b the softer.
/// For e+e-, delta, kt and z are those of `eeSplittingOf`, and psi is contrib's ψ̄.
struct Emission {
  double delta; ///< The distance of a and b in rapidity and azimuth.
  double kt;    ///< pt(b) Δ
  double z;     ///< pt(b) / (pt(a) + pt(b))
  double psi;   ///< atan2(y(b) − y(a), φ(b) − φ(a))
  double mass;  ///< The mass of a + b.
  int jet;
  int subjet; ///< The position of a + b in its jet's tree.
  int depth;  ///< 0 on the primary plane, 1 on a secondary one, and so on.
  int parent; ///< The nearest emission above this one in the tree, or −1.
  int plane;  ///< The emission whose softer prong this plane belongs to, or −1.
  Geometry geometry = Geometry::pp;

  double kappa() const { return z * (geometry == Geometry::pp ? delta : std::sin(delta)); }

  /// The angle in the Lund plane's ln(1/Δ): Δ itself, or for e+e- tan(θ/2), whose logarithm is −η.
  double lundAngle() const { return geometry == Geometry::pp ? delta : std::tan(delta / 2); }
};

/// A jet, and where its tree and emissions are in a Declustering.
struct DeclusteredJet {
  double pt;     ///< The pt of the sum of its constituents.
  Momentum axis; ///< As `Jet::axis`. Cuts, bins and models use its pt.
  JetStatus status;
  int first_subjet, subjets;
  int first_emission, primary_emissions, emissions;
};

/// The clustering trees of one event's jets, and the emissions read from them.
struct Declustering {
  Jets source; ///< What was declustered. A jet's constituents are the first subjets of its tree, in the same order.
  Buffer<DeclusteredJet> jets;
  Buffer<Subjet> subjets;
  Buffer<Emission> emissions; ///< Jet by jet, plane by plane, in the order of declustering.
  Buffer<double> areas;       ///< The area of each of `subjets`, if the jets were reclustered with ghosts.
  Geometry geometry = Geometry::pp;

  auto begin() const { return jets.begin(); }
  auto end() const { return jets.end(); }
  int size() const { return static_cast<int>(jets.size()); }

  /// The whole tree, whatever the cuts on emissions. Prongs come before their sum, so the jet is last.
  Tree tree(const DeclusteredJet& jet) const { return {subjets.data() + jet.first_subjet, jet.subjets, geometry}; }

  Span<const Emission> primaryPlane(const DeclusteredJet& jet) const {
    return {emissions.data() + jet.first_emission, jet.primary_emissions};
  }

  /// The position in `subjets` of one of an emission's prongs: `&Subjet::harder` or `&Subjet::softer`.
  int prong(const Emission& emission, int Subjet::* which) const {
    const DeclusteredJet& jet = jets[emission.jet];
    return jet.first_subjet + tree(jet)[emission.subjet].*which;
  }

  /// The number of particles in each of `subjets`.
  std::vector<int> multiplicities() const;
};

enum class Planes { primary, secondary, all };

/// How jets are reclustered and which emissions are kept. An emission that is cut takes its own plane with it.
struct DeclusteringRules {
  JetAlgorithm algorithm = JetAlgorithm::cambridge;
  Planes planes = Planes::primary;
  double kt_min = 0;
  double delta_min = 0;
  double delta_max = std::numeric_limits<double>::infinity();
  Geometry kinematics = Geometry::pp;
};

/// Appends a jet whose tree is in `result` already, with its emissions. For e+e-, their ψ is not set yet.
void appendJet(DeclusteredJet jet, const DeclusteringRules& rules, Declustering& result);

Declustering decluster(const Jets& jets, const DeclusteringRules& rules);

/// The same trees, in which whichever prong holds a jet's hardest tagged particle counts as the harder one. `tags` goes
/// by `Particle::index`, and is not 0 for a tagged particle. A jet that has none is left with no tree, as an empty one.
Declustering followTags(const Declustering& jets, Span<const int> tags, const DeclusteringRules& rules);

} // namespace lundframe
