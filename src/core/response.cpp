#include "tally.h"

namespace lundframe {
namespace {

struct Direction {
  double eta, phi;
};

/// Lists each member of both lists once. Two are paired if each is the other's nearest within `distance`.
std::vector<Match> matchMutually(const std::vector<Direction>& measured, const std::vector<Direction>& truth,
                                 double distance) {
  struct Nearest {
    double distance2;
    int index;
  };
  std::vector<Nearest> ofMeasured(measured.size(), {distance * distance, -1}),
      ofTruth(truth.size(), {distance * distance, -1});
  for (int m = 0; m < static_cast<int>(measured.size()); ++m) {
    for (int t = 0; t < static_cast<int>(truth.size()); ++t) {
      const double dEta = measured[m].eta - truth[t].eta, dPhi = deltaPhi(measured[m].phi, truth[t].phi);
      const double distance2 = dEta * dEta + dPhi * dPhi;
      if (distance2 < ofMeasured[m].distance2) ofMeasured[m] = {distance2, t};
      if (distance2 < ofTruth[t].distance2) ofTruth[t] = {distance2, m};
    }
  }
  std::vector<Match> matches;
  matches.reserve(measured.size() + truth.size());
  for (int m = 0; m < static_cast<int>(measured.size()); ++m) {
    const int t = ofMeasured[m].index;
    matches.push_back({m, t >= 0 && ofTruth[t].index == m ? t : -1});
  }
  for (int t = 0; t < static_cast<int>(truth.size()); ++t)
    if (const int m = ofTruth[t].index; m < 0 || ofMeasured[m].index != t) matches.push_back({-1, t});
  return matches;
}

/// A jet with no axis is near nothing.
std::vector<Direction> axesOf(const Declustering& jets) {
  std::vector<Direction> axes;
  for (const DeclusteredJet& jet : jets)
    axes.push_back({jet.axis.pt2() > 0 ? jet.axis.eta() : std::nan(""), std::atan2(jet.axis.py, jet.axis.px)});
  return axes;
}

/// One level of a jet that may not exist there.
struct JetLevel {
  JetLevel(const PlaneBinning& binning, const Declustering& jets, int row) {
    if (row < 0) return;
    jetBin = binning.jetBin(jets.jets[row]);
    const Span<const Emission> plane = binning.emissions(jets, jets.jets[row]);
    bins.reserve(plane.size()), directions.reserve(plane.size());
    for (const Emission& emission : plane) {
      const Subjet& softer = jets.subjets[jets.prong(emission, &Subjet::softer)];
      bins.push_back(binning.bin(emission, jetBin));
      directions.push_back({softer.eta(), softer.phi});
    }
  }

  int binOf(int emission) const { return emission < 0 ? PlaneBinning::outside : bins[emission]; }

  int jetBin = PlaneBinning::outside;
  std::vector<int> bins;
  std::vector<Direction> directions;
};

// The emissions and the jets each have these tables, each followed by its replicas.
constexpr const char* responseTables[] = {"response", "truth", "fakes", "misses"};

void addMatches(const std::vector<Match>& matches, const Bootstrap& bootstrap, SumTable* tables) {
  std::vector<int> response, truth, fakes, misses;
  for (auto* cells : {&response, &truth, &fakes, &misses}) cells->reserve(matches.size());
  for (const auto [m, t] : matches) {
    if (t >= 0) truth.push_back(t);
    if (m >= 0 && t >= 0) response.push_back(m + tables[0].columns * t);
    else if (m >= 0) fakes.push_back(m);
    else if (t >= 0) misses.push_back(t);
  }
  for (auto* cells : {&response, &truth, &fakes, &misses}) {
    bootstrap.add(multiplicities(std::move(*cells)), tables[0], tables[1]);
    tables += 2;
  }
}

} // namespace

ResponseEntry binResponse(const PlaneBinning& binning, const MatchingRules& rules, const Declustering& measured,
                          const Declustering& truth, EventWeight event) {
  ResponseEntry entry{matchMutually(axesOf(measured), axesOf(truth), rules.jet_distance), {}, {}, event};
  entry.emissions.reserve(measured.emissions.size() + truth.emissions.size());
  for (const Match& rows : entry.rows) {
    const JetLevel seen(binning, measured, rows.measured), real(binning, truth, rows.truth);
    entry.jets.push_back({seen.jetBin, real.jetBin});
    for (const Match& match : matchMutually(seen.directions, real.directions, rules.emission_distance))
      entry.emissions.push_back({seen.binOf(match.measured), real.binOf(match.truth)});
  }
  return entry;
}

Sums responseSums(const PlaneBinning& binning, int replicas) {
  using Storage = SumTable::Storage;
  Sums sums;
  for (const auto& [prefix, bins] : {std::pair("", binning.bins()), std::pair("jet_", binning.jetBins())}) {
    for (const char* const table : responseTables) {
      const bool matrix = table == responseTables[0];
      const std::string name = prefix + std::string(table);
      sums.emplace_back(name, bins, matrix ? bins : 0, Storage::with_squares);
      sums.emplace_back(name + "_replicas", replicas, matrix ? bins * bins : bins,
                        matrix ? Storage::sparse_rows : Storage::weights);
    }
  }
  return sums;
}

void addResponse(const ResponseEntry& entry, Sums& sums) {
  if (entry.jets.empty()) return;
  const Bootstrap bootstrap(entry.event, sums[1].columns);
  addMatches(entry.emissions, bootstrap, sums.data());
  addMatches(entry.jets, bootstrap, sums.data() + sums.size() / 2);
}

} // namespace lundframe
