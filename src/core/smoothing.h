#pragma once

#include <vector>

namespace lundframe {

/// A two-dimensional table, row by row.
struct Table {
  int rows, columns;
  std::vector<double> cells;
};

/// Estimates, cell by cell, the ratio of Poisson-distributed counts to `expected`. It is always positive.
///
/// The estimate starts at 1 and is refined over ever narrower Gaussian windows, and last in the cell itself. Each
/// window's counts are weighed against the estimate so far, as against a Gamma prior, so that a crowded cell keeps its
/// own value and an empty one takes that of its surroundings.
std::vector<double> smoothedRatio(const Table& counts, const Table& expected);

} // namespace lundframe
