#pragma once

#include "lundframe/common/valueOutputs.h"
#include "lundframe/core/shapes.h"

namespace lundframe {

/// N-subjettiness (arXiv:1011.2268) for every N up to n_max, and the ratios of successive ones.
class NSubjettiness {
public:
  using Config = SubjettinessRules;
  using Result = JetValues;

  template <class Schema> static void describe(Schema& s) {
    s.input("jets", "The jets, groomed or not.");
    s.property("axes", &Config::axes, oneOf({"kt", "wta_kt"}),
               "The axes are exclusive kt subjets, with E-scheme or winner-take-all recombination.");
    s.property("one_pass", &Config::one_pass, "Whether the axes then move to the nearest minimum of tau.");
    s.property("n_max", &Config::n_max, between(1, mostAxes), "The largest number N of axes.");
    s.property("beta", &Config::beta, between(0.01, 10), "The power of a constituent's distance from its axis.");
    s.property("radius", &Config::radius, between(0.001, 100), "The unit of distance, usually the jets' radius.");

    const int nMax = std::min(s.config().n_max, mostAxes); // it is described before it is validated
    for (int n = 1; n <= nMax; ++n)
      s.output("tau" + toText(n), floats(n - 1),
               "The sum of z (delta / radius)^beta, with N = " + toText(n) + "; 0 for N constituents or fewer.");
    for (int n = 2; n <= nMax; ++n)
      s.output("tau" + toText(n) + toText(n - 1), floats(nMax + n - 2),
               "tau" + toText(n) + " / tau" + toText(n - 1) + "; -1 where the latter is 0.");
    s.treatsJetsAlone();
  }

  explicit NSubjettiness(Config config) : config_(validated<NSubjettiness>(config)) {}

  Result operator()(const Jets& jets) const {
    JetValues values;
    for (const Jet& jet : jets) values.append(subjettiness(jets.constituents(jet), config_));
    return values;
  }

private:
  static constexpr int mostAxes = 20;

  Config config_;
};

} // namespace lundframe
