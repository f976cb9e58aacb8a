#pragma once

#include "lundframe/common/chargeProperties.h"
#include "lundframe/common/multiplicityProperties.h"

namespace lundframe {

/// Scores quark against gluon jets by their charge and their number of constituents (arXiv:2407.04897, Eq. 7.81).
class ChargeMultiplicityTagger {
public:
  struct Config : ChargeConfig, HadronMultiplicityModel {
    double quark_charge = 1.0 / 3;
  };
  using Result = JetValues;

  template <class Schema> static void describe(Schema& s) {
    ChargeConfig::describe(s);
    s.property("quark_charge", &Config::quark_charge, between(-1, 1),
               "The mean charge of the quarks; by default that of two up quarks for each down quark.");
    describeHadronMultiplicity(s);
    s.treatsJetsAlone();
  }

  explicit ChargeMultiplicityTagger(Config config) : config_(validated<ChargeMultiplicityTagger>(config)) {
    requireBelow("quark_mean", config.quark_mean, "gluon_mean", config.gluon_mean);
  }

  void connect(const Lineage& lineage) { hasCharges_ = config_.findsCharges(lineage); }

  Result operator()(const Jets& jets) const {
    JetValues values;
    for (const Jet& jet : jets) values.append({hasCharges_ && jet.size > 0 ? score(jets, jet) : unscored});
    return values;
  }

private:
  double score(const Jets& jets, const Jet& jet) const {
    return config_.score(jet.size) + model_.score(config_.chargeOf(jets, jet), jet.size);
  }

  Config config_;
  ChargeModel model_{config_.quark_charge, 0, config_.kappa};
  bool hasCharges_ = true;
};

} // namespace lundframe
