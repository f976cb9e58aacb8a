#include "lundframe/core/background.h"

#include "lundframe/core/keptParticles.h"
#include "nearestParticles.h"

namespace lundframe {
namespace {

/// The median, or for an even number of values the upper of the middle two. It reorders the values.
double upperMedian(std::vector<double>& values) {
  const auto middle = values.begin() + values.size() / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

/// The median. For an even number of values it is the mean of the middle two, and for none it is 0.
double medianOf(std::vector<double> values) {
  if (values.empty()) return 0;
  const double upper = upperMedian(values);
  if (values.size() % 2 == 1) return upper;
  return (*std::max_element(values.begin(), values.begin() + values.size() / 2) + upper) / 2;
}

Background backgroundOf(const Jets& event, const Grid& grid, std::vector<double> rho, std::vector<double> rhoM) {
  return {medianOf(std::move(rho)), medianOf(std::move(rhoM)), grid.rapidity_max, event.firstFault(),
          coverageOf(event, grid.rapidity_max)};
}

} // namespace

Coverage coverageOf(const Jets& event, double rapidityMax) {
  if (event.size() > 1) return Coverage::only_jets;
  constexpr std::size_t fewestToShowAJet = 20, fewestToShowAnEdge = 100;
  if (event.particles.size() < fewestToShowAJet) return Coverage::whole;
  const Momentum& sum = event.jets[0].momentum;
  const double fewestOpposite = 0.03 * event.particles.size(); // a jet may have a stray track or two
  double opposite = 0;
  bool reachesEdge = event.particles.size() < fewestToShowAnEdge;
  for (const Particle& particle : event.particles) {
    opposite += particle.px * sum.px + particle.py * sum.py <= 0;
    reachesEdge |= std::abs(particle.rapidity) >= 0.8 * rapidityMax;
    if (opposite >= fewestOpposite && reachesEdge) return Coverage::whole;
  }
  return opposite < fewestOpposite ? Coverage::only_jets : Coverage::narrow;
}

Background gridBackground(const Jets& event, const Grid grid) {
  std::vector<double> rho(grid.size()), rhoM(grid.size());
  const double perArea = 1 / grid.cellArea();
  for (const Particle& particle : event.particles) {
    if (!takesPart(particle) || !grid.covers(particle.rapidity)) continue;
    const int cell = grid.cellOf(particle);
    rho[cell] += particle.pt * perArea;
    rhoM[cell] += massExcess(particle) * perArea;
  }
  return backgroundOf(event, grid, std::move(rho), std::move(rhoM));
}

Background ktBackground(const Jets& event, const GhostField& field, const KtPatches& patches) {
  Buffer<Particle> inputs;
  inputs.reserve(event.particles.size() + field.ghosts().size());
  for (const Particle& particle : event.particles)
    if (takesPart(particle) && field.grid.covers(particle.rapidity)) inputs.push_back(particle);
  const int particles = static_cast<int>(inputs.size());
  if (patches.areas == AreaKind::active) inputs.insert(inputs.end(), field.ghosts().begin(), field.ghosts().end());
  const FoundJets jets = findJets(inputs, {JetAlgorithm::kt, patches.radius, 0});

  const double rapidityMax = field.grid.rapidity_max - patches.radius;
  std::vector<int> jetOf(inputs.size());
  for (int jet = 0; jet < jets.size(); ++jet)
    for (const int member : jets.constituents(jets.jets[jet])) jetOf[member] = jet;
  std::vector<double> excesses(jets.size());
  for (int i = 0; i < particles; ++i) excesses[jetOf[i]] += massExcess(inputs[i]);
  std::vector<Area> areas(jets.size());
  const auto add = [&](int cell, int member) { areas[jetOf[member]] = areas[jetOf[member]] + field.areaOf(cell); };
  double emptyArea = 0;
  if (patches.areas == AreaKind::active) {
    for (int cell = 0; cell < field.grid.size(); ++cell) add(cell, particles + cell);
  } else {
    // The kt algorithm gives a ghost that comes alone to the nearest particle, so these are FastJet's Voronoi areas.
    const std::vector<int> owners = nearestParticles({inputs.data(), particles}, field, patches.radius);
    for (int cell = 0; cell < field.grid.size(); ++cell)
      if (owners[cell] >= 0) add(cell, owners[cell]);
      else if (std::abs(field.ghosts()[cell].rapidity) < rapidityMax) emptyArea += field.grid.cellArea();
  }

  // Empty space counts as the jets that ghosts would make of it, whose mean area is 0.55 π R².
  std::vector<double> rho(std::lround(emptyArea / (0.55 * pi * patches.radius * patches.radius))), rhoM(rho);
  for (int row = 0, hardest = patches.hardest_left_out; row < jets.size(); ++row) {
    const FoundJet& jet = jets.jets[row];
    if (std::abs(jet.rapidity) > rapidityMax || hardest-- > 0 || areas[row].scalar == 0) continue;
    const bool onlyGhosts = jets.constituents(jet)[0] >= particles;
    rho.push_back(onlyGhosts ? 0 : jet.pt / std::sqrt(areas[row].vector.pt2()));
    rhoM.push_back(excesses[row] / areas[row].scalar);
  }
  return backgroundOf(event, field.grid, std::move(rho), std::move(rhoM));
}

Jets softKill(const Jets& event, const Grid grid, bool neutralOnly) {
  std::vector<double> hardest(grid.size());
  for (const Particle& particle : event.particles) {
    if (!takesPart(particle, neutralOnly) || !grid.covers(particle.rapidity)) continue;
    double& pt = hardest[grid.cellOf(particle)];
    pt = std::max(pt, particle.pt);
  }
  const double cut = upperMedian(hardest);
  const double lowestKept = cut * (1 + 5e-13); // so that rounding saves no particle whose pt is the cut's
  Jets kept = keptParticles(
      event, [&](const Particle& particle) { return particle.pt >= lowestKept || !takesPart(particle, neutralOnly); });
  kept.background.pt_cut = cut;
  kept.background.coverage = coverageOf(event, grid.rapidity_max);
  return kept;
}

} // namespace lundframe
