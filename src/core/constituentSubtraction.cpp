#include "lundframe/core/constituentSubtraction.h"

#include "GhostExchange.h"
#include "lundframe/core/JetRadii.h"

#include <numeric>

namespace lundframe {
namespace {

/// The pt and the √(pt² + m²) − pt that each ghost has yet to subtract, by its cell.
struct GhostLoads {
  std::vector<int> cells; ///< The ghosts that take part.
  std::vector<double> pt, mass_excess;

  /// Spreads what is left evenly over the ghosts. With `removal`, those that still have pt are removed first.
  void spread(bool removal) {
    const auto total = [](const std::vector<double>& loads) {
      return std::accumulate(loads.begin(), loads.end(), 0.0);
    };
    const double ptLeft = total(pt), excessLeft = total(mass_excess);
    const auto isUnused = [&](int cell) { return removal && pt[cell] > 1e-10; };
    cells.erase(std::remove_if(cells.begin(), cells.end(), isUnused), cells.end());
    const double ghosts = std::max<double>(cells.size(), 1);
    load(pt.size(), ptLeft / ghosts, excessLeft / ghosts);
  }

  void load(std::size_t gridSize, double eachPt, double eachExcess) {
    pt.assign(gridSize, 0), mass_excess.assign(gridSize, 0);
    for (const int cell : cells) pt[cell] = eachPt, mass_excess[cell] = eachExcess;
  }
};

/// Gives a particle a lower pt. `excess` is what is left of √(pt² + m²) − pt, where that is subtracted too.
void lowerPt(Particle& particle, double pt, double excess, SubtractedMass masses) {
  if (masses == SubtractedMass::scaled) return particle.scale(pt / particle.pt);
  const double mass2 = std::max(particle.mass2(), 0.0);
  const double mt = masses == SubtractedMass::kept ? std::sqrt(pt * pt + mass2) : pt + excess;
  static_cast<Kinematics&>(particle) = kinematicsAt(pt, particle.rapidity, particle.phi, mt);
}

/// Makes one pass of the subtraction, and drops the particles that have no pt left.
void subtractOnce(Buffer<Particle>& particles, GhostLoads& ghosts, const GhostExchange& exchange,
                  const ConstituentSubtraction& rules) {
  const std::size_t size = particles.size();
  std::vector<double> weights(size), pt(size), excess(size);
  for (std::size_t i = 0; i < size; ++i) {
    if (!takesPart(particles[i], rules.neutral_only)) continue;
    pt[i] = particles[i].pt;
    weights[i] = rules.alpha == 1 ? pt[i] : std::pow(pt[i], rules.alpha);
    if (rules.masses == SubtractedMass::subtracted) excess[i] = massExcess(particles[i]);
  }
  exchange.run(particles, weights, pt, ghosts.pt);
  if (rules.masses == SubtractedMass::subtracted) exchange.run(particles, weights, excess, ghosts.mass_excess);

  std::size_t kept = 0;
  for (std::size_t i = 0; i < size; ++i) {
    if (pt[i] > 0) lowerPt(particles[i], pt[i], excess[i], rules.masses);
    if (pt[i] > 0 || !takesPart(particles[i], rules.neutral_only)) particles[kept++] = particles[i];
  }
  particles.resize(kept);
}

/// No particle is further than this from a ghost of its jet, so no search need go further.
double diameterOf(const Jets& jets, const JetGhosts& ghosts) {
  double squared = 0;
  for (const Jet& jet : jets) {
    if (jet.size == 0) continue;
    const Kinematics centre = kinematicsOf(jet.momentum);
    for (const Particle& particle : jets.constituents(jet))
      squared = std::max(squared, squaredDistance(centre, particle));
    for (const int cell : ghosts.cells[jet.index])
      squared = std::max(squared, squaredDistance(centre, ghosts.field->ghosts()[cell]));
  }
  return 2 * std::sqrt(squared);
}

} // namespace

Jets subtractConstituents(const Jets& jets, const Background& background, const ConstituentSubtraction& rules) {
  const JetGhosts* const own = jets.background.ghosts.get();
  const Grid grid = own ? own->field->grid : Grid(background.rapidity_max, std::sqrt(rules.ghost_area));
  std::vector<GhostExchange::Place> places(grid.size());
  for (int cell = 0; cell < grid.size(); ++cell)
    if (own) places[cell] = {own->field->ghosts()[cell].rapidity, own->field->ghosts()[cell].phi};
    else places[cell] = {grid.rapidityIn(cell, 0.5), grid.phiIn(cell, 0.5)};
  std::vector<GhostExchange> passes;
  const double diameter = own ? diameterOf(jets, *own) : HUGE_VAL;
  for (const double distance : rules.distances) passes.emplace_back(grid, places, !own, std::min(distance, diameter));
  const double sinhEtaMax = own ? HUGE_VAL : std::sinh(grid.rapidity_max);

  Jets result;
  if (!own) result.background.coverage = coverageOf(jets, grid.rapidity_max);
  for (Jet jet : jets) {
    GhostLoads ghosts;
    if (own) ghosts.cells = own->cells[jet.index];
    else ghosts.cells.resize(grid.size()), std::iota(ghosts.cells.begin(), ghosts.cells.end(), 0);
    ghosts.load(grid.size(), background.rho * grid.cellArea(), background.rho_m * grid.cellArea());
    Buffer<Particle> particles;
    particles.reserve(jet.size);
    for (const Particle& particle : jets.constituents(jet))
      if (std::abs(particle.pz) <= particle.pt * sinhEtaMax) particles.push_back(particle);
    for (const GhostExchange& pass : passes) {
      if (&pass != passes.data()) ghosts.spread(rules.ghost_removal);
      subtractOnce(particles, ghosts, pass, rules);
    }
    jet.reach = reachOf(jets, jet);
    result.particles.insert(result.particles.end(), particles.begin(), particles.end());
    result.closeJet(jet);
    result.jets.back().axis = result.jets.back().momentum * (own ? own->axisFactorOf(jet) : 1);
  }
  result.rejectAll(background.status);
  return result;
}

} // namespace lundframe
