#pragma once

#include "lundframe/common/wholeEvents.h"
#include "lundframe/core/background.h"

namespace lundframe {

/// Measures the diffuse background of each event, as the median over the cells of a grid or over kt jets.
class BackgroundDensity {
public:
  enum class Patches { grid, kt };
  struct Config : KtPatches, WholeEventConfig {
    Patches method = Patches::grid;
    double rapidity_max = 4;
    double spacing = 0.55;
    double ghost_area = 0.01;
  };
  using Result = Background;

  template <class Schema> static void describe(Schema& s) {
    s.input("particles", "A whole event. Its neutrinos do not count.");
    s.property("method", &Config::method, oneOf({"grid", "kt"}), "Whether the patches are cells or kt jets.");
    s.property("rapidity_max", &Config::rapidity_max, between(0.1, 10),
               "The particles and the patches have |y| below this. The axes of kt jets stay one radius within it.");
    s.property("spacing", &Config::spacing, between(0.05, 3), "For the grid: the side of a cell.");
    s.property("radius", &Config::radius, between(0.05, 2), "For kt jets: the jet radius.");
    s.property("areas", &Config::areas, oneOf({"active", "passive"}),
               "For kt jets: whether the ghosts are clustered with the event, or each joins its nearest particle.");
    s.property("ghost_area", &Config::ghost_area, between(0.001, 0.1), "For kt jets: the area of each ghost.");
    s.property("hardest_left_out", &Config::hardest_left_out, atLeast(0),
               "For kt jets: how many of the hardest are not counted.");
    WholeEventConfig::describe(s);
    s.output("rho", &asFloat<&Background::rho>, "The median ρ of pt / area, in GeV.");
    s.output("rhoM", &asFloat<&Background::rho_m>, "The median ρ_m of Σ (√(pt² + m²) - pt) / area, in GeV.");
    countCoverage(s, [](const Background& background) { return background.coverage; });
  }

  explicit BackgroundDensity(Config config) : config_(validated<BackgroundDensity>(config)) {
    if (config.method == Patches::grid) return;
    requireBelow("radius", config.radius, "rapidity_max", config.rapidity_max);
    ghosts_ = std::make_shared<GhostField>(config.rapidity_max, config.ghost_area);
  }

  void connect(const Lineage& lineage) const { config_.requireWholeEvents(lineage); }

  Result operator()(const Jets& event) const {
    return ghosts_ ? ktBackground(event, *ghosts_, config_)
                   : gridBackground(event, {config_.rapidity_max, config_.spacing});
  }

  void reviewFile(const Counts& counts) const { reviewCoverage(counts); }

private:
  template <double Background::* density> static float asFloat(const Background& background) {
    return static_cast<float>(background.*density);
  }

  Config config_;
  std::shared_ptr<const GhostField> ghosts_;
};

} // namespace lundframe
