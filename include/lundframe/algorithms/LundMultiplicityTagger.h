#pragma once

#include "lundframe/common/valueOutputs.h"
#include "lundframe/core/JetRadii.h"
#include "lundframe/core/analyticScores.h"

namespace lundframe {

/// Scores quark against gluon jets by their number of primary emissions (arXiv:2407.04897, Eqs. 6.17 and 6.33).
class LundMultiplicityTagger {
public:
  using Config = LundMultiplicityModel;
  using Result = JetValues;

  template <class Schema> static void describe(Schema& s) {
    s.input("lund", "The declustered jets. Their whole tree counts, whatever the cuts on emissions.");
    s.property("kt_min", &Config::kt_min, above(0, "GeV"), "The lowest kt of an emission that is counted.");
    s.property("radius", &Config::radius, between(0.001, 100),
               "The largest Δ of an emission that is counted. If the jets' radius is known to be below 0.75 times "
               "this, the expected "
               "numbers are for their radius.");
    s.property("alpha_s", &Config::alpha_s, between(0.01, 1), "The coupling at the Z mass, which runs at one loop.");
    s.output("score", floats(0), "ln(p_quark / p_gluon); -999 for an empty jet.");
    s.output("multiplicity", ints(1), "The number of emissions.");
    s.treatsJetsAlone();
  }

  explicit LundMultiplicityTagger(Config config) : config_(validated<LundMultiplicityTagger>(config)) {
    requireBelow("the coupling's pole", config.landauPole(), "kt_min", config.kt_min);
  }

  void connect(const Lineage& lineage) {
    lineage.requireProtonKinematics("its score");
    if (lineage.radius > 0 && lineage.radius < JetRadii::around(config_.radius).min) expected_.radius = lineage.radius;
  }

  Result operator()(const Declustering& jets) const {
    JetValues values;
    for (const DeclusteredJet& jet : jets) {
      const int emissions = config_.count(jets.tree(jet));
      values.append({jet.subjets > 0 ? expected_.score(emissions, jet.pt) : unscored, static_cast<double>(emissions)});
    }
    return values;
  }

private:
  Config config_, expected_ = config_;
};

} // namespace lundframe
