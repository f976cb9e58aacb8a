#pragma once

#include "lundframe/common/areaOutput.h"

namespace lundframe {

/// Measures each jet's active area (arXiv:0802.1188), by clustering its event again with ghosts. The jets keep their
/// ghosts, for the algorithms that subtract a background from them.
class JetAreas {
public:
  enum class Algorithm { cambridge, kt, antikt, as_found };
  struct Config {
    Algorithm algorithm = Algorithm::as_found;
    double radius = 0;
    double ghost_area = 0.01, rapidity_max = 6;
  };
  using Result = Jets;

  template <class Schema> static void describe(Schema& s) {
    s.input("jets", "The jets, with all the constituents that they were found with.");
    s.input("particles", "The event in which they were found.");
    s.property("algorithm", &Config::algorithm, oneOf({"cambridge", "kt", "antikt", "as_found"}),
               "The algorithm that found the jets. as_found is that of their JetFinder, and anti-kt for stored jets.");
    s.property("radius", &Config::radius, between(0, 100), "Their radius; 0 takes it from their JetFinder or reader.");
    s.property("ghost_area", &Config::ghost_area, between(0.001, 0.1), "The area of each ghost.");
    s.property("rapidity_max", &Config::rapidity_max, between(0.1, 10),
               "The ghosts have |y| below this. Set it to the edge of the detector if jets reach that.");
    s.keepsJetsOf("jets");
    s.leavesTaggersAlone();
    describeJetOutputs(s);
    describeArea(s);
    s.counter("jets", &filled, "jets with constituents");
    s.counter("unmatched", &unmatched, "jets that clustering the event does not give again");
  }

  explicit JetAreas(Config config)
      : config_(validated<JetAreas>(config)),
        ghosts_(std::make_shared<GhostField>(config.rapidity_max, config.ghost_area)) {}

  void connect(Lineage& lineage) {
    if (config_.radius > 0) lineage.radius = config_.radius;
    if (lineage.radius == 0) throw ConfigurationError("nothing states the radius of its jets: set radius");
    definition_ = definitionOf(config_.algorithm, lineage.algorithm, lineage.radius);
  }

  Result operator()(const Jets& jets, const Jets& event) const { return withAreas(jets, event, definition_, ghosts_); }

  void reviewFile(const Counts& counts) const {
    constexpr double fewestJets = 3;
    refuseIfMost(counts.at("unmatched"), counts.at("jets"), fewestJets,
                 "are not among those of its second input: check algorithm and radius, and give it the jets before any "
                 "grooming or cuts on particles, with the particles they were found in");
  }

private:
  static JetDefinition definitionOf(Algorithm chosen, std::optional<JetAlgorithm> found, double radius) {
    return {chosen == Algorithm::as_found ? found.value_or(JetAlgorithm::antikt) : static_cast<JetAlgorithm>(chosen),
            radius};
  }

  static int filled(const Jets& jets) {
    return static_cast<int>(std::count_if(jets.begin(), jets.end(), [](const Jet& jet) { return jet.size > 0; }));
  }
  static int unmatched(const Jets& jets) { return ghostsOf(jets).unmatched; }

  Config config_;
  JetDefinition definition_ = definitionOf(config_.algorithm, {}, config_.radius);
  std::shared_ptr<const GhostField> ghosts_;
};

} // namespace lundframe
