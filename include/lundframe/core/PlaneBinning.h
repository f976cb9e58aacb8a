#pragma once

#include "lundframe/core/Declustering.h"

namespace lundframe {

/// The edges of `bins` equal bins.
std::vector<double> evenEdges(double low, double high, int bins);

/// Which emissions a measurement counts, and in which bins.
struct PlaneSettings {
  enum class Variable { kt, kt_sin, kappa, z };
  enum class Plane { primary, secondary, every_secondary };

  double radius = 1;
  std::vector<double> angle_edges = evenEdges(0, 6, 24); ///< The edges in ln(radius / Δ).
  Variable variable = Variable::kt;
  std::vector<double> edges = evenEdges(-3, 7, 20); ///< The edges in ln kt, ln(pt sin Δ), ln κ or ln(1/z).
  std::vector<double> pt_edges{0, std::numeric_limits<double>::infinity()};
  Plane plane = Plane::primary;
  double z_cut = 0.025; ///< The secondary plane is that of the first primary emission with a larger z.
};

/// Numbers the bins as angle + angles · (variable + variables · jet pt). A bin holds its lower edge.
class PlaneBinning {
public:
  static constexpr int outside = -1;

  explicit PlaneBinning(PlaneSettings settings) : settings_(std::move(settings)) {}

  int jetBins() const { return binsOf(settings_.pt_edges); }
  int bins() const { return binsOf(settings_.angle_edges) * binsOf(settings_.edges) * jetBins(); }

  /// The bin of the pt of the jet's axis. A jet that could not be read has no axis, and is outside.
  int jetBin(const DeclusteredJet& jet) const;

  int bin(const Emission& emission, int jetBin) const;

  /// The jet's emissions in the chosen plane, whether inside the bins or not.
  Span<const Emission> emissions(const Declustering& jets, const DeclusteredJet& jet) const;

private:
  static int binsOf(const std::vector<double>& edges) { return static_cast<int>(edges.size()) - 1; }

  PlaneSettings settings_;
};

} // namespace lundframe
