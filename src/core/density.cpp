#include "tally.h"

namespace lundframe {
namespace {

namespace density {
// The jets have the first three tables, and then each histogram has all of them.
enum Table { measured, replicas, covariance, crossCovariance, overflow, tables };
} // namespace density

/// Adds one event's w² x yᵀ. Summed over a Poisson-distributed number of events, that is the covariance of x and y.
void addProducts(const Tally& x, const Tally& y, double weight, SumTable& table) {
  if (table.columns == 0) return;
  for (const auto [rowNumber, rowCount] : y) {
    double* const row = table.row(rowNumber);
    for (const auto [column, count] : x) row[column] += weight * weight * (1.0 * rowCount * count);
  }
}

} // namespace

Sums densitySums(const TableLayout& layout, bool covariance) {
  using Storage = SumTable::Storage;
  Sums sums;
  const auto append = [&](const std::string& prefix, int bins, bool withCovariance) {
    sums.emplace_back(prefix + "measured", bins, 0, Storage::with_squares);
    sums.emplace_back(prefix + "measured_replicas", layout.replicas, bins, Storage::weights);
    sums.emplace_back(prefix + "covariance", withCovariance ? bins : 0, bins, Storage::weights);
  };
  append(layout.jet_prefix, layout.jet_bins, true);
  for (const auto& [prefix, shape] : layout.histograms) {
    append(prefix, shape.bins, covariance);
    sums.emplace_back(prefix + "cross_covariance", shape.bins, layout.jet_bins, Storage::weights);
    sums.emplace_back(prefix + "overflow", 2 * shape.axes, layout.jet_bins, Storage::with_squares);
  }
  return sums;
}

void addDensity(const DensityEntry& entry, Sums& sums) {
  const BinnedJets& binned = entry.binned;
  Tally jets, inside, flows;
  for (const BinnedJets::Jet& jet : binned.jets)
    if (jet.bin >= 0) jets.count(jet.bin);
  if (jets.begin() == jets.end()) return;

  const double weight = entry.event.weight;
  const Bootstrap bootstrap(entry.event, sums[density::replicas].columns);
  const auto add = [&](const Tally& cells, SumTable* tables) {
    bootstrap.add(cells, tables[density::measured], tables[density::replicas]);
    addProducts(cells, cells, weight, tables[density::covariance]);
  };
  add(jets.merged(), sums.data());
  SumTable* tables = sums.data() + density::crossCovariance;
  for (const BinnedJets::Histogram& histogram : binned.histograms) {
    for (const int bin : binned.entries(histogram)) {
      if (bin >= 0) inside.count(bin);
      else if (bin != BinnedJets::outside) flows.count(BinnedJets::flowCell(bin));
    }
    add(inside.merged(), tables);
    addProducts(inside, jets, weight, tables[density::crossCovariance]);
    for (const auto [cell, count] : flows.merged()) tables[density::overflow].add(cell, count * weight);
    inside.clear(), flows.clear(), tables += density::tables;
  }
}

} // namespace lundframe
