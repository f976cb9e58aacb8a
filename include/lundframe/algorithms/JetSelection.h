#pragma once

#include "lundframe/algorithms/jetOutputs.h"

namespace lundframe {

/// Keeps the jets within cuts on their summed constituents. It drops no entries.
class JetSelection {
public:
  struct Config {
    double pt_min = 0, pt_max = unlimited;
    double eta_max = unlimited, rapidity_max = unlimited;
    int jets_max = 0;
  };
  using Result = Jets;

  template <class Schema> static void describe(Schema& s) {
    s.input("jets", "The jets to choose from.");
    s.property("pt_min", &Config::pt_min, atLeast(0, "GeV"), "Lowest pt kept.");
    s.property("pt_max", &Config::pt_max, above(0, "GeV"), "The pt must be below this.");
    s.property("eta_max", &Config::eta_max, above(0), "The size of the pseudorapidity must be below this.");
    s.property("rapidity_max", &Config::rapidity_max, above(0), "The size of the rapidity must be below this.");
    s.property("jets_max", &Config::jets_max, atLeast(0), "Keeps only the first so many that pass; 0 keeps all.");
    s.leavesTaggersAlone();
    describeJetOutputs(s);
    s.output(
        "index", [](const Jets& jets) { return tabulate<int>(jets, [](const Jet& jet) { return jet.index; }); },
        "The jet's position in the input.");
    s.counter("jets", &Jets::size, "jets kept");
  }

  explicit JetSelection(Config config) : config_(validated<JetSelection>(config)) {
    if (config.pt_min >= config.pt_max)
      throw ConfigurationError("pt_min is " + toText(config.pt_min) + ", but must be below pt_max, " +
                               toText(config.pt_max));
  }

  Result operator()(const Jets& jets) const {
    Jets kept;
    for (const Jet& jet : jets) {
      if (!passes(jet) || (config_.jets_max > 0 && kept.size() == config_.jets_max)) continue;
      const auto particles = jets.constituents(jet);
      kept.particles.insert(kept.particles.end(), particles.begin(), particles.end());
      kept.closeJet(jet);
    }
    return kept;
  }

private:
  bool passes(const Jet& jet) const {
    const double rapidity = jet.size > 0 ? kinematicsOf(jet.momentum).rapidity : 0;
    return jet.pt() >= config_.pt_min && jet.pt() < config_.pt_max && std::abs(jet.momentum.eta()) < config_.eta_max &&
           std::abs(rapidity) < config_.rapidity_max;
  }

  Config config_;
};

} // namespace lundframe
