#include "lundframe/core/subjets.h"

#include "lundframe/core/areas.h"
#include "lundframe/core/findJets.h"

namespace lundframe {

ExclusiveWalk::ExclusiveWalk(Span<const Subjet> tree)
    : tree_(tree), times_(tree.size(), -1.0), subjets_{tree.size() - 1} {
  for (int sum = (tree.size() + 1) / 2; sum < tree.size(); ++sum) {
    const Subjet &a = tree[tree[sum].harder], &b = tree[tree[sum].softer];
    times_[sum] = std::max({b.pt * b.pt * squaredDistance(a, b), times_[tree[sum].harder], times_[tree[sum].softer]});
  }
}

void ExclusiveWalk::undoMerger() {
  const auto earlier = [&](int a, int b) { return times_[a] < times_[b]; };
  const Subjet& undone = tree_[subjets_.front()];
  std::pop_heap(subjets_.begin(), subjets_.end(), earlier);
  subjets_.pop_back();
  for (const int prong : {undone.harder, undone.softer}) {
    subjets_.push_back(prong);
    std::push_heap(subjets_.begin(), subjets_.end(), earlier);
  }
}

Jets exclusiveSubjets(const Jets& jets, int countMax, double ktMin) {
  Jets result;
  result.particles.reserve(jets.particles.size());
  for (int row = 0; row < jets.size(); ++row) {
    const Span<const Particle> particles = jets.constituents(jets.jets[row]);
    if (particles.empty()) continue;
    const Buffer<Subjet> tree = treeOf(particles, JetAlgorithm::kt);
    ExclusiveWalk walk(tree);
    while (walk.subjets().size() < countMax && walk.nextKt2() >= ktMin * ktMin) walk.undoMerger();
    const FoundJets found = jetsOfForest(tree, particles.size(), walk.subjets());
    for (const FoundJet& subjet : found) {
      appendFoundJet(found, subjet, particles, result);
      result.jets.back().parent = row;
    }
  }
  shareGhosts(jets, result);
  return result;
}

} // namespace lundframe
