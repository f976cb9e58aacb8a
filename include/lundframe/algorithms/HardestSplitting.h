#pragma once

#include "lundframe/common/valueOutputs.h"
#include "lundframe/core/splittings.h"

namespace lundframe {

/// The splitting with the largest kt on each jet's primary plane.
class HardestSplitting {
public:
  struct Config {};
  using Result = JetValues;

  template <class Schema> static void describe(Schema& s) {
    s.input("lund", "The declustered jets. Their whole tree counts, whatever the cuts on emissions.");
    s.output("kt", floats(0),
             "The splitting's kt, in GeV. All four branches are -1 for a jet with under two constituents.");
    s.output("delta", floats(1), "The distance Δ between its prongs.");
    s.output("z", floats(2), "The softer prong's share of the prongs' scalar pt.");
    s.output("mass", floats(3), "The mass of the pair in GeV; negative where its square is.");
    s.treatsJetsAlone();
  }

  explicit HardestSplitting(Config) {}

  Result operator()(const Declustering& jets) const {
    JetValues values;
    for (const DeclusteredJet& jet : jets) {
      const Tree tree = jets.tree(jet);
      const int subjet = hardestSplitting(tree, tree.size() - 1);
      const Splitting found = subjet < 0 ? Splitting::none() : splittingAt(tree, subjet);
      values.append({found.kt, found.delta, found.z, subjet < 0 ? undefined : tree[subjet].mass()});
    }
    return values;
  }
};

} // namespace lundframe
