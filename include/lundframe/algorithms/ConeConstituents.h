#pragma once

#include "lundframe/common/jetOutputs.h"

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

  void connect(Lineage& lineage) const { lineage.radius = config_.radius; }

  /// If the event's particles could not be read, each jet is empty, with the status that says why.
  Result operator()(const Jets& event, const Jets& jets) const {
    Jets cones;
    const JetStatus fault = event.firstFault();
    for (const Jet& jet : jets) {
      const Cone cone{jet.axis.eta(), std::atan2(jet.axis.py, jet.axis.px), config_.radius};
      for (const Particle& particle : event.particles)
        if (jet.status == JetStatus::good && cone.holds(particle)) cones.particles.push_back(particle);
      cones.closeJet(jet);
      if (fault != JetStatus::good && jet.status == JetStatus::good) cones.reject(cones.jets.back(), fault);
    }
    return cones;
  }

private:
  Config config_;
};

} // namespace lundframe
