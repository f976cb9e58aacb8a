#pragma once

#include <algorithm>
#include <cmath>

namespace lundframe {

inline constexpr double pi = 3.141592653589793;

/// The rapidity that is given to a momentum with no transverse mass, which is FastJet's MaxRap.
inline constexpr double alongTheBeam = 1e5;

/// How hardness and angles are measured: by pt, rapidity and azimuth, or by |p| and the opening angle θ.
enum class Geometry { pp, ee };

/// The difference of two azimuths from [−π, π], brought back into that range.
inline double deltaPhi(double phi, double reference) {
  const double difference = phi - reference;
  return difference > pi ? difference - 2 * pi : difference < -pi ? difference + 2 * pi : difference;
}

/// A four-momentum in GeV. Where E < |p|, mass and rapidity follow FastJet's rules.
struct Momentum {
  double px, py, pz, e;

  double pt2() const { return px * px + py * py; }
  double p2() const { return pt2() + pz * pz; }
  double mass2() const { return (e + pz) * (e - pz) - pt2(); }

  /// The mass, which is −√(−m²) where m² is negative.
  double mass() const { return std::copysign(std::sqrt(std::abs(mass2())), mass2()); }

  /// The pseudorapidity η. It is taken as 0 if there is no pt.
  double eta() const { return pt2() > 0 ? std::asinh(pz / std::sqrt(pt2())) : 0; }

  /// The azimuth φ, from −π to π.
  double azimuth() const { return std::atan2(py, px); }

  Momentum operator+(const Momentum& other) const { return {px + other.px, py + other.py, pz + other.pz, e + other.e}; }
  Momentum operator*(double factor) const { return {px * factor, py * factor, pz * factor, e * factor}; }
};

/// A four-momentum with its pt, rapidity and azimuth, which are too costly to compute twice.
struct Kinematics : Momentum {
  double pt;
  double rapidity; ///< ½ ln((E + pz) / (E − pz)), with a negative squared mass counted as 0.
  double phi;      ///< From −π to π.

  void scale(double factor) { px *= factor, py *= factor, pz *= factor, e *= factor, pt *= factor; }
};

Kinematics kinematicsOf(const Momentum& momentum);

/// `mt` is the transverse mass √(pt² + m²).
Kinematics kinematicsAt(double pt, double rapidity, double phi, double mt);

/// Δ² = Δy² + Δφ², in rapidity and azimuth.
inline double squaredDistance(const Kinematics& a, const Kinematics& b) {
  const double dy = b.rapidity - a.rapidity, dPhi = deltaPhi(b.phi, a.phi);
  return dy * dy + dPhi * dPhi;
}

struct UnitVector {
  double x, y, z;
};

/// The direction of a momentum. A particle at rest points along z, as in FastJet.
inline UnitVector directionOf(const Momentum& p) {
  if (!(p.p2() > 0)) return {0, 0, 1};
  const double scale = 1 / std::sqrt(p.p2());
  return {p.px * scale, p.py * scale, p.pz * scale};
}

/// 2 (1 − cos θ), in a form that keeps its digits at small angles.
inline double squaredChord(const UnitVector& a, const UnitVector& b) {
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z);
}

/// The angle θ between two momenta, from 0 to π.
inline double openingAngle(const Momentum& a, const Momentum& b) {
  const UnitVector u = directionOf(a), v = directionOf(b);
  return 2 * std::atan2(std::sqrt(squaredChord(u, v)), std::sqrt(squaredChord(u, {-v.x, -v.y, -v.z})));
}

/// A circle in pseudorapidity and azimuth.
struct Cone {
  double eta, phi, radius;

  /// A particle whose direction is not finite counts as inside, so that its jet is marked.
  bool holds(const Kinematics& particle) const {
    const double dPhi = deltaPhi(particle.phi, phi);
    return !(std::abs(dPhi) >= radius || std::hypot(particle.eta() - eta, dPhi) >= radius);
  }
};

} // namespace lundframe
