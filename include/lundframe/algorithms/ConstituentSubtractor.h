#pragma once

#include "lundframe/common/jetOutputs.h"
#include "lundframe/common/wholeEvents.h"
#include "lundframe/core/constituentSubtraction.h"

namespace lundframe {

/// Takes the background's pt from the particles near each of many ghosts (arXiv:1403.3108, arXiv:1905.03470), in a
/// whole event or in jets. Cuts, bins and models then see the subtracted pt.
class ConstituentSubtractor {
public:
  using Config = ConstituentSubtraction;
  using Result = Jets;

  template <class Schema> static void describe(Schema& s) {
    s.input("jets", "Jets from JetAreas, or a whole event, which loses its particles at an |η| beyond the background's "
                    "rapidity_max.");
    s.input("background", "The event's BackgroundDensity.");
    s.property("distances", &Config::distances, above(0),
               "The largest Δ between a particle and a ghost. With several, there is a pass for each, and what the "
               "ghosts have left is spread evenly between passes.");
    s.property("alpha", &Config::alpha, between(-10, 10), "Pairs are taken by rising pt^α Δ², as in FastJet contrib.");
    s.property("ghost_area", &Config::ghost_area, between(0.001, 0.1), "For a whole event: the area of each ghost.");
    s.property("ghost_removal", &Config::ghost_removal,
               "Whether a ghost that has pt left takes no part in later passes.");
    s.property("masses", &Config::masses, oneOf({"zero", "kept", "scaled", "subtracted"}),
               "Whether a particle's mass is set to 0, is kept, is scaled with its pt, or is subtracted with ρ_m.");
    s.property("neutral_only", &Config::neutral_only, "Whether charged particles are left alone.");
    s.keepsJetsOf("jets");
    describeJetOutputs(s);
    countCoverage(s, [](const Jets& jets) { return jets.background.coverage; });
  }

  explicit ConstituentSubtractor(const Config& config) : config_(validated<ConstituentSubtractor>(config)) {
    if (config.distances.empty()) throw ConfigurationError("distances is empty, but must hold one for each pass");
  }

  void connect(const Lineage& lineage) {
    if (config_.neutral_only) lineage.require(Identification::charges, "neutral_only");
    requireWeightedAlike(lineage);
    needsAreas_ = lineage.radius > 0;
  }

  Result operator()(const Jets& jets, const Background& background) const {
    if (needsAreas_ || jets.size() > 1) ghostsOf(jets); // which throws if they have no areas
    return subtractConstituents(jets, background, config_);
  }

  void reviewFile(const Counts& counts) const { reviewCoverage(counts, ", or jets from JetAreas"); }

private:
  Config config_;
  bool needsAreas_ = false;
};

} // namespace lundframe
