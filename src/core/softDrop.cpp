#include "lundframe/core/softDrop.h"

#include "lundframe/core/JetRadii.h"

namespace lundframe {

void appendMembers(Span<const Subjet> tree, int subjet, Span<const Particle> particles, Buffer<Particle>& members) {
  Buffer<std::uint8_t> inside(tree.size(), 0);
  inside[subjet] = 1;
  for (int i = subjet; i >= particles.size(); --i) inside[tree[i].harder] = inside[tree[i].softer] = inside[i];
  std::size_t size = members.size();
  members.resize(size + particles.size());
  for (int i = 0; i < particles.size(); size += inside[i++]) members[size] = particles[i];
  members.resize(size);
}

bool SoftDropCondition::passes(const Splitting& splitting) const {
  const double angle = splitting.delta / radius;
  const double scale = beta == 0 ? 1 : beta == 2 ? angle * angle : beta == -1 ? 1 / angle : std::pow(angle, beta);
  return splitting.balance() > z_cut * scale;
}

int SoftDropCondition::firstPassing(Span<const Subjet> tree) const {
  int subjet = tree.size() - 1;
  while (!tree[subjet].isParticle() && !passes(splittingAt(tree, subjet))) subjet = tree[subjet].harder;
  return subjet;
}

Jets softDrop(const Declustering& jets, const SoftDropCondition& condition, bool tagging) {
  Jets groomed;
  groomed.jets.reserve(jets.size());
  groomed.particles.reserve(jets.source.particles.size());
  for (int row = 0; row < jets.size(); ++row) {
    Jet jet = jets.source.jets[row];
    jet.groomed_at = Splitting::none();
    jet.reach = reachOf(jets.source, jet);
    if (const Span<const Subjet> tree = jets.tree(jets.jets[row]); !tree.empty()) {
      const int subjet = condition.firstPassing(tree);
      const bool passed = !tree[subjet].isParticle();
      if (passed) jet.groomed_at = splittingAt(tree, subjet);
      if (passed || !tagging) appendMembers(tree, subjet, jets.source.constituents(jet), groomed.particles);
    }
    groomed.closeJet(jet);
  }
  return groomed;
}

int softDropMultiplicity(Span<const Subjet> tree, const SoftDropCondition& condition, double deltaMin) {
  int count = 0;
  for (const int subjet : HarderProngs(tree)) {
    const Splitting splitting = splittingAt(tree, subjet);
    if (splitting.delta < deltaMin) break;
    count += condition.passes(splitting);
  }
  return count;
}

} // namespace lundframe
