#include "lundframe/core/jetChecks.h"

namespace lundframe {
namespace {

/// The scalar pt of a jet's constituents, and how they are spread.
struct Spread {
  double scalar_pt = 0, hardest_pt = 0;

  /// The pt-weighted mean of ΔR² from the jet's centre. In φ it takes the chord, ⟨Δφ²⟩ ≈ 2 (1 − pt / Σ pt).
  double width2 = 0;

  Spread(double pt, Span<const Particle> constituents) {
    double first = 0, second = 0;
    for (const Particle& particle : constituents) {
      const double moment = particle.pt * particle.rapidity;
      scalar_pt += particle.pt, first += moment, second += moment * particle.rapidity;
      hardest_pt = std::max(hardest_pt, particle.pt);
    }
    const double mean = first / scalar_pt;
    width2 = second / scalar_pt - mean * mean + 2 * (1 - pt / scalar_pt);
  }
};

/// Jets in GeV that are read as MeV have a pt of a few GeV at most, shared among implausibly soft constituents.
bool isTooSoft(double pt, int constituents, const JetLimits& limits) {
  constexpr double constituentsAtFloor = 7, highestMultiple = 14;
  return pt < limits.pt_floor * std::clamp(constituents / constituentsAtFloor, 1.0, highestMultiple);
}

/// A wide jet is real if the stored pt confirms it. With no stored pt, it may be a hemisphere of an e+e- collision.
bool mayBeWide(const Jet& jet, const JetLimits& limits) {
  constexpr double confirmingClosure = 0.1, highestBeamEnergy = 200;
  if (jet.closure > 0) return std::abs(jet.closure - 1) <= std::min(limits.closure_tolerance, confirmingClosure);
  const Momentum& p = jet.momentum;
  return p.e < highestBeamEnergy && p.pt2() + p.pz * p.pz > p.e * p.e / 4;
}

bool isOffAxis(const Momentum& sum, const StoredAxis& stored, double tolerance) {
  const double dEta = stored.eta ? sum.eta() - *stored.eta : 0;
  double dPhi = stored.phi ? std::abs(sum.azimuth() - *stored.phi) : 0;
  if (dPhi > pi) dPhi = std::remainder(dPhi, 2 * pi);
  return !(dEta * dEta + dPhi * dPhi <= tolerance * tolerance) && std::isfinite(tolerance);
}

} // namespace

JetStatus judgeJet(const Jet& jet, Span<const Particle> constituents, const StoredAxis& stored,
                   const JetLimits& limits) {
  if (!std::isfinite(stored.calibrated_pt + stored.raw_pt)) return JetStatus::not_finite;
  const double pt = jet.pt();
  const Spread spread(pt, constituents);
  // The pt of a whole event cancels, so its hardest particle shows the unit better.
  if (std::max(pt, spread.hardest_pt) > limits.pt_limit) return JetStatus::above_pt_limit;
  if (isTooSoft(std::max(spread.scalar_pt, stored.raw_pt), jet.size, limits)) return JetStatus::below_pt_floor;
  if (spread.width2 > limits.width_limit * limits.width_limit && !mayBeWide(jet, limits)) return JetStatus::too_wide;
  if (stored.raw_pt > 0 && (jet.closure < limits.closure_min || jet.closure > limits.closure_max))
    return JetStatus::wrong_pt;
  return isOffAxis(jet.momentum, stored, limits.axis_tolerance) ? JetStatus::wrong_axis : JetStatus::good;
}

} // namespace lundframe
