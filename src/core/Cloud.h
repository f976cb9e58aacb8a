#pragma once

#include "lundframe/core/Jets.h"

namespace lundframe {

/// A direction in rapidity and azimuth.
struct Heading {
  double rapidity, phi;
};

/// A jet's particles as arrays for the kernels, filled up to whole vectors with particles that have no pt.
class Cloud {
public:
  static constexpr int multiple = 8;

  explicit Cloud(Span<const Particle> particles);

  int size() const { return size_; }
  int paddedSize() const { return (size_ + multiple - 1) & -multiple; }
  double scalarPt() const { return scalarPt_; }

  const double* rapidity() const { return values_.data(); }
  const double* phi() const { return values_.data() + paddedSize(); }

  /// Each particle's share z of the scalar sum of pt.
  const double* z() const { return values_.data() + 2 * paddedSize(); }

  /// Each particle's z^κ.
  Buffer<double> weights(double kappa) const;

private:
  int size_;
  double scalarPt_ = 0;
  Buffer<double> values_;
};

} // namespace lundframe
