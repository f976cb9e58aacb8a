#pragma once

#include "lundframe/core/Jets.h"

#include <limits>

namespace lundframe {

/// A member of the generalised-kt family (arXiv:0802.1189).
enum class JetAlgorithm { cambridge, kt, antikt };

/// How two subjets are merged: into their four-vector sum, or into their scalar pt in the direction of the harder one.
enum class Recombination { e_scheme, winner_take_all };

/// A node of a clustering tree: a particle, or the sum of two earlier subjets.
struct Subjet : Kinematics {
  int harder; ///< The position of the prong with the larger pt, or for e+e- |p|; −1 for a particle.
  int softer; ///< The position of the other prong; for a particle, its position in the jet.

  bool isParticle() const { return harder < 0; }
};

/// A jet's particles and then their sums, of which the last is the jet.
struct Tree : Span<const Subjet> {
  Tree(const Subjet* first, int size, Geometry measuredBy = Geometry::pp) : Span(first, size), geometry(measuredBy) {}

  /// A subjet's pt, or for e+e- its |p|.
  double hardness(int subjet) const {
    return geometry == Geometry::pp ? (*this)[subjet].pt : std::sqrt((*this)[subjet].p2());
  }

  Geometry geometry;
};

/// For e+e-, Δ is the opening angle θ, kt = |p(b)| sin θ, and z = |p(b)| / (|p(a)| + |p(b)|).
Splitting eeSplittingOf(const Momentum& a, const Momentum& b);

inline Splitting splittingAt(Tree tree, int subjet) {
  const Subjet &a = tree[tree[subjet].harder], &b = tree[tree[subjet].softer];
  if (tree.geometry == Geometry::ee) return eeSplittingOf(a, b);
  const double delta = std::sqrt(squaredDistance(a, b));
  return {delta, b.pt * delta, b.pt / (a.pt + b.pt)};
}

/// A range over the subjets that split on one Lund plane: `first`, its harder prong, that one's, and so on.
class HarderProngs {
public:
  HarderProngs(Span<const Subjet> tree, int first) : tree_(tree), subjet_(first) {}

  /// Starts at the whole jet, and so gives the primary plane.
  explicit HarderProngs(Span<const Subjet> tree) : HarderProngs(tree, tree.size() - 1) {}

  HarderProngs begin() const { return *this; }
  std::nullptr_t end() const { return nullptr; }
  bool operator!=(std::nullptr_t) const { return subjet_ >= 0 && !tree_[subjet_].isParticle(); }
  void operator++() { subjet_ = tree_[subjet_].harder; }
  int operator*() const { return subjet_; }

private:
  Span<const Subjet> tree_;
  int subjet_;
};

/// Merges `particles` until one subjet is left, or until the closest pair's distance exceeds `distanceMax`,
/// which for Cambridge/Aachen is the squared radius.
///
/// Writes the particles and then each merger to `subjets`, which needs room for 2n − 1, and returns their number.
/// Prongs come before their sum, but mergers in different branches are in no particular order.
/// Throws std::length_error for more than `maxConstituents` particles.
int cluster(Span<const Particle> particles, JetAlgorithm algorithm, Subjet* subjets,
            double distanceMax = std::numeric_limits<double>::infinity(),
            Recombination recombination = Recombination::e_scheme);

/// The whole tree of one particle or more.
Buffer<Subjet> treeOf(Span<const Particle> particles, JetAlgorithm algorithm,
                      Recombination recombination = Recombination::e_scheme);

/// Like `cluster`, but for e+e-. It merges down to one subjet, with the distance min(E^2p, E'^2p) (1 − cos θ), where
/// the algorithm gives p.
int clusterEe(Span<const Particle> particles, JetAlgorithm algorithm, Subjet* subjets);

} // namespace lundframe
