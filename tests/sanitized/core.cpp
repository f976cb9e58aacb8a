// Sends random entries, with broken links and odd numbers, through all of the core library on two threads.
//
//     core FIRST_SEED ENTRIES

#include "RandomEntry.h"
#include "lundframe/core/ConfigurationError.h"
#include "lundframe/core/Features.h"
#include "lundframe/core/FlowPolynomials.h"
#include "lundframe/core/JetRadii.h"
#include "lundframe/core/JetValues.h"
#include "lundframe/core/LikelihoodModel.h"
#include "lundframe/core/LundPlane.h"
#include "lundframe/core/Reweighting.h"
#include "lundframe/core/analyticScores.h"
#include "lundframe/core/areaSubtraction.h"
#include "lundframe/core/constituentSubtraction.h"
#include "lundframe/core/correlators.h"
#include "lundframe/core/embed.h"
#include "lundframe/core/findJets.h"
#include "lundframe/core/grooming.h"
#include "lundframe/core/measurement.h"
#include "lundframe/core/particleCuts.h"
#include "lundframe/core/rescale.h"
#include "lundframe/core/shapes.h"
#include "lundframe/core/splittings.h"
#include "lundframe/core/subjets.h"
#include "lundframe/core/vary.h"

#include <atomic>
#include <numeric>
#include <thread>

using namespace lundframe;

namespace {

void checkTree(Span<const Subjet> tree, int particles) {
  require(tree.size() == std::max(2 * particles - 1, 0), "the tree has the wrong size");
  std::vector<int> parents(tree.size());
  for (int i = particles; i < tree.size(); ++i)
    for (const int prong : {tree[i].harder, tree[i].softer})
      require(prong >= 0 && prong < i && ++parents[prong] == 1, "a subjet was merged twice, or too early");
}

void checkObservables(RandomEntry& random, Span<const Particle> particles, const Jet& jet, Tree tree) {
  const double beta = random.oneOf({0.5, 1.0, 2.0});
  if (particles.size() < 100) {
    const Correlators sums = correlate(particles, beta);
    requireFinite(std::array{sums.e2, sums.e3, sums.c2(), sums.d2()}, "a correlator is not finite");
  }
  if (particles.size() < 20)
    requireFinite(FlowPolynomials::upTo(random.below(50) == 0 ? 7 : 3)(particles, 1, beta),
                  "a polynomial is not finite");
  requireFinite(angularities(particles, jet.momentum, {AngularityRules::Axis(random.below(3))}),
                "an angularity is not finite");
  requireFinite(subjettiness(particles, {SubjettinessRules::Axes(random.below(2)), random.below(2) > 0, 3, beta}),
                "a subjettiness is not finite");
  requireFinite(std::array{jetCharge(particles, jet.pt(), 0.5)}, "the charge is not finite");
  requireFinite(lundMultiplicities(tree, {0, 1}), "a multiplicity is not finite");
  if (tree.size() < 2) return;
  const ColourFlow flow(tree, tree.size() - 1, 0);
  requireFinite(std::array{flow.sharing, flow.emission}, "the colour flow is not finite");
}

void checkGroomers(RandomEntry& random, const Declustering& lund) {
  const SoftDropCondition condition{random.oneOf({-1.0, 0.0, 2.0})};
  for (const Jets& groomed : {softDrop(lund, condition, random.below(2)),
                              recursiveSoftDrop(lund, condition, random.below(4) - 1, random.below(2)),
                              groomDynamically(lund, random.oneOf({0.0, 0.1, 2.0})),
                              trim(lund, JetAlgorithm(random.below(3)), 0.2, random.oneOf({0.0, 0.05}))})
    require(groomed.size() == lund.size() && groomed.particles.size() <= lund.source.particles.size(),
            "grooming lost a jet, or made a particle");
}

/// Fills histograms of jets and of emissions, with their responses, from columns that have odd values.
void checkHistograms(RandomEntry& random, const Declustering& lund) {
  using Axis = HistogramAxis;
  const Axis ofJets{"a", {0, 1, 2}, Axis::Per::jet, Axis::Transform(random.below(5))};
  const Axis ofEmissions{"b", {-1, 0, 1, 2}, Axis::Per::emission, Axis::Transform(random.below(5))};
  const Binning binning({{0, 500, 5000}, Acceptance::Plane(random.below(4))}, {{ofJets}, {ofEmissions, ofJets}});
  const TableLayout layout{"jet_", 2, {{"a_", binning.shapes()[0]}, {"b_", binning.shapes()[1]}}, 9};
  const auto binned = [&] {
    const Column perJet = random.column(lund.size(), -1, 3);
    const Column columns[] = {perJet, random.column(static_cast<int>(lund.emissions.size()), -1, 3), perJet};
    return binning(lund, {columns, 3});
  };
  try {
    Sums densities = densitySums(layout, true), responses = responseSums(layout);
    const BinnedJets measured = binned();
    addDensity({measured, {1, 1}}, densities);
    addResponse(matchLevels({}, measured, binned(), {1, 1}), responses);
    const double jets = densities[0].weights[0] + densities[0].weights[1];
    require(jets == std::accumulate(responses[2].weights.begin(), responses[2].weights.end(), 0.0),
            "a density and a response count the same jets differently");
  } catch (const ConfigurationError&) { // a column had an odd length
  }
}

/// This is for any trees, however they were made.
void checkDeclustering(RandomEntry& random, const Declustering& lund) {
  for (int row = 0; row < lund.size(); ++row)
    if (const DeclusteredJet& jet = lund.jets[row]; jet.status == JetStatus::good)
      checkTree(lund.tree(jet), lund.source.jets[row].size);
  for (const Emission& e : lund.emissions)
    requireFinite(std::array{e.delta, e.kt, e.z, e.psi, e.mass}, "an emission is not finite");
  checkGroomers(random, lund);
  if (random.below(4) == 0) checkHistograms(random, lund);
}

/// Any set of features that the core has. Polynomials take too long for large jets.
void checkFeatures(RandomEntry& random, const Declustering& lund, int row) {
  int sets = 0;
  while (tablesOf(FeatureSet(sets))[0].name) ++sets;
  FeatureSettings settings;
  settings.leading = Leading(random.below(3)), settings.features = FeatureSet(random.below(sets));
  settings.polynomial_degree = 3, settings.identification = Identification(random.below(3));
  if (settings.features == FeatureSet::polynomials && lund.source.jets[row].size >= 20) return;
  Features features;
  appendFeatures(lund, row, settings, features);
  for (const Buffer<float>& table : features) requireFinite(table, "a feature is not finite");
  requireFinite(std::array{softDropMass(lund, row)}, "the soft-drop mass is not finite");
}

void checkSelections(RandomEntry& random, const Jets& jets, const Declustering& lund, const DeclusteringRules& rules) {
  const Jets tracks = selectParticles(jets, {random.oneOf({0.0, 50.0}), random.oneOf({0.3, HUGE_VAL}), true, {}});
  require(particlesInCones(tracks, jets, 0.4).size() == jets.size(), "a jet has no cone");
  std::vector<int> tags;
  for (const Particle& particle : jets.particles) tags.resize(std::max<std::size_t>(tags.size(), particle.index + 1));
  for (int& tag : tags) tag = random.below(20) == 0;
  checkDeclustering(random, followTags(lund, tags, rules));
}

/// No particle may be in two jets, and without a cut each is in one.
void checkFoundJets(const FoundJets& found, int particles, bool hasCut) {
  std::vector<int> uses(particles);
  for (const FoundJet& jet : found) {
    requireFinite(std::array{jet.pt, jet.rapidity, jet.phi, jet.e}, "a jet that was found is not finite");
    require(jet.size > 0, "a jet that was found is empty");
    for (const int member : found.constituents(jet)) require(++uses.at(member) == 1, "a particle is in two jets");
  }
  require(hasCut || std::count(uses.begin(), uses.end(), 0) == 0, "a particle is in no jet");
}

void checkFinding(RandomEntry& random, const Jets& jets) {
  const Span<const Particle> event = jets.particles;
  const double radius = random.oneOf({0.01, 0.4, 1.0, 4.0, 100.0}), cut = random.oneOf({0.0, 0.0, 500.0});
  checkFoundJets(findJets(event, {JetAlgorithm(random.below(3)), radius, cut}), event.size(), cut > 0);
  const EeJetDefinition ee{EeAlgorithm(random.below(3)),
                           random.oneOf({0, 0, 2, 5}),
                           random.oneOf({1e-4, 1.0, HUGE_VAL}),
                           radius,
                           random.oneOf({-2.0, -1.0, 0.0, 0.5, 1.0}),
                           cut};
  checkFoundJets(findEeJets(event, ee), event.size(), cut > 0 || ee.n_jets > 0);
  require(exclusiveSubjets(jets, 1 + random.below(6), random.oneOf({0.0, 5.0})).particles.size() ==
              jets.particles.size(),
          "the subjets lack a particle");

  checkDeclustering(random,
                    decluster(jets, {JetAlgorithm(random.below(3)), Planes::all, 0, 0, HUGE_VAL, Geometry::ee}));
}

void checkBackgrounds(RandomEntry& random, const Jets& jets, const DeclusteringRules& rules) {
  static const auto field = std::make_shared<const GhostField>(2, 0.1);
  const auto requireUsable = [](const Jets& subtracted) {
    for (const Particle& p : subtracted.particles)
      require(p.pt > 0 && p.e > 0 && std::isfinite(p.e + p.rapidity), "a subtracted particle is not usable");
  };
  BackgroundEvents pileup{jets, std::vector<double>(jets.jets.size())};
  std::iota(pileup.weight_sums.begin(), pileup.weight_sums.end(), 1);
  const Jets event = embed(jets, pileup, {jets.size() > 0 ? 1.5 : 0, true, true, 1}, random.uniform(0, 1));
  requireUsable(softKill(event, {2, 0.4}, random.below(2)));
  Background background = random.below(2) ? gridBackground(event, {2, 0.55})
                                          : ktBackground(event, *field, {0.5, 2, AreaKind(random.below(2))});
  requireFinite(std::array{background.rho, background.rho_m}, "a density is not finite");
  background.rho += random.oneOf({0.0, 100.0});

  const Jets withGhosts = withAreas(jets, event, {JetAlgorithm(random.below(3)), 1}, field);
  const ConstituentSubtraction passes{
      {0.3, random.oneOf({0.1, HUGE_VAL})}, 1, 0.1, random.below(2) > 0, SubtractedMass(random.below(4))};
  requireUsable(subtractConstituents(random.below(2) ? event : withGhosts, background, passes));
  const Declustering lund = declusterWithAreas(withGhosts, background, rules);
  requireUsable(lund.source);
  checkDeclustering(random, lund);
  for (const Jet& subjet : subtractAreas(exclusiveSubjets(withGhosts, 2, 0), background))
    requireFinite(std::array{subjet.axisPt(), subjet.axis.mass()}, "a subtracted subjet is not finite");
}

/// The quarks are at some of the particles, and so are a few leptons.
void checkReweighting(RandomEntry& random, const Jets& jets) {
  const LundRatio::Table table{std::vector(8, 1.1), std::vector(8, 0.2),
                               std::vector(4, LundRatio::Fit{1, 9, 0.1, 2, -0.1})};
  const LundRatio ratio{{{{10, 100, 1000}, {0, 2, 4}, {-2, 0, 2}}}, table, table, table, table, table.values};
  std::vector<HardParticle> quarks(jets.particles.empty() ? 0 : random.below(6));
  for (HardParticle& quark : quarks) {
    const Particle& particle = jets.particles[random.below(static_cast<int>(jets.particles.size()))];
    quark = {particle.eta(), particle.phi, random.oneOf({1, -5, 13})};
  }
  const JetWeights weights = Reweighting(ratio, {15, 350, 5})(jets, quarks, 0.8);
  require(weights.values.size() == jets.size(), "a jet has no weight");
  requireFinite(weights.stat_toys, "a toy of the bins is not finite");
  requireFinite(weights.pt_toys, "a toy of the fits is not finite");
}

/// Returns the number of jets with particles.
int check(long seed, const LikelihoodModel& likelihood, const LundPlane& plane, Sums& densities, Sums& responses) {
  RandomEntry random(seed);
  Jets jets = random.jets();
  if (random.below(3) == 0) jets = rescale(jets, {Rescaling(random.below(3))});
  const DeclusteringRules rules{JetAlgorithm(random.oneOf({0, 0, 1, 2})), Planes(random.below(3)),
                                random.oneOf({0.0, 1.0})};
  const Declustering lund = decluster(jets, rules);
  checkDeclustering(random, lund);

  int filled = 0;
  for (int row = 0; row < lund.size(); ++row) {
    const DeclusteredJet& jet = lund.jets[row];
    const Span<const Particle> particles = jets.constituents(jets.jets[row]);
    require((jet.status == JetStatus::good) == !particles.empty(), "the status does not fit the particles");
    checkObservables(random, particles, jets.jets[row], lund.tree(jet));
    if (particles.empty()) continue;
    const int ptBin = likelihood.nearestPtBin(jets.jets[row]);
    requireFinite(std::array{likelihood(ptBin, lund.primaryPlane(jet), lund.tree(jet)).total()},
                  "a score is not finite");
    requireFinite(std::array{reachOf(jets, jets.jets[row])}, "the reach is not finite");
    checkFeatures(random, lund, row);
    ++filled;
  }

  if (random.below(4) == 0) checkSelections(random, jets, lund, rules);
  if (random.below(3) == 0) checkFinding(random, jets);
  if (random.below(8) == 0) checkBackgrounds(random, jets, {rules.algorithm, rules.planes});
  checkReweighting(random, jets);
  const Declustering varied = decluster(vary(jets, {0.9, 1.1, 1, 1, 1, 0.01}, static_cast<double>(seed)), rules);
  addDensity({plane(lund), {1, 1}}, densities);
  addResponse(matchLevels({}, plane(varied), plane(lund), {1, 1}), responses);
  return filled;
}

} // namespace

int main(int count, char** arguments) {
  require(count == 3, "usage: core FIRST_SEED ENTRIES");
  const long first = std::atol(arguments[1]), entries = std::atol(arguments[2]);

  LikelihoodSettings settings;
  settings.pt_edges = {0, 1e6}, settings.secondary = true, settings.plane_step = 1;
  const LikelihoodBinning cells(settings);
  const std::vector<double> ones(static_cast<std::size_t>(cells.size()), 1), twos(ones.size(), 2);
  const LikelihoodModel likelihood(cells, {ones.data(), ones.data()}, {twos.data(), twos.data()});
  const LundPlane plane({}, {});
  const TableLayout layout{"jet_", 1, {{"", plane.binning().shapes()[0]}}, 2};

  std::atomic<long> next = first, jets = 0;
  const auto work = [&] {
    Sums densities = densitySums(layout, true), responses = responseSums(layout);
    for (long seed; (seed = next++) < first + entries;) jets += check(seed, likelihood, plane, densities, responses);
  };
  std::thread other(work);
  work();
  other.join();
  std::printf("%ld entries, with %ld jets that have particles\n", entries, jets.load());
  require(jets > entries / 4, "too few jets reached the algorithms");
}
