#pragma once

#include "lundframe/framework/algorithm.h"

#include <cmath>

namespace lundframe {

/// A systematic variation of the event weight: each histogram is filled once more, and no jet is clustered again.
class WeightVariation {
public:
  struct Config {
    bool relative = true;
  };
  static constexpr bool varies = true;

  template <class Schema> static void describe(Schema& s) {
    s.input("weight", "The weight to vary, a double; in a job, the column Input_weight.");
    s.input("alternative", "A column with one number per event.");
    s.property("relative", &Config::relative, "Whether the alternative multiplies the weight, or else replaces it.");
  }

  explicit WeightVariation(Config config) : config_(config) {}

  double operator()(double weight, double alternative) const {
    if (!std::isfinite(alternative)) throw std::domain_error("an alternative event weight is " + toText(alternative));
    return config_.relative ? weight * alternative : alternative;
  }

private:
  Config config_;
};

LUNDFRAME_PRECOMPILED(VaryNode<double, double, double>);

} // namespace lundframe
