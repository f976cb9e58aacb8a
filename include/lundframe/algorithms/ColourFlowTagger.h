#pragma once

#include "lundframe/common/valueOutputs.h"
#include "lundframe/core/analyticScores.h"
#include "lundframe/core/softDrop.h"

namespace lundframe {

/// Scores H -> bb against g -> bb by the flow of colour (arXiv:2407.04897, Eqs. 5.18 and 5.34).
class ColourFlowTagger {
public:
  struct Config {
    double z_cut = 0.1;
    double kt_min = 1;
  };
  using Result = JetValues;

  template <class Schema> static void describe(Schema& s) {
    s.input("lund", "The declustered jets. Their whole tree counts, whatever the cuts on emissions.");
    s.property("z_cut", &Config::z_cut, between(0, 0.5), "The quarks are the first primary splitting with a larger z.");
    s.property("kt_min", &Config::kt_min, atLeast(0, "GeV"), "The lowest kt of an emission that can be the gluon.");
    s.output("score", floats(0), "ln(p_Higgs / p_gluon). All three are -999 for a jet with no such splitting.");
    s.output("sharing", floats(1), "The score's leading order, from how the quarks share the pt.");
    s.output("emission", floats(2),
             "The rest of the score, from the direction of the hardest gluon; 0 if there is none.");
    s.treatsJetsAlone();
  }

  explicit ColourFlowTagger(Config config) : config_(validated<ColourFlowTagger>(config)) {}

  void connect(const Lineage& lineage) const { lineage.requireProtonKinematics("its score"); }

  Result operator()(const Declustering& jets) const {
    JetValues values;
    for (const DeclusteredJet& jet : jets) {
      const Tree tree = jets.tree(jet);
      const int pair = tree.empty() ? -1 : SoftDropCondition{0, config_.z_cut}.firstPassing(tree);
      if (pair < 0 || tree[pair].isParticle()) {
        values.append({unscored, unscored, unscored});
      } else {
        const ColourFlow flow(tree, pair, config_.kt_min);
        values.append({flow.sharing + flow.emission, flow.sharing, flow.emission});
      }
    }
    return values;
  }

private:
  Config config_;
};

} // namespace lundframe
