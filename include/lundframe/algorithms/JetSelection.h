#pragma once

#include "lundframe/common/jetOutputs.h"

namespace lundframe {

/// Keeps the jets whose axes pass cuts. The pt that it cuts on is the branch axisPt. It drops no events.
class JetSelection {
public:
  struct Config {
    double pt_min = 0, pt_max = unlimited;
    double eta_max = unlimited, rapidity_max = unlimited;
    int jets_max = 0;
    double leading_pt_min = 0, balance_max = unlimited;
  };
  using Result = Jets;

  template <class Schema> static void describe(Schema& s) {
    s.input("jets", "The jets to choose from.");
    s.property("pt_min", &Config::pt_min, atLeast(0, "GeV"), "Keep jets with at least this pt.").limitsJetPt();
    s.property("pt_max", &Config::pt_max, above(0, "GeV"), "Keep jets with pt below this.");
    s.property("eta_max", &Config::eta_max, above(0), "Keep jets with |η| below this.");
    s.property("rapidity_max", &Config::rapidity_max, above(0), "Keep jets with |y| below this.");
    s.property("jets_max", &Config::jets_max, atLeast(0),
               "Keep at most this many jets per event, the first in the input's order; 0 keeps all.");
    s.property("leading_pt_min", &Config::leading_pt_min, atLeast(0, "GeV"),
               "Keep no jet of an event unless the hardest jet that passes has at least this pt.");
    s.property("balance_max", &Config::balance_max, atLeast(1),
               "If this is finite, keep no jet of an event unless two pass, and the two hardest have pt₁ / pt₂ at "
               "most this.");
    s.leavesTaggersAlone();
    describeJetOutputs(s);
    s.output(
         "index", [](const Jets& jets) { return Array<int>(jets.inputIndices()); }, "The jet's position in the input.")
        .perJet();
    s.counter("jets", &Jets::size, "jets kept");
  }

  explicit JetSelection(Config config) : config_(validated<JetSelection>(config)) {
    requireBelow("pt_min", config.pt_min, "pt_max", config.pt_max);
  }

  Result operator()(const Jets& jets) const {
    std::vector<const Jet*> chosen;
    double leading = 0, subleading = 0; // a correction, a subtraction or a variation may have changed the order in pt
    for (const Jet& jet : jets) {
      if (!passes(jet.axis)) continue;
      chosen.push_back(&jet);
      subleading = std::max(subleading, std::min(leading, jet.axisPt()));
      leading = std::max(leading, jet.axisPt());
    }
    const bool isBalanced = config_.balance_max == unlimited || leading <= config_.balance_max * subleading;
    if (leading < config_.leading_pt_min || !isBalanced) chosen.clear();

    Jets kept;
    kept.background = jets.background;
    for (const Jet* jet : chosen) {
      const auto particles = jets.constituents(*jet);
      kept.particles.insert(kept.particles.end(), particles.begin(), particles.end());
      kept.closeJet(*jet);
      if (kept.size() == config_.jets_max) break;
    }
    return kept;
  }

private:
  bool passes(const Momentum& axis) const {
    const double pt = std::sqrt(axis.pt2()), rapidity = pt > 0 ? kinematicsOf(axis).rapidity : 0;
    return pt >= config_.pt_min && pt < config_.pt_max && std::abs(axis.eta()) < config_.eta_max &&
           std::abs(rapidity) < config_.rapidity_max;
  }

  Config config_;
};

} // namespace lundframe
