#pragma once

#include "lundframe/common/jetOutputs.h"
#include "lundframe/core/particleCuts.h"

namespace lundframe {

/// Gives each jet the particles near its axis, in place of its own constituents.
class ConeConstituents {
public:
  struct Config {
    double radius = 0.4;
  };
  using Result = Jets;

  template <class Schema> static void describe(Schema& s) {
    s.input("particles", "The particles to choose from: usually a whole event's tracks.");
    s.input("jets", "The jets, which keep their axes.");
    s.property("radius", &Config::radius, above(0), "Keep particles with ΔR = √(Δη² + Δφ²) below this.");
    s.keepsJetsOf("jets");
    describeJetOutputs(s);
  }

  explicit ConeConstituents(Config config) : config_(validated<ConeConstituents>(config)) {}

  void connect(Lineage& lineage) const {
    lineage.setNewJets(config_.radius);
    for (const Lineage& jets : lineage.other_inputs) lineage.is_calibrated = jets.is_calibrated; // the axes are theirs
  }

  Result operator()(const Jets& event, const Jets& jets) const { return particlesInCones(event, jets, config_.radius); }

private:
  Config config_;
};

} // namespace lundframe
