#pragma once

#include "lundframe/common/jetOutputs.h"
#include "lundframe/core/particleCuts.h"

namespace lundframe {

/// Keeps the constituents within cuts. Every jet keeps its row.
class ParticleSelection {
public:
  using Config = ParticleCuts;
  using Result = Jets;

  template <class Schema> static void describe(Schema& s) {
    s.input("jets", "The jets whose constituents to choose from.");
    s.property("pt_min", &Config::pt_min, atLeast(0, "GeV"), "Keep constituents with at least this pt.");
    s.property("eta_max", &Config::eta_max, above(0), "Keep constituents with |η| below this.");
    s.property("charged_only", &Config::charged_only, "Whether to drop neutral particles.");
    s.property("kinds", &Config::kinds,
               oneOf({"unknown", "charged_hadron", "electron", "muon", "photon", "neutral_hadron", "neutrino"}),
               "Keep constituents of these kinds. An empty list keeps all.");
    s.keepsJetsOf("jets");
    describeJetOutputs(s);
    s.treatsJetsAlone();
  }

  explicit ParticleSelection(Config config) : config_(validated<ParticleSelection>(config)) {}

  void connect(const Lineage& lineage) const {
    if (config_.charged_only) lineage.require(Identification::charges, "charged_only");
    if (!config_.kinds.empty()) lineage.require(Identification::kinds, "kinds", "use charged_only");
  }

  Result operator()(const Jets& jets) const { return selectParticles(jets, config_); }

private:
  Config config_;
};

} // namespace lundframe
