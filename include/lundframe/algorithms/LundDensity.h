#pragma once

#include "lundframe/common/planeProperties.h"

namespace lundframe {

/// Counts emissions and jets in bins of the Lund plane, with their covariance: the measured part of an unfolding.
class LundDensity {
public:
  struct Config : PlaneConfig {
    bool covariance = true;
  };
  using Result = DensityEntry;

  template <class Schema> static void describe(Schema& s) {
    s.input("lund", "The declustered jets.");
    PlaneConfig::describe(s);
    s.property("covariance", &Config::covariance,
               "Whether to fill the covariance between bins, which limits their number to 4000.");
    s.output("bin", [](const Result& entry) { return Array<int>(entry.bin_of_row); }, "Each jet's bin of pt, or -1.");
    s.counter("jets", [](const Result& entry) { return entry.jets.size(); }, "jets in the bins");
    s.counter("emissions", [](const Result& entry) { return entry.emissions.size(); }, "emissions in the bins");
  }

  explicit LundDensity(const Config& config)
      : config_(validated<LundDensity>(config)), binning_(config.checkedBinning(config.covariance)) {}

  void connect(const Lineage& lineage) const { config_.requirePlane(lineage); }

  Result operator()(const Declustering& jets, double weight, double seed) const {
    return binDensity(binning_, jets, {weight, seed});
  }

  Sums sums(bool nominal) const {
    return config_.inFolder(densitySums(binning_, nominal ? config_.replicas : 0, config_.covariance));
  }

  void fill(const Result& entry, Sums& sums) const { addDensity(entry, sums); }

private:
  Config config_;
  PlaneBinning binning_;
};

LUNDFRAME_PRECOMPILED(CallNode<DensityEntry, Declustering, double, double>);
LUNDFRAME_PRECOMPILED(OutputNode<DensityEntry, const void*>);
LUNDFRAME_PRECOMPILED(OutputNode<DensityEntry, Array<int>>);
LUNDFRAME_PRECOMPILED(CountNode<DensityEntry>);

} // namespace lundframe
