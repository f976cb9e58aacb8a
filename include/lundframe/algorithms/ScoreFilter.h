#pragma once

#include "lundframe/core/JetValues.h"
#include "lundframe/framework/algorithm.h"

namespace lundframe {

/// Keeps the events in which enough jets reach a score. A jet with no score (-999) never counts.
class ScoreFilter {
public:
  struct Config {
    double score_min = 0;
    int jets_min = 1;
  };

  template <class Schema> static void describe(Schema& s) {
    s.input("score", "A tagger, or any column with a float per jet.");
    s.property("score_min", &Config::score_min, "The score that a jet must reach.");
    s.property("jets_min", &Config::jets_min, atLeast(1), "The number of jets that must reach score_min.");
  }

  explicit ScoreFilter(Config config) : config_(validated<ScoreFilter>(config)) {}

  bool operator()(const Array<float>& scores) const {
    int jets = 0;
    for (const float score : scores) jets += score >= config_.score_min && score != unscored;
    return jets >= config_.jets_min;
  }

private:
  Config config_;
};

LUNDFRAME_PRECOMPILED(CallNode<bool, Array<float>>);

} // namespace lundframe
