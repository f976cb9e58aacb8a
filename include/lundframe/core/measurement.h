#pragma once

#include "lundframe/core/Binning.h"
#include "lundframe/core/Sums.h"

/// Histograms and their responses. The emissions of a jet and the jets of an event are correlated, so the event is the
/// unit of all errors, covariances and bootstrap replicas.
namespace lundframe {

struct EventWeight {
  double weight;
  double seed; ///< This decides the event's Poisson weight in each replica.
};

/// The sizes of a set of tables, and how their names start.
struct TableLayout {
  struct Histogram {
    std::string prefix;
    HistogramShape shape;
  };

  std::string jet_prefix; ///< All the histograms share one set of tables for the jets, in bins of pt.
  int jet_bins;
  std::vector<Histogram> histograms;
  int replicas;

  /// Throws a ConfigurationError unless the event was binned for tables of these sizes.
  void requireFit(const BinnedJets& binned) const;
};

struct DensityEntry {
  BinnedJets binned;
  EventWeight event;
};

Sums densitySums(const TableLayout& layout, bool covariance);
void addDensity(const DensityEntry& entry, Sums& sums);

/// The row or the bin of one jet or emission, at detector and at truth level. It is negative where a level lacks it.
struct Match {
  int measured, truth;
};

struct MatchingRules {
  double jet_distance = 0.3;
  double emission_distance = 0.1;
};

struct ResponseEntry {
  Buffer<Match> rows; ///< The jets' rows.
  Buffer<Match> jets; ///< Their bins of pt, in the same order.
  Buffer<Match> bins; ///< The bins of the jets or of their emissions, histogram after histogram.
  Buffer<int> ends;   ///< For each histogram, where its bins end.
  EventWeight event;
};

/// Matches jets by their axes, and then the emissions of matched jets by their softer prongs. Two match if each is the
/// other's nearest in (η, φ), or for e+e- on the unit sphere, and near enough. Matching ignores the bins, so what
/// leaves them is a fake or a miss. Both levels must have histograms of the same shapes.
ResponseEntry matchLevels(const MatchingRules& rules, const BinnedJets& measured, const BinnedJets& truth,
                          EventWeight event);
Sums responseSums(const TableLayout& layout);
void addResponse(const ResponseEntry& entry, Sums& sums);

} // namespace lundframe
