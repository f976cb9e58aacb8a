#pragma once

#include "lundframe/common/chargeProperties.h"

namespace lundframe {

/// The jet charge, weighted with a power of pt (arXiv:2407.04897, Eq. 7.2).
class Charge {
public:
  struct Config : ChargeConfig {
    Config() : ChargeConfig{0.5} {}
  };
  using Result = JetValues;

  template <class Schema> static void describe(Schema& s) {
    ChargeConfig::describe(s);
    s.output("value", floats(0), "The jet charge; 0 for an empty jet.");
    s.treatsJetsAlone();
  }

  explicit Charge(Config config) : config_(validated<Charge>(config)) {}

  void connect(const Lineage& lineage) { hasCharges_ = config_.findsCharges(lineage); }

  Result operator()(const Jets& jets) const {
    JetValues values;
    for (const Jet& jet : jets) values.append({hasCharges_ ? config_.chargeOf(jets, jet) : unscored});
    return values;
  }

private:
  Config config_;
  bool hasCharges_ = true;
};

} // namespace lundframe
