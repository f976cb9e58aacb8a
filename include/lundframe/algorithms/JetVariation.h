#pragma once

#include "lundframe/core/vary.h"
#include "lundframe/framework/algorithm.h"

namespace lundframe {

/// A systematic variation of jets: everything downstream of them is computed once more, with the jets changed.
class JetVariation {
public:
  using Config = DetectorShift;
  static constexpr bool varies = true;

  template <class Schema> static void describe(Schema& s) {
    s.input("jets", "The jets to vary.");
    s.input("seed", "A number that identifies the event; in a job, the column Input_seed.");
    const Constraint factor = between(0.01, 100);
    s.property("tracking_efficiency", &Config::tracking_efficiency, between(0, 1),
               "The probability that a charged particle is kept.");
    s.property("charged_scale", &Config::charged_scale, factor, "A factor on charged particles' momenta.");
    s.property("photon_scale", &Config::photon_scale, factor, "A factor on photons' momenta.");
    s.property("neutral_hadron_scale", &Config::neutral_hadron_scale, factor, "A factor on neutral hadrons' momenta.");
    s.property("particle_scale", &Config::particle_scale, factor, "A factor on all particles' momenta.");
    s.property("angular_smearing", &Config::angular_smearing, between(0, 1),
               "The width of a Gaussian step in each particle's rapidity and azimuth.");
    s.property("jet_scale", &Config::jet_scale, factor,
               "A factor on the jet's axis, which cuts and bins use. It leaves the constituents alone.");
    s.drawsRandomNumbers(s.config().tracking_efficiency < 1 || s.config().angular_smearing > 0);
  }

  explicit JetVariation(Config config) : config_(validated<JetVariation>(config)) {}

  void connect(const Lineage& lineage) const {
    if (config_.tracking_efficiency != 1 || config_.charged_scale != 1) lineage.require(Identification::charges, "it");
    if (config_.photon_scale != 1 || config_.neutral_hadron_scale != 1)
      lineage.require(Identification::kinds, "it", "use particle_scale");
  }

  Jets operator()(const Jets& jets, double seed) const { return vary(jets, config_, seed); }

private:
  Config config_;
};

LUNDFRAME_PRECOMPILED(Describer<JetVariation, Binding>);
LUNDFRAME_PRECOMPILED(VaryNode<Jets, Jets, double>);

} // namespace lundframe
