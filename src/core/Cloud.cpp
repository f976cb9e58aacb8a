#include "Cloud.h"

#include "kernels.h"

namespace lundframe {

Cloud::Cloud(Span<const Particle> particles) : size_(particles.size()), values_(3 * paddedSize()) {
  double *const rapidity = values_.data(), *const phi = rapidity + paddedSize(), *const z = phi + paddedSize();
  double sum = 0;
  for (const Particle& particle : particles) sum += particle.pt;
  scalarPt_ = sum;
  const double inverse = 1 / sum;
  for (int i = 0; i < size_; ++i)
    rapidity[i] = particles[i].rapidity, phi[i] = particles[i].phi, z[i] = particles[i].pt * inverse;
  for (int i = size_; i < paddedSize(); ++i) rapidity[i] = rapidity[0], phi[i] = phi[0], z[i] = 0;
}

Buffer<double> Cloud::weights(double kappa) const {
  Buffer<double> powers(paddedSize());
  kernels::selected().raise(z(), kappa, {powers.data(), paddedSize()});
  return powers;
}

} // namespace lundframe
