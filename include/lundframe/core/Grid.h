#pragma once

#include "lundframe/core/Momentum.h"

#include <vector>

namespace lundframe {

/// Δ² for a difference in rapidity and one between two azimuths from [−π, π]. It has no branch, which makes
/// searches faster.
inline double squaredDistance(double dy, double dPhi) {
  const double gap = std::min(std::abs(dPhi), 2 * pi - std::abs(dPhi));
  return dy * dy + gap * gap;
}

/// Equal cells that cover |y| < `rapidity_max` and all azimuths from 0 to 2π, laid out as in FastJet's RectangularGrid.
struct Grid {
  double rapidity_max;
  int rows, columns;    ///< A row has one range of rapidity.
  double height, width; ///< The size of a cell in rapidity and in azimuth.

  /// The cells are as near to squares of side `spacing` as whole numbers of them allow.
  Grid(double rapidityMax, double spacing)
      : rapidity_max(rapidityMax), rows(std::max(static_cast<int>(2 * rapidityMax / spacing + 0.5), 1)),
        columns(std::max(static_cast<int>(2 * pi / spacing + 0.5), 1)), height(2 * rapidityMax / rows),
        width(2 * pi / columns) {}

  int size() const { return rows * columns; }
  double cellArea() const { return height * width; }

  bool covers(double rapidity) const { return rapidity >= -rapidity_max && rapidity < rapidity_max; }

  /// A rapidity that the grid does not cover gets the nearest row.
  int rowOf(double rapidity) const {
    return static_cast<int>(std::clamp((rapidity + rapidity_max) * (1 / height), 0.0, rows - 1.0));
  }
  int columnOf(double phi) const {
    return std::min(static_cast<int>((phi + 2 * pi * (phi < 0)) * (1 / width)), columns - 1);
  }
  int cellOf(const Kinematics& particle) const { return rowOf(particle.rapidity) * columns + columnOf(particle.phi); }

  /// The coordinates of a place in a cell, which is its centre for an `offset` of 0.5.
  double rapidityIn(int cell, double offset) const { return (cell / columns + offset) * height - rapidity_max; }
  double phiIn(int cell, double offset) const { return deltaPhi((cell % columns + offset) * width, 0); }

  /// A step from a point's cell to another, whose contents are at a Δ² of at least `bound`.
  struct Step {
    double bound;
    int rows, columns;
  };

  /// The steps to all cells whose contents may be within `distance`, by rising bound. The contents fill the share
  /// `spread` of a cell's side, about its centre.
  std::vector<Step> stepsWithin(double distance, double spread) const;

  /// Returns the cell to which a step leads, or −1 if that is off the grid.
  int cellAfter(int row, int column, const Step& step) const {
    row += step.rows, column += step.columns;
    const int turn = column < 0 ? columns : column >= columns ? -columns : 0;
    return row < 0 || row >= rows ? -1 : row * columns + column + turn;
  }
};

} // namespace lundframe
