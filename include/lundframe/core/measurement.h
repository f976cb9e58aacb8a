#pragma once

#include "lundframe/core/PlaneBinning.h"
#include "lundframe/core/Sums.h"

/// Densities and responses. The emissions of a jet and the jets of an event are correlated, so the event is the unit
/// of all errors, covariances and bootstrap replicas.
namespace lundframe {

struct EventWeight {
  double weight;
  double seed; ///< This decides the event's Poisson weight in each replica.
};

struct DensityEntry {
  std::vector<int> jets, emissions; ///< The bin of each jet and emission that is in one.
  std::vector<int> bin_of_row;      ///< The bin of every jet, or −1.
  EventWeight event;
};

DensityEntry binDensity(const PlaneBinning& binning, const Declustering& jets, EventWeight event);
Sums densitySums(const PlaneBinning& binning, int replicas, bool covariance);
void addDensity(const DensityEntry& entry, Sums& sums);

/// A jet or emission at detector and at truth level. It is −1 where a level does not have it.
struct Match {
  int measured, truth;
};

struct MatchingRules {
  double jet_distance = 0.3;
  double emission_distance = 0.1;
};

struct ResponseEntry {
  std::vector<Match> rows;            ///< The jets' rows.
  std::vector<Match> jets, emissions; ///< The bins of those jets, in the same order, and of their emissions.
  EventWeight event;
};

/// Matches jets by their axes, and then the emissions of matched jets by their softer prongs. Two match if each is the
/// other's nearest in (η, φ), and near enough. Matching comes before binning, so what leaves the bins is a fake or a
/// miss.
ResponseEntry binResponse(const PlaneBinning& binning, const MatchingRules& rules, const Declustering& measured,
                          const Declustering& truth, EventWeight event);
Sums responseSums(const PlaneBinning& binning, int replicas);
void addResponse(const ResponseEntry& entry, Sums& sums);

} // namespace lundframe
