#include "lundframe/core/LeadingRule.h"

namespace lundframe {

const Emission* LeadingRule::choose(Span<const Emission> plane) const {
  const Emission* best = nullptr;
  double highest = -std::numeric_limits<double>::infinity();
  for (const Emission& emission : plane) {
    if (emission.kt < kt_min || (leading != Leading::mass && emission.z <= z_cut)) continue;
    if (leading == Leading::mmdt) return &emission;
    const double product = emission.kt * emission.kt * (1 - emission.z) / emission.z; // pt(a) pt(b) Δ²
    const double merit = leading == Leading::dot_mmdt
                             ? product
                             : -std::abs(std::log(product / (reference_mass * reference_mass)) * std::log(emission.z));
    if (merit > highest) highest = merit, best = &emission;
  }
  return best;
}

} // namespace lundframe
