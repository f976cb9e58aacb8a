#include "smoothing.h"

#include <algorithm>
#include <cmath>

namespace lundframe {
namespace {

/// Adds `factor` times `from`, moved by `shift` cells along runs of length `run`, to `to`.
void addShifted(const std::vector<double>& from, int run, int shift, double factor, std::vector<double>& to) {
  for (int first = 0; first < static_cast<int>(from.size()); first += run)
    for (int i = first + std::max(0, -shift); i < first + std::min(run, run - shift); ++i)
      to[i] += factor * from[i + shift];
}

/// Sums over a Gaussian window, scaled so that the sum of many counts has the variance of a count.
std::vector<double> windowSums(const Table& table, double width) {
  if (width == 0) return table.cells;
  const int reach = static_cast<int>(3 * width), size = table.rows * table.columns;
  std::vector<double> alongRows(size), sums(size);
  const auto weight = [width](int shift) { return std::sqrt(2.0) * std::exp(-0.5 * shift * shift / (width * width)); };
  for (int shift = -reach; shift <= reach; ++shift)
    addShifted(table.cells, table.columns, shift, weight(shift), alongRows);
  for (int shift = -reach; shift <= reach; ++shift)
    addShifted(alongRows, size, shift * table.columns, weight(shift), sums);
  return sums;
}

} // namespace

std::vector<double> smoothedRatio(const Table& counts, const Table& expected) {
  std::vector<double> ratio(counts.cells.size(), 1);
  constexpr double strength = 300; // counts that weigh as much as the estimate so far, which is thus trusted to 6%
  for (const double width : {8, 4, 2, 1, 0}) {
    const std::vector<double> observed = windowSums(counts, width), predicted = windowSums(expected, width);
    for (std::size_t cell = 0; cell < ratio.size(); ++cell)
      ratio[cell] =
          (std::max(observed[cell], 0.0) + strength) / (std::max(predicted[cell], 0.0) + strength / ratio[cell]);
  }
  return ratio;
}

} // namespace lundframe
