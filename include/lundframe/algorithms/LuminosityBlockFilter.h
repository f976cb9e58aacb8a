#pragma once

#include "lundframe/framework/algorithm.h"

#include <algorithm>
#include <utility>

namespace lundframe {

/// Keeps the events in some ranges of luminosity blocks. LuminosityMask reads the ranges from a file.
class LuminosityBlockFilter {
public:
  struct Config {
    std::vector<double> ranges;
  };

  template <class Schema> static void describe(Schema& s) {
    s.input("run", "The column of the run number.");
    s.input("block", "The column of the luminosity block.");
    s.property("ranges", &Config::ranges, atLeast(0),
               "Three numbers for each range: the run, its first block and its last block.");
  }

  explicit LuminosityBlockFilter(const Config& config) {
    const std::vector<double>& numbers = validated<LuminosityBlockFilter>(config).ranges;
    if (numbers.size() % 3 != 0)
      throw ConfigurationError("ranges has " + std::to_string(numbers.size()) + " numbers, but needs three for each");
    for (std::size_t i = 0; i < numbers.size(); i += 3) {
      if (numbers[i + 1] > numbers[i + 2])
        throw ConfigurationError("ranges has " + listed({&numbers[i], &numbers[i] + 3}) +
                                 ", which ends before it starts");
      starts_.emplace_back(numbers[i], numbers[i + 1]);
      ends_.emplace_back(numbers[i], numbers[i + 2]);
    }
    std::sort(starts_.begin(), starts_.end());
    std::sort(ends_.begin(), ends_.end());
  }

  /// A block is in a range if more ranges have started than have ended, however they overlap.
  bool operator()(double run, double block) const {
    const Block here{run, block};
    return std::upper_bound(starts_.begin(), starts_.end(), here) - starts_.begin() >
           std::lower_bound(ends_.begin(), ends_.end(), here) - ends_.begin();
  }

private:
  using Block = std::pair<double, double>;

  std::vector<Block> starts_, ends_;
};

} // namespace lundframe
