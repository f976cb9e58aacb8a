#pragma once

#include <lundframe/lundframe.h>

/// Keeps the splittings above a transverse momentum.
class HardSplittings {
public:
  struct Config {
    double kt_min = 1.0;
  };
  struct Result {
    ROOT::RVecI jetIdx;
    ROOT::RVecF kt;
  };

  template <class Schema> static void describe(Schema& s) {
    s.input("lund", "The declustered jets.");
    s.property("kt_min", &Config::kt_min, lundframe::atLeast(0, "GeV"), "Softest splitting kept.");
    s.output("jetIdx", &Result::jetIdx, "The row of its jet.");
    s.output("kt", &Result::kt, "kt of each splitting kept, in GeV.");
  }

  explicit HardSplittings(Config config) : config_(config) {}

  Result operator()(const lundframe::Declustering& jets) const {
    Result result;
    for (const lundframe::Emission& emission : jets.emissions) {
      if (emission.kt < config_.kt_min) continue;
      result.jetIdx.push_back(emission.jet);
      result.kt.push_back(static_cast<float>(emission.kt));
    }
    return result;
  }

private:
  Config config_;
};
