#pragma once

#include "lundframe/core/Jets.h"

#include <string>

namespace lundframe {

class Contraction;

/// The energy flow polynomials up to a degree (arXiv:1712.07124).
///
/// The polynomial of a multigraph with N vertices is the sum over all N-tuples of particles of Π z^κ over the vertices,
/// times Π Δ^β over the edges. z is a share of the scalar pt, and Δ a distance in rapidity and azimuth. The degree is
/// the number of edges.
class FlowPolynomials {
public:
  static constexpr int maxDegree = 7;

  /// The polynomials up to a degree from 0 to `maxDegree`. Each set is planned once, when it is first asked for.
  static const FlowPolynomials& upTo(int degree);

  /// Each graph's edges, as in ab_ac_bc. The connected graphs come first.
  const std::vector<std::string>& names() const { return names_; }
  int connected() const { return static_cast<int>(names_.size() - products_.size()); }

  /// The work goes as the cube of the number of particles, and from degree 6 on as its fourth power.
  int maxParticles() const { return degree_ < 6 ? 1000 : 400; }

  /// Returns the polynomials, which are all 0 without particles. Throws std::length_error for more than `maxParticles`.
  Buffer<double> operator()(Span<const Particle> particles, double kappa, double beta) const;

private:
  explicit FlowPolynomials(int degree);

  int degree_;
  std::vector<std::string> names_;
  std::shared_ptr<const Contraction> contraction_;
  std::vector<std::pair<int, int>> products_; ///< A disconnected graph is the product of two earlier ones.
};

} // namespace lundframe
