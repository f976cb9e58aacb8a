#pragma once

#include "lundframe/common/valueOutputs.h"
#include "lundframe/core/shapes.h"

namespace lundframe {

/// What the algorithms that use the jet charge have in common.
struct ChargeConfig {
  double kappa = 0.3;
  bool require_charges = true;

  template <class Schema> static void describe(Schema& s) {
    s.input("jets", "The jets, with their neutral particles too.");
    s.property("kappa", &ChargeConfig::kappa, between(0, 10),
               "The jet charge is the sum of q (pt / the jet's pt)^kappa.");
    s.property("require_charges", &ChargeConfig::require_charges,
               "Whether to refuse an input that has no charges. Otherwise all of its jets get -999.");
  }

  /// Whether the input has charges. Throws a ConfigurationError if it must, and has none.
  bool findsCharges(const Lineage& lineage) const {
    if (require_charges) lineage.require(Identification::charges, "the jet charge");
    return lineage.identification >= Identification::charges;
  }

  double chargeOf(const Jets& jets, const Jet& jet) const { return jetCharge(jets.constituents(jet), jet.pt(), kappa); }
};

} // namespace lundframe
