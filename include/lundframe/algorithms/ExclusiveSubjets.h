#pragma once

#include "lundframe/common/jetOutputs.h"
#include "lundframe/core/subjets.h"

namespace lundframe {

/// Splits each jet into exclusive kt subjets, and lists them jet by jet, by falling pt. They are jets to whatever
/// follows.
class ExclusiveSubjets {
public:
  struct Config {
    int n = 2;
    double kt_min = 0;
  };
  using Result = Jets;

  template <class Schema> static void describe(Schema& s) {
    s.input("jets", "The jets to split. An empty one has no subjets.");
    s.property("n", &Config::n, between(1, maxConstituents),
               "The number of subjets. A jet with fewer constituents has one for each.");
    s.property("kt_min", &Config::kt_min, atLeast(0, "GeV"),
               "There are fewer subjets if the next splitting has a lower kt = min(pt, pt') Δ.");
    s.findsJets();
    describeJetOutputs(s);
    s.output("parentIdx", &parents, "The row of its jet in the table of the input.").perJet();
    s.counter("subjets", &Jets::size, "subjets");
  }

  explicit ExclusiveSubjets(Config config) : config_(validated<ExclusiveSubjets>(config)) {}

  void connect(Lineage& lineage) const { lineage.setNewJets(lineage.radius); }

  Result operator()(const Jets& jets) const { return exclusiveSubjets(jets, config_.n, config_.kt_min); }

private:
  static Array<int> parents(const Jets& subjets) { return tabulate<int>(subjets, std::mem_fn(&Jet::parent)); }

  Config config_;
};

} // namespace lundframe
