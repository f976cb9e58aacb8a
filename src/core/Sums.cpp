#include "lundframe/core/Sums.h"

#include <algorithm>

namespace lundframe {

SumTable::SumTable(std::string tableName, int width, int height, Storage kind)
    : name(std::move(tableName)), columns(width), rows(height), storage(kind),
      weights(kind == Storage::sparse_rows ? 0 : std::size_t{1} * width * std::max(height, 1)),
      squares(kind == Storage::with_squares ? weights.size() : 0) {}

double* SumTable::sparseRow(int number) {
  const auto [position, isNew] = positions_.try_emplace(number, static_cast<int>(used_rows.size()));
  if (isNew) {
    used_rows.push_back(number);
    weights.resize(weights.size() + columns);
  }
  return &weights[std::size_t{1} * position->second * columns];
}

} // namespace lundframe
