#pragma once

#include "lundframe/common/multiplicityProperties.h"

namespace lundframe {

/// Scores quark against gluon jets by their number of constituents (arXiv:2407.04897, Eq. 6.86).
class HadronMultiplicityTagger {
public:
  using Config = HadronMultiplicityModel;
  using Result = JetValues;

  template <class Schema> static void describe(Schema& s) {
    s.input("jets", "The jets. To count only tracks, select them first.");
    describeHadronMultiplicity(s);
    s.treatsJetsAlone();
  }

  explicit HadronMultiplicityTagger(Config config) : config_(validated<HadronMultiplicityTagger>(config)) {
    requireBelow("quark_mean", config.quark_mean, "gluon_mean", config.gluon_mean);
  }

  Result operator()(const Jets& jets) const {
    JetValues values;
    for (const Jet& jet : jets) values.append({jet.size > 0 ? config_.score(jet.size) : unscored});
    return values;
  }

private:
  Config config_;
};

} // namespace lundframe
