#include "lundframe/core/shapes.h"

#include "kernels.h"
#include "lundframe/core/subjets.h"

namespace lundframe {
namespace {

Heading headingOf(const Kinematics& momentum) { return {momentum.rapidity, momentum.phi}; }

Heading axisOf(Span<const Particle> particles, const Momentum& sum, AngularityRules::Axis axis) {
  if (particles.size() == 1) return headingOf(particles[0]); // exactly, since a root magnifies rounding
  if (axis == AngularityRules::Axis::e_scheme) return headingOf(kinematicsOf(sum));
  const auto algorithm = axis == AngularityRules::Axis::wta_antikt ? JetAlgorithm::antikt : JetAlgorithm::cambridge;
  return headingOf(treeOf(particles, algorithm, Recombination::winner_take_all).back());
}

/// The limits are those of FastJet contrib's one-pass axes, so that the results are too.
void minimize(const Cloud& cloud, Span<Heading> axes, double beta) {
  constexpr int steps = 1000;
  constexpr double resolution = 1e-4;
  for (int step = 0; step < steps; ++step)
    if (kernels::selected().improveAxes(cloud, axes, beta, resolution) <= resolution) return;
}

} // namespace

Buffer<double> angularities(Span<const Particle> particles, const Momentum& sum, const AngularityRules& rules) {
  Buffer<double> values(2 + rules.kappa.size() * rules.beta.size(), 0.0);
  if (particles.empty()) return values;
  const Cloud cloud(particles);
  const Heading axis = axisOf(particles, sum, rules.axis);
  const auto spread = [&](const Buffer<double>& weights, double beta) {
    return kernels::selected().spread(cloud, weights.data(), {&axis, 1}, beta) / std::pow(rules.radius, beta);
  };
  double* next = values.data();
  *next++ = particles.size();
  *next++ = std::sqrt(spread(cloud.weights(2), 0));
  for (const double kappa : rules.kappa) {
    const Buffer<double> weights = cloud.weights(kappa);
    for (const double beta : rules.beta) *next++ = spread(weights, beta);
  }
  return values;
}

Buffer<double> subjettiness(Span<const Particle> particles, const SubjettinessRules& rules) {
  Buffer<double> taus(2 * rules.n_max - 1, 0.0);
  if (particles.size() > 1) {
    const bool sums = rules.axes == SubjettinessRules::Axes::kt;
    const Buffer<Subjet> tree =
        treeOf(particles, JetAlgorithm::kt, sums ? Recombination::e_scheme : Recombination::winner_take_all);
    const Cloud cloud(particles);
    const double unit = std::pow(rules.radius, rules.beta);

    ExclusiveWalk exclusive(tree);
    Buffer<Heading> headings(rules.n_max);
    for (int n = 1; n <= rules.n_max && n < particles.size(); ++n) {
      for (int axis = 0; axis < n; ++axis) headings[axis] = headingOf(tree[exclusive.subjets()[axis]]);
      if (rules.one_pass) minimize(cloud, {headings.data(), n}, rules.beta);
      taus[n - 1] = kernels::selected().spread(cloud, cloud.z(), {headings.data(), n}, rules.beta) / unit;
      exclusive.undoMerger();
    }
  }
  for (int n = 1; n < rules.n_max; ++n) taus[rules.n_max + n - 1] = taus[n - 1] > 0 ? taus[n] / taus[n - 1] : undefined;
  return taus;
}

double jetCharge(Span<const Particle> particles, double jetPt, double kappa) {
  if (jetPt == 0) return 0;
  const Cloud cloud(particles);
  const Buffer<double> weights = cloud.weights(kappa);
  double sum = 0;
  for (int i = 0; i < particles.size(); ++i) sum += particles[i].charge * weights[i];
  return sum * std::pow(cloud.scalarPt() / jetPt, kappa);
}

} // namespace lundframe
