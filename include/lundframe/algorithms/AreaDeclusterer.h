#pragma once

#include "lundframe/common/emissionOutputs.h"
#include "lundframe/common/wholeEvents.h"
#include "lundframe/core/areaSubtraction.h"

namespace lundframe {

/// Lists emissions with the areas of their prongs, and subtracts the background from both prongs at each declustering.
/// A prong with no pt left makes no emission. Whatever follows LundDeclusterer can follow this.
class AreaDeclusterer {
public:
  struct Config : EmissionConfig {
    bool subtract = true;
  };
  using Result = Declustering;

  template <class Schema> static void describe(Schema& s) {
    s.input("jets", "Jets from JetAreas.");
    s.input("background", "The event's BackgroundDensity.");
    s.property("algorithm", &Config::algorithm, oneOf({"cambridge", "kt", "antikt"}),
               "The reclustering of each jet with its ghosts.");
    s.property("subtract", &Config::subtract,
               "Whether to subtract. If not, the emissions and the axes are LundDeclusterer's.");
    EmissionConfig::describe(s);
    s.output("hardArea", &area<&Subjet::harder>, "The harder prong's area in rapidity and azimuth.");
    s.output("softArea", &area<&Subjet::softer>, "The softer prong's area.");
  }

  explicit AreaDeclusterer(Config config) : config_(validated<AreaDeclusterer>(config)) { config.requireRange(); }

  void connect(Lineage& lineage) const {
    if (config_.subtract) requireWeightedAlike(lineage);
    config_.record(lineage);
    lineage.kinematics = Geometry::pp, lineage.has_angular_tree = config_.algorithm == JetAlgorithm::cambridge;
  }

  Result operator()(const Jets& jets, const Background& background) const {
    return declusterWithAreas(jets, config_.subtract ? std::optional(background) : std::nullopt, config_);
  }

private:
  template <int Subjet::* which> static Array<float> area(const Declustering& jets) {
    return tabulate<float>(jets.emissions, [&](const Emission& e) { return jets.areas[jets.prong(e, which)]; });
  }

  Config config_;
};

} // namespace lundframe
