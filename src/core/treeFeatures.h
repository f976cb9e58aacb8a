#pragma once

#include "lundframe/core/Features.h"

namespace lundframe {

inline constexpr int nodeColumns = 35, linkColumns = 4;

/// The logarithm of an angle, a momentum or a mass, which may be 0 or, for a mass, below.
inline float boundedLog(double value, double lowest = 1e-6) {
  return std::log(static_cast<float>(std::clamp(value, lowest, 1e30)));
}

/// A row for each splitting of the whole tree, plane by plane. Its links are its own row and those of its parent, its
/// harder prong and its softer one; its own stands in for any that it lacks.
void appendTree(Span<const Subjet> tree, Span<const Particle> particles, Span<const Emission> primary,
                const LeadingRule& rule, Buffer<float>& nodes, Buffer<float>& links);

} // namespace lundframe
