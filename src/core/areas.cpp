#include "lundframe/core/areas.h"

#include "lundframe/core/ConfigurationError.h"
#include "lundframe/core/random.h"

#include <iterator>
#include <unordered_map>

namespace lundframe {
namespace {

constexpr double ghostPt = 1e-100;

/// Appends the ghosts that can matter. Anti-kt adds them to a jet one by one, as its axis moves by less than R. In the
/// other algorithms they first merge with each other, over any distance.
void appendGhostsNear(const Jets& jets, const JetDefinition& definition, const GhostField& field,
                      Buffer<Particle>& inputs) {
  const double reach = definition.algorithm == JetAlgorithm::antikt ? 2 * definition.radius : HUGE_VAL;
  const Grid& grid = field.grid;
  Buffer<std::uint8_t> isNear(grid.size(), false);
  for (const Jet& jet : jets) {
    if (jet.size == 0) continue;
    const Kinematics centre = kinematicsOf(jet.momentum);
    const int end = (grid.rowOf(centre.rapidity + reach) + 1) * grid.columns;
    for (int cell = grid.rowOf(centre.rapidity - reach) * grid.columns; cell < end; ++cell)
      if (!isNear[cell]) isNear[cell] = squaredDistance(centre, field.ghosts()[cell]) < reach * reach;
  }
  for (const Particle& ghost : field.ghosts())
    if (isNear[ghost.index]) inputs.push_back(ghost);
}

/// The `Particle::index` of a jet's hardest constituent.
int hardestOf(const Jets& jets, const Jet& jet) {
  const auto own = jets.constituents(jet);
  return std::max_element(own.begin(), own.end(), [](auto& a, auto& b) { return a.pt < b.pt; })->index;
}

/// For each `hardestOf` the jets, the found jet that has it, or null. The members after `particles` are ghosts.
std::unordered_map<int, const FoundJet*> holdersOfHardest(const Jets& jets, const FoundJets& found,
                                                          Span<const Particle> particles) {
  std::unordered_map<int, const FoundJet*> holders;
  for (const Jet& jet : jets)
    if (jet.size > 0) holders[hardestOf(jets, jet)] = nullptr;
  for (const FoundJet& jet : found)
    for (const int member : found.constituents(jet))
      if (member < particles.size())
        if (const auto wanted = holders.find(particles[member].index); wanted != holders.end()) wanted->second = &jet;
  return holders;
}

/// Whether two sorted lists of particles' indices differ in at most a tenth, as rounded momenta can make them.
bool areNearlySame(const std::vector<int>& a, const std::vector<int>& b) {
  std::vector<int> differing;
  std::set_symmetric_difference(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(differing));
  return 10 * differing.size() <= a.size();
}

} // namespace

GhostField::GhostField(double rapidityMax, double ghostArea) : grid(rapidityMax, std::sqrt(ghostArea)) {
  for (int cell = 0; cell < grid.size(); ++cell) {
    const auto random = [key = keyed::mix(cell)](int n) { return keyed::uniform(keyed::draw(key, n)); };
    const double pt = ghostPt * (0.95 + 0.1 * random(0)); // unequal, so that kt and anti-kt have no ties
    ghosts_.push_back(
        {kinematicsAt(pt, grid.rapidityIn(cell, random(1)), grid.phiIn(cell, random(2)), pt), cell, 0, Kind::unknown});
  }
}

Area JetGhosts::areaOf(const Jet& jet) const {
  Area area;
  for (const int cell : cells[jet.index]) area = area + field->areaOf(cell);
  return area;
}

double JetGhosts::axisFactorOf(const Jet& jet) const {
  const double plain = axis_ratios[jet.index] * jet.pt();
  return plain > 0 ? jet.axisPt() / plain : 1;
}

Jets withAreas(const Jets& jets, const Jets& event, JetDefinition definition, std::shared_ptr<const GhostField> field) {
  Jets result = jets;
  result.rejectAll(event.firstFault());
  const auto ghosts = std::make_shared<JetGhosts>(JetGhosts{std::move(field), {}, {}, 0});
  result.background.ghosts = ghosts;
  for (const Jet& jet : result) ghosts->cells.resize(std::max<std::size_t>(ghosts->cells.size(), jet.index + 1));
  ghosts->axis_ratios.assign(ghosts->cells.size(), 1);
  for (const Jet& jet : result)
    if (const bool hasChanged = jet.reach >= 0 || jet.rescaling != 1; hasChanged && jet.pt() > 0)
      ghosts->axis_ratios[jet.index] = jet.axisPt() / jet.pt();
  if (result.particles.empty()) return result;

  const auto isVisible = [](const Particle& particle) { return particle.kind != Kind::neutrino; };
  const bool hasNeutrinos = !std::all_of(result.particles.begin(), result.particles.end(), isVisible);
  Buffer<Particle> inputs;
  inputs.reserve(event.particles.size() + ghosts->field->ghosts().size());
  for (const Particle& particle : event.particles)
    if (hasNeutrinos || isVisible(particle)) inputs.push_back(particle);
  const int particles = static_cast<int>(inputs.size());
  appendGhostsNear(result, definition, *ghosts->field, inputs);
  // No jet that is much softer than the softest of the given ones can match, so the clustering may stop there.
  definition.pt_min = HUGE_VAL;
  for (const Jet& jet : result)
    if (jet.size > 0) definition.pt_min = std::min(definition.pt_min, jet.pt() / 4);
  const FoundJets found = findJets(inputs, definition);
  const auto holders = holdersOfHardest(result, found, {inputs.data(), particles});

  for (const Jet& jet : result) {
    if (jet.size == 0) continue;
    std::vector<int> given, again;
    if (const FoundJet* const match = holders.at(hardestOf(result, jet)))
      for (const int member : found.constituents(*match))
        (member < particles ? again : ghosts->cells[jet.index]).push_back(inputs[member].index);
    for (const Particle& particle : result.constituents(jet)) given.push_back(particle.index);
    std::sort(given.begin(), given.end()), std::sort(again.begin(), again.end());
    ghosts->unmatched += !areNearlySame(given, again);
  }
  return result;
}

void shareGhosts(const Jets& jets, Jets& subjets) {
  const JetGhosts* const ghosts = jets.background.ghosts.get();
  if (!ghosts) return;
  JetGhosts shared{ghosts->field, std::vector<std::vector<int>>(subjets.size()), std::vector(subjets.size(), 1.0)};
  for (int row = 0; row < jets.size(); ++row) {
    for (const int cell : ghosts->cells[jets.jets[row].index]) {
      std::pair<double, int> nearest{HUGE_VAL, -1};
      for (const Jet& subjet : subjets)
        if (subjet.parent == row)
          for (const Particle& particle : subjets.constituents(subjet))
            nearest = std::min(nearest, {squaredDistance(particle, ghosts->field->ghosts()[cell]), subjet.index});
      if (nearest.second >= 0) shared.cells[nearest.second].push_back(cell);
    }
  }
  subjets.background.ghosts = std::make_shared<JetGhosts>(std::move(shared));
}

const JetGhosts& ghostsOf(const Jets& jets) {
  if (!jets.background.ghosts)
    throw ConfigurationError("jets need areas for a background to be subtracted from them: pass them through JetAreas, "
                             "and after that through nothing but JetSelection, ExclusiveSubjets and AreaSubtractor");
  return *jets.background.ghosts;
}

} // namespace lundframe
