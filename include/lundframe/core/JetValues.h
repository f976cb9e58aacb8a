#pragma once

#include "lundframe/core/Buffer.h"

#include <initializer_list>

namespace lundframe {

/// The value of an observable that cannot be negative, for a jet that has none.
inline constexpr double undefined = -1;

/// The score of a jet that gives a tagger nothing to judge by.
inline constexpr double unscored = -999;

/// A few numbers for each jet of an event: the result that all observables share.
class JetValues {
public:
  /// Adds a jet. All jets must have the same number of values.
  void append(std::initializer_list<double> row);
  void append(const Buffer<double>& row);

  int size() const { return jets_; }
  double at(int jet, int column) const { return values_[jet * columns_ + column]; }

private:
  void append(const double* row, std::size_t size);

  int jets_ = 0, columns_ = 0;
  Buffer<double> values_;
};

} // namespace lundframe
