#pragma once

#include "lundframe/common/valueOutputs.h"
#include "lundframe/core/splittings.h"

namespace lundframe {

/// Counts the emissions above each of several kt, on the primary plane and in the full tree.
class LundMultiplicity {
public:
  struct Config {
    std::vector<double> kt_min{1, 5};
  };
  using Result = JetValues;

  template <class Schema> static void describe(Schema& s) {
    s.input("lund", "The declustered jets. Their whole tree counts, whatever the cuts on emissions.");
    s.property("kt_min", &Config::kt_min, atLeast(0, "GeV"), "The cuts on kt. Each gives two branches.");
    int column = 0;
    for (const double kt : s.config().kt_min)
      s.output("primary_kt" + inName(kt), ints(column++),
               "The number of primary emissions with kt ≥ " + toText(kt) + " GeV.");
    for (const double kt : s.config().kt_min)
      s.output("full_kt" + inName(kt), ints(column++),
               "The number of emissions with kt ≥ " + toText(kt) +
                   " GeV in the full tree, where a softer one takes its own plane with it.");
    s.treatsJetsAlone();
  }

  explicit LundMultiplicity(const Config& config) : config_(validated<LundMultiplicity>(config)) {
    requireDistinct("kt_min", config.kt_min);
  }

  Result operator()(const Declustering& jets) const {
    JetValues values;
    for (const DeclusteredJet& jet : jets) values.append(lundMultiplicities(jets.tree(jet), config_.kt_min));
    return values;
  }

private:
  Config config_;
};

} // namespace lundframe
