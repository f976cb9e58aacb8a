#include "lundframe/core/Declustering.h"

#include "kernels.h"

namespace lundframe {
namespace {

/// Follows the harder prongs down from `subjet`, which is the jet or the softer prong of the emission `plane`.
void appendPlane(Span<const Subjet> tree, int subjet, int jet, int plane, const DeclusteringRules& rules,
                 Buffer<Emission>& emissions) {
  const int depth = plane < 0 ? 0 : emissions[plane].depth + 1;
  for (int parent = plane; !tree[subjet].isParticle(); subjet = tree[subjet].harder) {
    const Subjet& a = tree[tree[subjet].harder];
    const Subjet& b = tree[tree[subjet].softer];
    const double dy = b.rapidity - a.rapidity, dPhi = deltaPhi(b.phi, a.phi);
    const double delta = std::sqrt(dy * dy + dPhi * dPhi), kt = b.pt * delta;
    if (kt < rules.kt_min || delta < rules.delta_min || delta > rules.delta_max) continue;
    emissions.emplace_back() = {delta,  kt,   b.pt / (a.pt + b.pt), 0, tree[subjet].mass(), jet, subjet, depth,
                                parent, plane};
    parent = static_cast<int>(emissions.size()) - 1;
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
    if (!tree.empty()) appendPlane(tree, tree.size() - 1, result.size(), -1, rules, result.emissions);
    jet.primary_emissions = emissions() - jet.first_emission;
    for (int row = jet.first_emission; row < emissions() && result.emissions[row].depth < depthMax; ++row)
      appendPlane(tree, tree[result.emissions[row].subjet].softer, result.size(), row, rules, result.emissions);
    jet.emissions = emissions() - jet.first_emission;
    kernels::selected().setPsi(tree, {result.emissions.data() + jet.first_emission, jet.emissions});
    result.jets.push_back(jet);
  }
  result.subjets.resize(subjets);
  return result;
}

} // namespace lundframe
