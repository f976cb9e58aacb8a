#pragma once

#include "lundframe/common/AxesConfig.h"
#include "lundframe/framework/describe/InputColumn.h"

namespace lundframe {

/// Fills histograms of any columns that have a value for each jet or emission. An option file writes it as Histograms.
class HistogramFiller {
public:
  struct Config : AxesConfig, DensityConfig {};
  using Result = DensityEntry;

  template <class Schema> static void describe(Schema& s) {
    s.input("lund", "The declustered jets, to whose rows the columns belong.");
    AxesConfig::describe(s);
    DensityConfig::describe(s);
  }

  explicit HistogramFiller(const Config& config)
      : config_(validated<HistogramFiller>(config)), binning_(config.checkedBinning()),
        layout_(config.layout(binning_, config.covariance)) {}

  void connect(const Lineage& lineage) const { requirePlane(config_, lineage); }

  const std::vector<std::string>& columns() const { return config_.columns; }

  Result operator()(const InputColumn& last, const Declustering& jets, double weight, double seed) const {
    const Buffer<Column> values = valuesOfList(last);
    return {binning_(jets, values), {weight, seed}};
  }

  Sums sums(bool nominal) const { return densitySums(Config::layoutFor(nominal, layout_), config_.covariance); }

  void fill(const Result& entry, Sums& sums) const { addDensity(entry, sums); }

private:
  Config config_;
  Binning binning_;
  TableLayout layout_;
};

LUNDFRAME_PRECOMPILED(CallNode<DensityEntry, InputColumn, Declustering, double, double>);

} // namespace lundframe
