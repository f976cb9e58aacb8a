#pragma once

#include "lundframe/core/measurement.h"

namespace lundframe {

/// How often an event has each cell.
struct Multiplicity {
  int cell;
  double count;
};

/// Counts the cells, and returns them in rising order.
std::vector<Multiplicity> multiplicities(std::vector<int> cells);

/// Adds events to a table and to its bootstrap replicas, which are a table with a row for each of its cells.
class Bootstrap {
public:
  Bootstrap(EventWeight event, int replicas);

  void add(const std::vector<Multiplicity>& cells, SumTable& table, SumTable& replicas) const;

private:
  double weight_;
  std::vector<double> replicaWeights_;
};

} // namespace lundframe
