#pragma once

#include "lundframe/core/measurement.h"

namespace lundframe {

/// Counts one event's entries in each cell of a table. It is cleared and used again for each histogram.
class Tally {
public:
  struct Multiplicity {
    int cell, count;
  };

  Tally() { cells_.reserve(32); }

  void clear() { cells_.clear(), mayRepeat_ = false; }

  /// A small hash table finds a cell that was counted before. Only after a collision must the list be sorted.
  void count(int cell) {
    unsigned& position = positions_[slotOf(cell)];
    if (position < cells_.size() && slotOf(cells_[position].cell) == slotOf(cell)) {
      if (cells_[position].cell == cell) return void(++cells_[position].count);
      mayRepeat_ = true;
    }
    position = static_cast<unsigned>(cells_.size());
    cells_.emplace_back() = {cell, 1};
  }

  /// Joins the counts of each cell, which must be done before they are read.
  Tally& merged() {
    if (mayRepeat_) merge();
    return *this;
  }

  auto begin() const { return cells_.begin(); }
  auto end() const { return cells_.end(); }

private:
  static constexpr unsigned slots = 128;
  static unsigned slotOf(int cell) { return static_cast<unsigned>(cell) % slots; }

  void merge();

  Buffer<Multiplicity> cells_;
  unsigned positions_[slots]{}; ///< Where in the list each slot's last cell is, unless that has been cleared since.
  bool mayRepeat_ = false;
};

/// Adds an event to tables and to their bootstrap replicas, which are a table with a row for each cell.
class Bootstrap {
public:
  Bootstrap(EventWeight event, int replicas);

  void add(const Tally& cells, SumTable& table, SumTable& replicas) const;

private:
  double weight_;
  Buffer<double> replicaWeights_;
};

} // namespace lundframe
