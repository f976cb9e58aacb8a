#pragma once

#include "lundframe/common/emissionOutputs.h"

namespace lundframe {

/// Lists the emissions along the branch that holds a tagged particle, such as a heavy hadron. That branch takes the
/// harder prong's place in every variable, so z can exceed 0.5. Whatever follows LundDeclusterer can follow this.
class TaggedWalk {
public:
  using Config = EmissionConfig;
  using Result = Declustering;

  template <class Schema> static void describe(Schema& s) {
    s.input("lund", "The declustered jets. Their whole tree counts, whatever the cuts on emissions.");
    s.input("tags", "A number for each of the input's particles, which is not 0 for those that are tagged.");
    Config::describe(s);
    s.counter("untagged", &untagged, "jets with no tagged particle, and so no emissions");
  }

  explicit TaggedWalk(Config config) : config_(validated<TaggedWalk>(config)) { config.requireRange(); }

  void connect(Lineage& lineage) const { config_.record(lineage); }

  Result operator()(const Declustering& jets, const Array<int>& tags) const { return followTags(jets, tags, config_); }

private:
  static int untagged(const Declustering& jets) {
    int count = 0;
    for (const DeclusteredJet& jet : jets) count += jet.subjets == 0;
    return count;
  }

  Config config_;
};

LUNDFRAME_PRECOMPILED(CallNode<Declustering, Declustering, Array<int>>);
LUNDFRAME_PRECOMPILED(CountNode<Declustering>);

} // namespace lundframe
