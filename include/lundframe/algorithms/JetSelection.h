#pragma once

#include "lundframe/common/jetOutputs.h"

namespace lundframe {

/// Keeps the jets within cuts on their axes, which rescaling and cuts on particles leave alone. It drops no entries.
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
    s.property("pt_min", &Config::pt_min, atLeast(0, "GeV"), "Lowest pt kept.");
    s.property("pt_max", &Config::pt_max, above(0, "GeV"), "The pt must be below this.");
    s.property("eta_max", &Config::eta_max, above(0), "The size of the pseudorapidity must be below this.");
    s.property("rapidity_max", &Config::rapidity_max, above(0), "The size of the rapidity must be below this.");
    s.property("jets_max", &Config::jets_max, atLeast(0), "Keeps only the first so many that pass; 0 keeps all.");
    s.property("leading_pt_min", &Config::leading_pt_min, atLeast(0, "GeV"),
               "Keeps none unless the first to pass is this hard.");
    s.property("balance_max", &Config::balance_max, atLeast(1),
               "If finite, keeps none unless two pass, with the first's pt at most this times the second's.");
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
    for (const Jet& jet : jets)
      if (passes(jet.axis)) chosen.push_back(&jet);
    const auto pt = [&](std::size_t rank) { return rank < chosen.size() ? std::sqrt(chosen[rank]->axis.pt2()) : 0; };
    if (pt(0) < config_.leading_pt_min || (config_.balance_max < unlimited && pt(0) > config_.balance_max * pt(1)))
      return {};

    Jets kept;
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
