#include "lundframe/core/Momentum.h"

namespace lundframe {

Kinematics kinematicsOf(const Momentum& p) {
  const double mt2 = p.pt2() + std::max(p.mass2(), 0.0);
  const double plus = p.e + std::abs(p.pz);
  const double rapidity = mt2 > 0 ? 0.5 * std::log(plus * plus / mt2) : alongTheBeam;
  return {p, std::sqrt(p.pt2()), p.pz > 0 ? rapidity : -rapidity, p.azimuth()};
}

Kinematics kinematicsAt(double pt, double rapidity, double phi, double mt) {
  return {
      {pt * std::cos(phi), pt * std::sin(phi), mt * std::sinh(rapidity), mt * std::cosh(rapidity)}, pt, rapidity, phi};
}

} // namespace lundframe
