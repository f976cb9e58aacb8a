#pragma once

#include "lundframe/common/valueOutputs.h"
#include "lundframe/core/shapes.h"

namespace lundframe {

/// The generalised angularities (arXiv:1408.3122): a branch for each kappa with each beta, all about one axis.
class Angularities {
public:
  using Config = AngularityRules;
  using Result = JetValues;

  template <class Schema> static void describe(Schema& s) {
    s.input("jets", "The jets, groomed or not.");
    s.property("axis", &Config::axis, oneOf({"e_scheme", "winner_take_all", "wta_antikt"}),
               "The axis from which distances are measured: the sum of the constituents, the winner-take-all axis of "
               "Cambridge/Aachen, or that of anti-kt, as in CMS's measurement.");
    s.property("kappa", &Config::kappa, between(0, 10), "The powers of z, a constituent's share of the scalar pt.");
    s.property("beta", &Config::beta, between(0, 10), "The powers of a constituent's distance from the axis.");
    s.property("radius", &Config::radius, between(0.001, 100), "The unit of distance, usually the jets' radius.");

    s.output("multiplicity", ints(0), "The number of constituents: kappa 0 with beta 0.");
    s.output("ptd", floats(1), "The dispersion pTD = sqrt(sum of z^2).");
    int column = 2;
    for (const double kappa : s.config().kappa)
      for (const double beta : s.config().beta)
        s.output("kappa" + inName(kappa) + "_beta" + inName(beta), floats(column++),
                 "The sum of z^" + toText(kappa) + " (delta / radius)^" + toText(beta) + ".");
    s.treatsJetsAlone();
  }

  explicit Angularities(const Config& config) : config_(validated<Angularities>(config)) {
    requireDistinct("kappa", config.kappa);
    requireDistinct("beta", config.beta);
  }

  Result operator()(const Jets& jets) const {
    JetValues values;
    for (const Jet& jet : jets) values.append(angularities(jets.constituents(jet), jet.momentum, config_));
    return values;
  }

private:
  Config config_;
};

} // namespace lundframe
