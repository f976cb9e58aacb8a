#include "lundframe/core/JetRadii.h"

#include "lundframe/core/ConfigurationError.h"

#include <numeric>

namespace lundframe {
namespace {

constexpr int fewestConstituents = 10;
constexpr double fewestJets = 15;

// At the right radius, at least a fifth of the jets are not narrow, even if they are W jets of 2 TeV, and at most a few
// in a hundred are wide.
constexpr double mostNarrow = 0.96, mostWide = 0.15;

double reachOfBin(int bin) { return (bin + 0.5) * longestReach / TrainingRadius::bins; }

/// The upper quartile of the reach, which for quark and gluon jets is within about 10% of the radius.
double upperQuartile(Span<const double> histogram) {
  const double jets = std::accumulate(histogram.begin(), histogram.end(), 0.0);
  if (!(jets >= fewestJets)) return 0;
  int bin = 0;
  for (double below = 0; bin + 1 < histogram.size() && (below += histogram[bin]) < 0.75 * jets;) ++bin;
  return reachOfBin(bin);
}

std::vector<Span<const double>> byClass(const std::vector<double>& histograms) {
  std::vector<Span<const double>> classes;
  for (std::size_t first = 0; first + TrainingRadius::bins <= histograms.size(); first += TrainingRadius::bins)
    classes.push_back({histograms.data() + first, TrainingRadius::bins});
  return classes;
}

bool suitsEveryClass(const JetRadii& radii, const std::vector<double>& histograms) {
  for (const auto& histogram : byClass(histograms)) {
    ReachCounts counts;
    for (int bin = 0; bin < histogram.size(); ++bin) radii.count(reachOfBin(bin), counts, histogram[bin]);
    if (counts.showsSmallerRadius() || counts.showsLargerRadius()) return false;
  }
  return true;
}

JetRadii estimatedRadii(const std::vector<double>& histograms) {
  double radius = 0;
  for (const auto& histogram : byClass(histograms)) radius = std::max(radius, upperQuartile(histogram));
  const JetRadii radii = JetRadii::around(std::round(radius * 10) / 10);
  // A model must not refuse its own training jets, as it might if they were groomed before they were stored.
  return suitsEveryClass(radii, histograms) ? radii : JetRadii{};
}

} // namespace

double reachOf(const Jets& jets, const Jet& jet) {
  if (jet.reach >= 0) return jet.reach;
  if (jet.size < fewestConstituents || jet.axis.pt2() == 0) return 0;
  const Kinematics axis = kinematicsOf(jet.axis);
  double farthest = 0, second = 0;
  for (const Particle& particle : jets.constituents(jet)) {
    const double squared = squaredDistance(axis, particle);
    const double counted = squared < longestReach * longestReach ? squared : 0;
    second = std::max(second, std::min(farthest, counted));
    farthest = std::max(farthest, counted);
  }
  return std::sqrt(second);
}

bool ReachCounts::showsSmallerRadius() const { return measured >= fewestJets && narrow > mostNarrow * measured; }
bool ReachCounts::showsLargerRadius() const { return wide >= fewestJets / 2 && wide > mostWide * measured; }

JetRadii JetRadii::around(double radius) {
  const auto rounded = [](double value) { return std::round(value * 1e6) / 1e6; }; // so that 0.75 × 0.8 is 0.6
  return radius > 0 ? JetRadii{rounded(0.75 * radius), rounded(1.5 * radius)} : JetRadii{};
}

bool JetRadii::holds(double radius) const { return radius >= min && radius <= max; }

void JetRadii::count(double reach, ReachCounts& counts, double jets) const {
  if (reach == 0) return;
  counts.measured += jets;
  counts.narrow += jets * (reach < narrowBelow());
  counts.wide += jets * (reach > wideAbove());
}

JetRadii TrainingRadius::radii() const {
  JetRadii common;
  for (const double radius : stated) {
    const JetRadii own = JetRadii::around(radius);
    common = {std::max(common.min, own.min), std::min(common.max, own.max)};
    for (const double other : stated)
      if (other > 0 && !own.holds(other))
        throw ConfigurationError("its training mixes jets of radius " + toText(radius) + " and " + toText(other) +
                                 ", but a model needs jets of one radius");
  }
  if (common.holdsAll()) return estimatedRadii(histograms);
  if (!suitsEveryClass(common, histograms))
    throw ConfigurationError(
        "its training mixes jets of radius " + toText(*std::max_element(stated.begin(), stated.end())) +
        " with jets whose constituents show another. If their radius does fit, set the reader's radius");
  return common;
}

} // namespace lundframe
