#include "tally.h"

namespace lundframe {
namespace {

namespace density {
enum Table { measured, measuredReplicas, jets, jetReplicas, covariance, jetCovariance, crossCovariance };
}

/// Adds w² n nᵀ, where the number of events is Poisson-distributed.
void addProducts(const std::vector<Multiplicity>& x, const std::vector<Multiplicity>& y, double weight,
                 SumTable& table) {
  if (table.columns == 0) return;
  for (const auto [rowNumber, rowCount] : y) {
    double* const row = table.row(rowNumber);
    for (const auto [column, count] : x) row[column] += weight * weight * (rowCount * count);
  }
}

} // namespace

DensityEntry binDensity(const PlaneBinning& binning, const Declustering& jets, EventWeight event) {
  DensityEntry entry{{}, {}, {}, event};
  entry.emissions.reserve(jets.emissions.size());
  for (const DeclusteredJet& jet : jets) {
    const int jetBin = binning.jetBin(jet);
    entry.bin_of_row.push_back(jetBin);
    if (jetBin == PlaneBinning::outside) continue;
    entry.jets.push_back(jetBin);
    for (const Emission& emission : binning.emissions(jets, jet))
      if (const int bin = binning.bin(emission, jetBin); bin != PlaneBinning::outside) entry.emissions.push_back(bin);
  }
  return entry;
}

Sums densitySums(const PlaneBinning& binning, int replicas, bool covariance) {
  using Storage = SumTable::Storage;
  const int bins = binning.bins(), jets = binning.jetBins();
  return {{"measured", bins, 0, Storage::with_squares},
          {"measured_replicas", replicas, bins, Storage::weights},
          {"jet_measured", jets, 0, Storage::with_squares},
          {"jet_measured_replicas", replicas, jets, Storage::weights},
          {"covariance", covariance ? bins : 0, bins, Storage::weights},
          {"jet_covariance", jets, jets, Storage::weights},
          {"cross_covariance", bins, jets, Storage::weights}};
}

void addDensity(const DensityEntry& entry, Sums& sums) {
  if (entry.jets.empty()) return;
  const auto emissions = multiplicities(entry.emissions), jets = multiplicities(entry.jets);
  const Bootstrap bootstrap(entry.event, sums[density::measuredReplicas].columns);
  bootstrap.add(emissions, sums[density::measured], sums[density::measuredReplicas]);
  bootstrap.add(jets, sums[density::jets], sums[density::jetReplicas]);
  addProducts(emissions, emissions, entry.event.weight, sums[density::covariance]);
  addProducts(jets, jets, entry.event.weight, sums[density::jetCovariance]);
  addProducts(emissions, jets, entry.event.weight, sums[density::crossCovariance]);
}

} // namespace lundframe
