#pragma once

#include "lundframe/common/jetOutputs.h"
#include "lundframe/common/wholeEvents.h"
#include "lundframe/core/background.h"

namespace lundframe {

/// Removes an event's softest particles, up to the pt that leaves half the cells of a grid empty (arXiv:1407.0408).
class SoftKiller {
public:
  struct Config : WholeEventConfig {
    double spacing = 0.4, rapidity_max = 4;
    bool neutral_only = false;
  };
  using Result = Jets;

  template <class Schema> static void describe(Schema& s) {
    s.input("particles", "A whole event. Its neutrinos are left alone.");
    s.property("spacing", &Config::spacing, between(0.05, 3), "The side of a cell. A larger one gives a higher cut.");
    s.property("rapidity_max", &Config::rapidity_max, between(0.1, 10),
               "The grid covers |y| below this. The cut also applies beyond it.");
    s.property("neutral_only", &Config::neutral_only, "Whether charged particles are neither counted nor removed.");
    WholeEventConfig::describe(s);
    s.keepsJetsOf("particles");
    describeJetOutputs(s);
    s.output("ptCut", &cut, "The event's cut, in GeV: the median over the cells of the highest pt in each.").perJet();
    countCoverage(s, [](const Jets& event) { return event.background.coverage; });
  }

  explicit SoftKiller(Config config) : config_(validated<SoftKiller>(config)) {}

  void connect(const Lineage& lineage) const {
    config_.requireWholeEvents(lineage);
    if (config_.neutral_only) lineage.require(Identification::charges, "neutral_only");
  }

  Result operator()(const Jets& event) const {
    return softKill(event, {config_.rapidity_max, config_.spacing}, config_.neutral_only);
  }

  void reviewFile(const Counts& counts) const { reviewCoverage(counts); }

private:
  static Array<float> cut(const Jets& event) {
    return Array<float>(event.size(), static_cast<float>(event.background.pt_cut));
  }

  Config config_;
};

} // namespace lundframe
