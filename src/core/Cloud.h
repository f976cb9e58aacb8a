#pragma once

#include "lundframe/core/Jets.h"

namespace lundframe {

/// A place on the cylinder.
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

  /// The shares of the scalar pt.
  const double* z() const { return values_.data() + 2 * paddedSize(); }

  /// Those to a power.
  Buffer<double> weights(double kappa) const;

private:
  int size_;
  double scalarPt_ = 0;
  Buffer<double> values_;
};

} // namespace lundframe
