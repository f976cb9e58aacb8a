#include "lundframe/core/Column.h"

#include <cstdint>
#include <limits>

namespace lundframe {

template <class Visitor> void Column::visit(Visitor visitor) const {
  const auto as = [&](auto type) { visitor(static_cast<const decltype(type)*>(data_)); };
  const bool isSigned = encoding_ == Encoding::integer;
  if (encoding_ == Encoding::real) return bytes_ == 4 ? as(float{}) : as(double{});
  if (bytes_ == 1) return isSigned ? as(std::int8_t{}) : as(std::uint8_t{});
  if (bytes_ == 2) return isSigned ? as(std::int16_t{}) : as(std::uint16_t{});
  if (bytes_ == 4) return isSigned ? as(std::int32_t{}) : as(std::uint32_t{});
  return isSigned ? as(std::int64_t{}) : as(std::uint64_t{});
}

double Column::operator[](int row) const {
  double value = 0;
  gather(&row, 1, &value);
  return value;
}

void Column::gather(const int* rows, int count, double* values) const {
  visit([&](const auto* data) {
    for (int i = 0; i < count; ++i) values[i] = static_cast<double>(data[rows[i]]);
  });
}

std::vector<int> Column::integers() const {
  using Limits = std::numeric_limits<int>;
  std::vector<int> values(size_);
  visit([&](const auto* data) {
    for (int i = 0; i < size_; ++i) {
      const auto value = static_cast<double>(data[i]);
      values[i] = value >= Limits::min() && value <= Limits::max() ? static_cast<int>(value) : Limits::max();
    }
  });
  return values;
}

} // namespace lundframe
