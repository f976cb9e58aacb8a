#include "lundframe/core/PlaneBinning.h"

#include "lundframe/core/LeadingRule.h"

namespace lundframe {
namespace {

int binAmong(const std::vector<double>& edges, double value) {
  if (!(value >= edges.front() && value < edges.back())) return PlaneBinning::outside;
  int bin = -1;
  for (const double edge : edges) bin += edge <= value; // quicker than a search that branches
  return bin;
}

double coordinate(PlaneSettings::Variable variable, const Emission& e) {
  using Variable = PlaneSettings::Variable;
  if (variable == Variable::z) return -std::log(e.z);
  return std::log(variable == Variable::kt      ? e.kt
                  : variable == Variable::kappa ? e.kappa()
                                                : e.kt * std::sin(e.delta) / e.delta);
}

} // namespace

std::vector<double> evenEdges(double low, double high, int bins) {
  std::vector<double> edges;
  for (int i = 0; i <= bins; ++i) edges.push_back(low + (high - low) * i / bins);
  return edges;
}

int PlaneBinning::jetBin(const DeclusteredJet& jet) const {
  return jet.axis.pt2() > 0 ? binAmong(settings_.pt_edges, std::sqrt(jet.axis.pt2())) : outside;
}

int PlaneBinning::bin(const Emission& emission, int jetBin) const {
  if (jetBin == outside) return outside;
  const int angle = binAmong(settings_.angle_edges, std::log(settings_.radius / emission.delta));
  if (angle == outside) return outside;
  const int other = binAmong(settings_.edges, coordinate(settings_.variable, emission));
  if (other == outside) return outside;
  return angle + binsOf(settings_.angle_edges) * (other + binsOf(settings_.edges) * jetBin);
}

Span<const Emission> PlaneBinning::emissions(const Declustering& jets, const DeclusteredJet& jet) const {
  const Span<const Emission> primary = jets.primaryPlane(jet);
  if (settings_.plane == PlaneSettings::Plane::primary) return primary;

  // The secondary planes follow the primary one, in the order of the emissions that open them.
  int first = jet.first_emission, last = first + primary.size();
  if (settings_.plane == PlaneSettings::Plane::secondary) {
    const Emission* const leading = LeadingRule{Leading::mmdt, settings_.z_cut}.choose(primary);
    if (!leading) return {primary.end(), 0};
    first += static_cast<int>(leading - primary.begin()), last = first + 1;
  }
  const Emission* const end = primary.begin() + jet.emissions;
  const Emission* const from = std::find_if(primary.end(), end, [=](const Emission& e) { return e.plane >= first; });
  const Emission* const to = std::find_if(from, end, [=](const Emission& e) { return e.plane >= last; });
  return {from, static_cast<int>(to - from)};
}

} // namespace lundframe
