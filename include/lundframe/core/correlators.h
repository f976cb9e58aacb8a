#pragma once

#include "lundframe/core/JetValues.h"
#include "lundframe/core/Jets.h"

namespace lundframe {

/// The most constituents whose triples are summed one by one, which takes a few tenths of a second.
inline constexpr int maxCorrelated = 3000;

/// The energy correlation functions of Eq. 5.43 of arXiv:2407.04897, with z a share of the scalar pt, and with
/// distances in rapidity and azimuth.
struct Correlators {
  double e2, e3;

  double c2() const { return e2 > 0 ? e3 / e2 / e2 : undefined; }
  double d2() const { return e2 > 0 ? e3 / e2 / e2 / e2 : undefined; }
};

/// Throws std::length_error for more than `maxCorrelated` particles, unless β is 2 and they span under π in azimuth.
Correlators correlate(Span<const Particle> particles, double beta);

} // namespace lundframe
