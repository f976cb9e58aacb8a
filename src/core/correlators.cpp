#include "lundframe/core/correlators.h"

#include "kernels.h"

#include <optional>
#include <stdexcept>
#include <string>

namespace lundframe {
namespace {

/// For β = 2, one sum over particles suffices. With x a particle's offset from the centroid, a squared distance is
/// x² + x'² − 2 x·x', a matrix of rank 4. Then e3, the trace of its cube, needs only averages ⟨⟩ weighted with z:
///
///   e2 = ⟨x²⟩,   e3 = e2 (⟨x⁴⟩ − e2² + 4 det⟨x xᵀ⟩) − ⟨x² x⟩².
///
/// There is no result if the jet spans over π in azimuth, or if the terms cancel and the triples can be summed instead.
std::optional<Correlators> fromMoments(Span<const Particle> particles) {
  // Offsets from the hardest particle leave the centroid of a narrow jet all its digits.
  const Particle& origin =
      *std::max_element(particles.begin(), particles.end(), [](auto& a, auto& b) { return a.pt < b.pt; });
  double pt = 0, meanU = 0, meanV = 0, left = 0, right = 0;
  for (const Particle& particle : particles) {
    const double v = deltaPhi(particle.phi, origin.phi);
    pt += particle.pt, meanU += particle.pt * (particle.rapidity - origin.rapidity), meanV += particle.pt * v;
    left = std::min(left, v), right = std::max(right, v);
  }
  if (right - left > pi) return {};
  meanU /= pt, meanV /= pt;

  double uu = 0, uv = 0, vv = 0, skewU = 0, skewV = 0, fourth = 0;
  const double inverse = 1 / pt;
  for (const Particle& particle : particles) {
    const double u = particle.rapidity - origin.rapidity - meanU, v = deltaPhi(particle.phi, origin.phi) - meanV;
    const double z = particle.pt * inverse, square = u * u + v * v;
    uu += z * u * u, uv += z * u * v, vv += z * v * v;
    skewU += z * u * square, skewV += z * v * square, fourth += z * square * square;
  }
  const double e2 = uu + vv;
  const double e3 = e2 * (fourth - e2 * e2 + 4 * (uu * vv - uv * uv)) - (skewU * skewU + skewV * skewV);
  if (e3 < 1e-7 * e2 * fourth && particles.size() <= maxCorrelated) return {};
  return Correlators{e2, std::max(e3, 0.0)};
}

} // namespace

Correlators correlate(Span<const Particle> particles, double beta) {
  if (particles.size() < 2) return {0, 0};
  if (const auto sums = beta == 2 ? fromMoments(particles) : std::nullopt) return *sums;
  if (particles.size() > maxCorrelated)
    throw std::length_error("a jet has " + std::to_string(particles.size()) +
                            " constituents, but the limit for e3 is " + std::to_string(maxCorrelated) +
                            ", unless beta is 2 and the jet spans under pi in azimuth");
  return kernels::selected().correlate(Cloud(particles), beta);
}

} // namespace lundframe
