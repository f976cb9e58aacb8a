#include "tally.h"

#include "lundframe/core/ConfigurationError.h"

namespace lundframe {
namespace {

/// (η, φ, 0), or for e+e- a unit vector, whose y never differs from another's by enough to wrap around.
struct Direction {
  double x, y, z;
};

/// A momentum of 0 gives NaN, which matches nothing.
Direction unitVector(const Momentum& p) {
  const double size = std::sqrt(p.pt2() + p.pz * p.pz);
  return {p.px / size, p.py / size, p.pz / size};
}

/// Lists each member of both lists once. Two are paired if each is the other's nearest within `distance`.
Buffer<Match> matchMutually(const Buffer<Direction>& measured, const Buffer<Direction>& truth, double distance) {
  struct Nearest {
    double distance2;
    int index;
  };
  Buffer<Nearest> ofMeasured(measured.size(), {distance * distance, -1}),
      ofTruth(truth.size(), {distance * distance, -1});
  for (int m = 0; m < static_cast<int>(measured.size()); ++m) {
    for (int t = 0; t < static_cast<int>(truth.size()); ++t) {
      const Direction &a = measured[m], &b = truth[t];
      const double dx = a.x - b.x, dy = deltaPhi(a.y, b.y), dz = a.z - b.z;
      const double distance2 = dx * dx + dy * dy + dz * dz;
      if (distance2 < ofMeasured[m].distance2) ofMeasured[m] = {distance2, t};
      if (distance2 < ofTruth[t].distance2) ofTruth[t] = {distance2, m};
    }
  }
  Buffer<Match> matches;
  matches.reserve(measured.size() + truth.size());
  for (int m = 0; m < static_cast<int>(measured.size()); ++m) {
    const int t = ofMeasured[m].index;
    matches.push_back({m, t >= 0 && ofTruth[t].index == m ? t : -1});
  }
  for (int t = 0; t < static_cast<int>(truth.size()); ++t)
    if (const int m = ofTruth[t].index; m < 0 || ofMeasured[m].index != t) matches.push_back({-1, t});
  return matches;
}

/// The directions of the jets' axes. A jet with no axis gets NaN, which matches nothing.
Buffer<Direction> axesOf(const BinnedJets& level) {
  Buffer<Direction> axes;
  axes.reserve(level.jets.size());
  for (const BinnedJets::Jet& jet : level.jets) {
    const Momentum& axis = jet.axis;
    if (level.geometry == Geometry::ee) axes.push_back(unitVector(axis));
    else axes.push_back({axis.pt2() > 0 ? axis.eta() : std::nan(""), axis.azimuth(), 0});
  }
  return axes;
}

/// A jet at detector or at truth level. It has no bin and no emissions if that level lacks it.
struct JetLevel {
  JetLevel(const BinnedJets& level, int row) {
    if (row < 0) return;
    const BinnedJets::Jet& jet = level.jets[row];
    bin = jet.bin, first = jet.first_emission;
    directions.reserve(jet.emissions);
    for (const Kinematics& prong : Span(level.softer_prongs.data() + first, jet.emissions))
      directions.push_back(level.geometry == Geometry::ee ? unitVector(prong) : Direction{prong.eta(), prong.phi, 0});
  }

  /// The position among the event's emissions of one of the jet's.
  int inEvent(int emission) const { return emission < 0 ? emission : first + emission; }

  int bin = BinnedJets::outside, first = 0;
  Buffer<Direction> directions;
};

// The jets and then each histogram have these tables, each followed by its replicas.
constexpr const char* responseTables[] = {"response", "truth", "fakes", "misses"};
constexpr int tablesOfResponse = 2 * std::size(responseTables);

void appendTables(const std::string& prefix, int bins, int replicas, Sums& sums) {
  using Storage = SumTable::Storage;
  for (const char* const table : responseTables) {
    const bool matrix = table == responseTables[0];
    sums.emplace_back(prefix + table, bins, matrix ? bins : 0, Storage::with_squares);
    sums.emplace_back(prefix + table + "_replicas", replicas, matrix ? bins * bins : bins,
                      matrix ? Storage::sparse_rows : Storage::weights);
  }
}

class MatchCounter {
public:
  MatchCounter(EventWeight event, int replicas) : bootstrap_(event, replicas) {}

  void add(Span<const Match> matches, SumTable* tables) {
    auto& [response, truth, fakes, misses] = tallies_;
    for (const auto [m, t] : matches) {
      if (t >= 0) truth.count(t);
      if (m >= 0 && t >= 0) response.count(m + tables[0].columns * t);
      else if (m >= 0) fakes.count(m);
      else if (t >= 0) misses.count(t);
    }
    for (Tally& tally : tallies_) {
      bootstrap_.add(tally.merged(), tables[0], tables[1]);
      tally.clear(), tables += 2;
    }
  }

private:
  Bootstrap bootstrap_;
  Tally tallies_[std::size(responseTables)];
};

} // namespace

void TableLayout::requireFit(const BinnedJets& binned) const {
  const auto fits = [](const Histogram& table, const BinnedJets::Histogram& filled) {
    return table.shape.bins == filled.shape.bins && table.shape.counts_emissions == filled.shape.counts_emissions;
  };
  if (jet_bins != binned.jet_bins ||
      !std::equal(histograms.begin(), histograms.end(), binned.histograms.begin(), binned.histograms.end(), fits))
    throw ConfigurationError("a response and the histograms of its two levels must have the same bins");
}

ResponseEntry matchLevels(const MatchingRules& rules, const BinnedJets& measured, const BinnedJets& truth,
                          EventWeight event) {
  ResponseEntry entry{matchMutually(axesOf(measured), axesOf(truth), rules.jet_distance), {}, {}, {}, event};
  Buffer<Match> emissions;
  emissions.reserve(measured.softer_prongs.size() + truth.softer_prongs.size());
  entry.jets.reserve(entry.rows.size());
  for (const Match& rows : entry.rows) {
    const JetLevel atDetector(measured, rows.measured), atTruth(truth, rows.truth);
    entry.jets.push_back({atDetector.bin, atTruth.bin});
    for (const Match& match : matchMutually(atDetector.directions, atTruth.directions, rules.emission_distance))
      emissions.push_back({atDetector.inEvent(match.measured), atTruth.inEvent(match.truth)});
  }

  const auto binOf = [](Span<const int> bins, int row) { return row < 0 ? BinnedJets::outside : bins[row]; };
  entry.ends.reserve(measured.histograms.size());
  entry.bins.reserve(measured.bins.size() + truth.bins.size());
  for (std::size_t h = 0; h < measured.histograms.size(); ++h) {
    const Span<const int> atDetector = measured.entries(measured.histograms[h]),
                          atTruth = truth.entries(truth.histograms[h]);
    for (const Match& rows : measured.histograms[h].shape.counts_emissions ? emissions : entry.rows)
      entry.bins.push_back({binOf(atDetector, rows.measured), binOf(atTruth, rows.truth)});
    entry.ends.push_back(static_cast<int>(entry.bins.size()));
  }
  return entry;
}

Sums responseSums(const TableLayout& layout) {
  Sums sums;
  appendTables(layout.jet_prefix, layout.jet_bins, layout.replicas, sums);
  for (const auto& [prefix, shape] : layout.histograms) appendTables(prefix, shape.bins, layout.replicas, sums);
  return sums;
}

void addResponse(const ResponseEntry& entry, Sums& sums) {
  if (entry.jets.empty()) return;
  SumTable* tables = sums.data();
  MatchCounter counter(entry.event, tables[1].columns);
  counter.add(entry.jets, tables);
  int first = 0;
  for (const int end : entry.ends) {
    counter.add({entry.bins.data() + first, end - first}, tables += tablesOfResponse);
    first = end;
  }
}

} // namespace lundframe
