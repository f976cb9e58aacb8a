#include "lundframe/core/JetValues.h"

namespace lundframe {

void JetValues::append(std::initializer_list<double> row) { append(row.begin(), row.size()); }
void JetValues::append(const Buffer<double>& row) { append(row.data(), row.size()); }

void JetValues::append(const double* row, std::size_t size) {
  values_.insert(values_.end(), row, row + size);
  columns_ = static_cast<int>(size);
  ++jets_;
}

} // namespace lundframe
