#pragma once

#include <array>
#include <vector>

namespace lundframe {

/// A ratio of data to simulation in the Lund plane of subjets, as arXiv:2507.07775 measures it.
///
/// Its axes are the subjet's pt in GeV, ln(0.8/Δ) and ln(kt/GeV). Bins are numbered with the last axis running fastest.
struct LundRatio {
  static constexpr int maxBinsPerAxis = 99, maxBins = 100000;

  /// A fit of the ratio in one bin of the plane, as constant + slope / pt.
  struct Fit {
    double constant, slope;
    double constant_error, slope_error, covariance;
  };

  struct Table {
    std::vector<double> values, errors;
    std::vector<Fit> fits{}; ///< There is one for each bin of the plane, or none if the table is never extrapolated.
  };

  std::array<std::vector<double>, 3> edges;
  Table nominal, up, down;
  Table b_over_light;             ///< The simulated ratio of subjets from b quarks to those from light quarks.
  std::vector<double> simulation; ///< The emissions in the simulation with which the ratio was measured.

  int bins(int axis) const { return static_cast<int>(edges[axis].size()) - 1; }
  int planeBins() const { return bins(1) * bins(2); }
};

} // namespace lundframe
