#pragma once

#include "lundframe/common/chargeProperties.h"
#include "lundframe/core/analyticScores.h"

namespace lundframe {

/// Scores up against down quark jets by their charge and their number of constituents (arXiv:2407.04897, Eq. 7.34).
class UpDownTagger {
public:
  struct Config : ChargeConfig {
    double z_variance = 0;
  };
  using Result = JetValues;

  template <class Schema> static void describe(Schema& s) {
    ChargeConfig::describe(s);
    s.property("z_variance", &Config::z_variance, between(0, 100),
               "The ratio variance / mean^2 of the constituents' pt. With 0, only the leading terms count.");
    s.output("score", floats(0), "ln(p_up / p_down); -999 for an empty jet.");
    s.treatsJetsAlone();
  }

  explicit UpDownTagger(Config config) : config_(validated<UpDownTagger>(config)) {}

  void connect(const Lineage& lineage) { hasCharges_ = config_.findsCharges(lineage); }

  Result operator()(const Jets& jets) const {
    JetValues values;
    for (const Jet& jet : jets)
      values.append({hasCharges_ && jet.size > 0 ? model_.score(config_.chargeOf(jets, jet), jet.size) : unscored});
    return values;
  }

private:
  Config config_;
  ChargeModel model_{2.0 / 3, -1.0 / 3, config_.kappa, config_.z_variance};
  bool hasCharges_ = true;
};

} // namespace lundframe
