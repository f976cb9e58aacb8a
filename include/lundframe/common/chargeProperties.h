#pragma once

#include "lundframe/common/valueOutputs.h"
#include "lundframe/core/shapes.h"

namespace lundframe {

/// The input and the properties of every algorithm that uses the jet charge.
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

  /// Returns whether the input has charges. If it has none, and `require_charges` is set, this throws.
  bool findsCharges(const Lineage& lineage) const {
    if (require_charges) lineage.require(Identification::charges, "the jet charge");
    return lineage.identification >= Identification::charges;
  }

  double chargeOf(const Jets& jets, const Jet& jet) const { return jetCharge(jets.constituents(jet), jet.pt(), kappa); }
};

} // namespace lundframe
