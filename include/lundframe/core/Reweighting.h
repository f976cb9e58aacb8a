#pragma once

#include "lundframe/core/JetValues.h"
#include "lundframe/core/LundRatio.h"
#include "lundframe/core/cluster.h"

namespace lundframe {

struct ReweightingRules {
  double measured_pt_min = 15;  ///< The factors of softer subjets come from the fits.
  double measured_pt_max = 350; ///< So do those of subjets with this pt or more.
  int toys = 100;
  int seed = 1;
};

/// A quark or a lepton of the hard process.
struct HardParticle {
  double eta, phi;
  int id;
};

/// The weights of one event's jets, before they are normalised.
struct JetWeights {
  /// The columns of `values`.
  enum Value {
    nominal,
    sys_up,
    sys_down,
    b_up,
    b_down,
    prongs_up,
    prongs_down,
    unclustered_up,
    unclustered_down,
    prongs,
    match,
    pt,
    cell_count
  };
  enum Match { good, bad, stays_bad };
  /// What an emission counts for: a factor of its jet's weight, the plane of the well-matched jets, or both.
  enum Use { gives_factor = 1, fills_plane = 2 };

  JetValues values;
  Buffer<float> stat_toys, pt_toys; ///< The weight in each toy, jet after jet.

  // The distortion depends on the whole sample, so these keep what it needs of each emission, jet by jet.
  Buffer<int> cells; ///< 10000 i + 100 j + k, for the bins i, j and k on the ratio's axes, counted from 1.
  Buffer<int> uses;
  Buffer<float> shares; ///< The cell's share of its bin of pt in the ratio's own simulation.

  int reweighted = 0, badly_matched = 0;
};

/// Corrects simulated jets of any number of prongs with a ratio that was measured on subjets (arXiv:2507.07775).
class Reweighting {
public:
  /// Draws the toys' random numbers, which depend only on the seed, the bin and the number of the toy.
  Reweighting(const LundRatio& ratio, const ReweightingRules& rules);

  /// The quarks within `radius` of a jet are its prongs.
  JetWeights operator()(const Jets& jets, Span<const HardParticle> hardProcess, double radius) const;

  /// A ratio as it is applied. It is public since ROOT's interpreter cannot define the constructor of a private class.
  struct Factors {
    explicit Factors(const LundRatio::Table& table);

    std::vector<double> measured; ///< These are clipped, and 1 in an empty bin.
    std::vector<LundRatio::Fit> fits;
  };

private:
  struct Cell;
  struct Prong;
  class Prongs;

  void appendJet(const Jet& jet, Span<const Particle> particles, Span<const HardParticle> quarks, double radius,
                 JetWeights& weights) const;
  void appendToys(const Prongs& prongs, JetWeights& weights) const;
  int appendCells(const Prongs& prongs, JetWeights& weights) const;

  Cell cellOf(double subjetPt, const Splitting& splitting) const;
  bool isExtrapolated(const Prong& prong) const;
  double factorOf(const Prong& prong, const Factors& factors) const;
  double weightOf(const Prongs& prongs, const Factors& factors) const;

  ReweightingRules rules_;
  std::array<std::vector<double>, 3> edges_;
  Factors nominal_, up_, down_, bOverLight_;
  std::vector<float> shares_;
  std::vector<float> toyFactors_;               ///< For each bin, the factor in each toy.
  std::vector<float> toyConstants_, toySlopes_; ///< For each bin of the plane, the fit in each toy.
};

} // namespace lundframe
