#include "lundframe/core/grooming.h"

#include "lundframe/core/JetRadii.h"
#include "lundframe/core/findJets.h"

#include <queue>

namespace lundframe {
namespace {

/// `choose(tree, particles, kept)` appends the subjets to keep, and returns the splitting to record.
template <class Choose> Jets groomEach(const Declustering& jets, Choose choose) {
  Jets groomed;
  groomed.jets.reserve(jets.size());
  groomed.particles.reserve(jets.source.particles.size());
  Buffer<int> kept;
  for (int row = 0; row < jets.size(); ++row) {
    Jet jet = jets.source.jets[row];
    jet.groomed_at = Splitting::none();
    jet.reach = reachOf(jets.source, jet);
    if (const Tree tree = jets.tree(jets.jets[row]); !tree.empty()) {
      const Span<const Particle> particles = jets.source.constituents(jet);
      kept.clear();
      jet.groomed_at = choose(tree, particles, kept);
      appendMembers(tree, kept, particles, groomed.particles);
    }
    groomed.closeJet(jet);
  }
  return groomed;
}

/// Appends the subjets that Cambridge/Aachen leaves at this radius: the largest with no wider merger inside.
void appendInclusiveSubjets(Tree tree, double radius, Buffer<int>& subjets) {
  Buffer<std::uint8_t> isWide(tree.size(), 0);
  for (int sum = (tree.size() + 1) / 2; sum < tree.size(); ++sum) {
    const int harder = tree[sum].harder, softer = tree[sum].softer;
    isWide[sum] = isWide[harder] || isWide[softer] || splittingAt(tree, sum).delta >= radius;
    for (const int prong : {harder, softer})
      if (isWide[sum] && !isWide[prong]) subjets.push_back(prong);
  }
  if (!isWide.back()) subjets.push_back(tree.size() - 1);
}

} // namespace

Jets softDrop(const Declustering& jets, const SoftDropCondition& condition, bool tagging) {
  return groomEach(jets, [&](Tree tree, Span<const Particle>, Buffer<int>& kept) {
    const int subjet = condition.firstPassing(tree);
    const bool passed = !tree[subjet].isParticle();
    if (passed || !tagging) kept.push_back(subjet);
    return passed ? splittingAt(tree, subjet) : Splitting::none();
  });
}

Jets recursiveSoftDrop(const Declustering& jets, const SoftDropCondition& condition, int passes, bool dynamicRadius) {
  struct Branch {
    Splitting splitting;
    int subjet;
    double radius;

    bool operator<(const Branch& other) const { return splitting.delta < other.splitting.delta; }
  };
  return groomEach(jets, [&](Tree tree, Span<const Particle>, Buffer<int>& kept) {
    std::priority_queue<Branch, Buffer<Branch>> branches;
    const auto follow = [&](int subjet, double radius) {
      if (tree[subjet].isParticle()) kept.push_back(subjet);
      else branches.push({splittingAt(tree, subjet), subjet, radius});
    };
    follow(tree.size() - 1, condition.radius);
    Splitting first = Splitting::none();
    for (int passed = 0; !branches.empty();) {
      auto [splitting, subjet, radius] = branches.top();
      branches.pop();
      if (passed == passes) {
        kept.push_back(subjet);
        continue;
      }
      if (SoftDropCondition{condition.beta, condition.z_cut, radius}.passes(splitting)) {
        if (passed++ == 0) first = splitting;
        if (dynamicRadius) radius = splitting.delta;
        follow(tree[subjet].softer, radius);
      }
      follow(tree[subjet].harder, radius);
    }
    return first;
  });
}

Jets groomDynamically(const Declustering& jets, double a) {
  return groomEach(jets, [&](Tree tree, Span<const Particle>, Buffer<int>& kept) {
    kept.push_back(tree.size() - 1);
    Splitting hardest = Splitting::none();
    double highest = -1;
    for (const int subjet : HarderProngs(tree)) {
      const Splitting splitting = splittingAt(tree, subjet);
      const double hardness = splitting.z * (1 - splitting.z) * tree.hardness(subjet) * std::pow(splitting.delta, a);
      if (hardness > highest) highest = hardness, hardest = splitting, kept[0] = subjet;
    }
    return hardest;
  });
}

Jets trim(const Declustering& jets, JetAlgorithm algorithm, double radius, double share) {
  return groomEach(jets, [&](Tree tree, Span<const Particle> particles, Buffer<int>& kept) {
    const double cut = share * tree.hardness(tree.size() - 1);
    if (algorithm == JetAlgorithm::cambridge) {
      appendInclusiveSubjets(tree, radius, kept);
      kept.erase(std::remove_if(kept.begin(), kept.end(), [&](int subjet) { return tree.hardness(subjet) < cut; }),
                 kept.end());
    } else {
      kept = findJets(particles, {algorithm, radius, cut}).members;
    }
    return Splitting::none();
  });
}

} // namespace lundframe
