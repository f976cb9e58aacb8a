#pragma once

#include "lundframe/common/softDropProperties.h"

namespace lundframe {

/// Grooms each jet down to its hardest primary splitting, and drops the softer prongs before it (arXiv:1911.00375).
class DynamicalGrooming {
public:
  struct Config {
    double a = 1;
  };
  using Result = Jets;

  template <class Schema> static void describe(Schema& s) {
    s.input("lund", "The declustered jets. Their whole tree counts, whatever the cuts on emissions.");
    s.property("a", &Config::a, between(0, 10),
               "The hardest splitting has the largest z (1 - z) pt delta^a, with the pt of the pair. 2 chooses by "
               "formation time, 1 by kt, and 0.1 nearly by z.");
    describeGroomedJets(s, "the hardest splitting");
    s.treatsJetsAlone();
  }

  explicit DynamicalGrooming(Config config) : config_(validated<DynamicalGrooming>(config)) {}

  Result operator()(const Declustering& jets) const { return groomDynamically(jets, config_.a); }

private:
  Config config_;
};

} // namespace lundframe
