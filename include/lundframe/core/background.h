#pragma once

#include "lundframe/core/areas.h"

// The diffuse background of pile-up or of a heavy-ion event, estimated as the median over patches of the event.
namespace lundframe {

/// The background of one event, per unit of area in rapidity and azimuth (arXiv:0707.1378, arXiv:1211.2811).
struct Background {
  double rho = 0;          ///< The density of pt, in GeV.
  double rho_m = 0;        ///< The density of √(pt² + m²) − pt, in GeV.
  double rapidity_max = 0; ///< The densities were measured at |y| below this.
  JetStatus status = JetStatus::good;
  Coverage coverage = Coverage::whole;
};

/// √(pt² + m²) − pt, with a negative m² counted as 0.
inline double massExcess(const Kinematics& p) {
  const double mass2 = std::max(p.mass2(), 0.0);
  return mass2 / (std::sqrt(p.pt * p.pt + mass2) + p.pt);
}

/// Whether a particle counts towards the background and may be subtracted. A neutrino never does.
inline bool takesPart(const Particle& particle, bool neutralOnly = false) {
  return particle.kind != Kind::neutrino && (particle.charge == 0 || !neutralOnly);
}

/// Judges whether the particles are a whole event that reaches out to `rapidityMax`. An event with few always passes.
Coverage coverageOf(const Jets& event, double rapidityMax);

/// The medians over the cells of a grid, as in FastJet's GridMedianBackgroundEstimator.
Background gridBackground(const Jets& event, Grid grid);

/// Whether all ghosts are clustered with the event at once, or each on its own (arXiv:0802.1188).
enum class AreaKind { active, passive };

struct KtPatches {
  double radius = 0.4;
  int hardest_left_out = 2;
  AreaKind areas = AreaKind::passive;
};

/// The medians over the kt jets that lie at least one radius inside the field of ghosts, as in FastJet's
/// JetMedianBackgroundEstimator.
Background ktBackground(const Jets& event, const GhostField& field, const KtPatches& patches);

/// Drops the particles up to the lowest pt that leaves half of the cells empty (arXiv:1407.0408).
Jets softKill(const Jets& event, Grid grid, bool neutralOnly);

} // namespace lundframe
