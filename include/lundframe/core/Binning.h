#pragma once

#include "lundframe/core/Column.h"
#include "lundframe/core/Declustering.h"

#include <string>

namespace lundframe {

/// The edges of `bins` equal bins.
std::vector<double> evenEdges(double low, double high, int bins);

/// The bins in x = transform(value / divisor), where the value is a jet's or an emission's. A bin holds its lower edge.
struct HistogramAxis {
  enum class Per { jet, emission };
  enum class Transform { none, ln, minus_ln, log10, abs };

  std::string column; ///< Messages call the values by this name.
  std::vector<double> edges;
  Per per = Per::jet;
  Transform transform = Transform::none;
  double divisor = 1;

  int bins() const { return static_cast<int>(edges.size()) - 1; }

  /// Returns the value's bin: −1 below the first edge and for NaN, and `bins()` from the last edge up.
  int bin(double value) const;
};

/// The size of a histogram, and what it counts.
struct HistogramShape {
  int bins; ///< This includes the factor of the bins in jet pt.
  int axes;
  bool counts_emissions;
};

/// Which jets and emissions are counted.
struct Acceptance {
  enum class Plane { primary, secondary, every_secondary, all };

  std::vector<double> pt_edges{0, std::numeric_limits<double>::infinity()}; ///< For e+e-, they are in energy.
  Plane plane = Plane::primary;
  double z_cut = 0.025; ///< The secondary plane is that of the first primary emission with a larger z.

  /// The jet's emissions in the chosen plane.
  Span<const Emission> emissions(const Declustering& jets, const DeclusteredJet& jet) const;
};

/// Where one event's jets and emissions fall in each of several histograms, and what matching needs to know of them.
struct BinnedJets {
  /// The number of an entry that is in no bin. Lower numbers are underflows and overflows: see `flowCell`.
  static constexpr int outside = -1;

  struct Jet {
    Momentum axis;
    int bin; ///< Its bin of pt, or `outside`.
    int first_emission, emissions;
  };
  struct Histogram {
    HistogramShape shape;
    int first; ///< The position of its first entry in `bins`.
  };

  Geometry geometry;
  int jet_bins;
  Buffer<Jet> jets;
  Buffer<Kinematics> softer_prongs; ///< One for each emission of the plane, if any histogram counts emissions.
  Buffer<Histogram> histograms;
  Buffer<int> bins;

  /// The bin of each jet, or of each emission.
  Span<const int> entries(const Histogram& histogram) const {
    const std::size_t size = histogram.shape.counts_emissions ? softer_prongs.size() : jets.size();
    return {bins.data() + histogram.first, static_cast<int>(size)};
  }

  /// Turns the bin of an entry that leaves exactly one axis into side + 2 (axis + axes · bin of pt), and back again.
  /// The side is 0 below the axis and 1 above it.
  static constexpr int flowCell(int bin) { return outside - 1 - bin; }
};

/// The bins of several histograms. Each is a list of axes, to which the jet's pt is added as the last, and numbers its
/// bins as i₀ + N₀ (i₁ + N₁ (…)). It counts emissions if any of its axes is per emission, and otherwise jets.
class Binning {
public:
  Binning(Acceptance acceptance, std::vector<std::vector<HistogramAxis>> histograms);

  int jetBins() const { return pt_.bins(); }
  const std::vector<HistogramShape>& shapes() const { return shapes_; }

  /// `values` has a column for each axis, histogram after histogram, with a number for each of the event's jets or
  /// emissions. Throws a ConfigurationError if a column has another length.
  BinnedJets operator()(const Declustering& jets, Span<const Column> values) const;

private:
  Acceptance acceptance_;
  HistogramAxis pt_;
  std::vector<std::vector<HistogramAxis>> histograms_;
  std::vector<HistogramShape> shapes_;
  bool countsEmissions_ = false;
};

} // namespace lundframe
