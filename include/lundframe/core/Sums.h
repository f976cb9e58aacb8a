#pragma once

#include <string>
#include <unordered_map>
#include <vector>

namespace lundframe {

/// Sums of weights in numbered cells. They add up over any split of the input, and are divided only on reading.
class SumTable {
public:
  enum class Storage {
    weights,
    with_squares, ///< This also keeps the sums of the events' squared contributions.
    sparse_rows   ///< This keeps only the rows that are filled, for tables with very many.
  };

  /// A table with 0 rows is one-dimensional.
  SumTable(std::string name, int columns, int rows, Storage storage);

  std::string name;
  int columns, rows;
  Storage storage;
  std::vector<double> weights, squares; ///< Row by row.
  std::vector<int> used_rows;           ///< For sparse rows: the number of each row of `weights`.

  /// Adds all that one event gives to a cell of a table with squares.
  void add(std::size_t cell, double weight) { weights[cell] += weight, squares[cell] += weight * weight; }

  /// Returns a row's sums of weights. The pointer is valid until the next call.
  double* row(int number) {
    return storage == Storage::sparse_rows ? sparseRow(number) : &weights[std::size_t{1} * number * columns];
  }

private:
  double* sparseRow(int number);

  std::unordered_map<int, int> positions_;
};

using Sums = std::vector<SumTable>;

} // namespace lundframe
