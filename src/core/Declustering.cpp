#include "lundframe/core/Declustering.h"

#include "kernels.h"

namespace lundframe {
namespace {

/// Follows the harder prongs down from `subjet`. `next` holds what the plane's first emission inherits.
void appendPlane(Span<const Subjet> tree, int subjet, Emission next, const DeclusteringRules& rules,
                 Buffer<Emission>& emissions) {
  for (; !tree[subjet].isParticle(); subjet = tree[subjet].harder) {
    const Subjet& a = tree[tree[subjet].harder];
    const Subjet& b = tree[tree[subjet].softer];
    const double dy = b.rapidity - a.rapidity, dPhi = deltaPhi(b.phi, a.phi);
    next.delta = std::sqrt(dy * dy + dPhi * dPhi);
    next.kt = b.pt * next.delta;
    if (next.kt < rules.kt_min || next.delta < rules.delta_min || next.delta > rules.delta_max) continue;
    next.z = b.pt / (a.pt + b.pt);
    next.mass = tree[subjet].mass();
    next.subjet = subjet;
    emissions.push_back(next);
    next.parent = static_cast<int>(emissions.size()) - 1;
  }
}

} // namespace

std::vector<int> Declustering::multiplicities() const {
  std::vector<int> counts;
  counts.reserve(subjets.size());
  for (const DeclusteredJet& jet : jets)
    for (const Subjet& subjet : tree(jet))
      counts.push_back(subjet.isParticle()
                           ? 1
                           : counts[jet.first_subjet + subjet.harder] + counts[jet.first_subjet + subjet.softer]);
  return counts;
}

Declustering decluster(const Jets& jets, const DeclusteringRules& rules) {
  const int depthMax = rules.planes == Planes::all ? maxConstituents : rules.planes == Planes::secondary ? 1 : 0;
  Declustering result;
  result.jets.reserve(jets.size());
  result.subjets.resize(2 * jets.particles.size());
  result.emissions.reserve(jets.particles.size());
  const auto emissions = [&] { return static_cast<int>(result.emissions.size()); };

  int subjets = 0;
  for (const Jet& input : jets) {
    DeclusteredJet jet{input.pt(), input.axis, input.status, subjets, 0, emissions(), 0, 0};
    jet.subjets = cluster(jets.constituents(input), rules.algorithm, result.subjets.data() + subjets);
    subjets += jet.subjets;

    const Span<const Subjet> tree = result.tree(jet);
    Emission first{};
    first.jet = result.size();
    first.parent = first.plane = -1;
    if (!tree.empty()) appendPlane(tree, tree.size() - 1, first, rules, result.emissions);
    jet.primary_emissions = emissions() - jet.first_emission;
    for (int row = jet.first_emission; row < emissions() && result.emissions[row].depth < depthMax; ++row) {
      first.depth = result.emissions[row].depth + 1;
      first.parent = first.plane = row;
      appendPlane(tree, tree[result.emissions[row].subjet].softer, first, rules, result.emissions);
    }
    jet.emissions = emissions() - jet.first_emission;
    kernels::selected().setPsi(tree, {result.emissions.data() + jet.first_emission, jet.emissions});
    result.jets.push_back(jet);
  }
  result.subjets.resize(subjets);
  return result;
}

} // namespace lundframe
