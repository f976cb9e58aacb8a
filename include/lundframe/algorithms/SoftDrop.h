#pragma once

#include "lundframe/common/jetOutputs.h"
#include "lundframe/common/softDropProperties.h"

namespace lundframe {

/// Grooms each jet by soft drop (arXiv:1402.2657), which with beta = 0 is the modified mass-drop tagger.
class SoftDrop {
public:
  struct Config : SoftDropCondition {
    bool tagging = false;
  };
  using Result = Jets;

  template <class Schema> static void describe(Schema& s) {
    describeSoftDrop(s);
    s.property("tagging", &Config::tagging,
               "Whether a jet in which no splitting passes is left empty, and not with one particle.");
    s.keepsJetsOf("lund");
    describeJetOutputs(s);
    s.output("zg", &passed<&Splitting::z>, "z of the splitting that passed; -1 if none did.");
    s.output("rg", &passed<&Splitting::delta>, "Its delta; -1 if none did.");
    s.output("ktg", &passed<&Splitting::kt>, "Its kt in GeV; -1 if none did.");
  }

  explicit SoftDrop(Config config) : config_(validated<SoftDrop>(config)) {}

  Result operator()(const Declustering& jets) const { return softDrop(jets, config_, config_.tagging); }

private:
  template <double Splitting::* field> static Array<float> passed(const Jets& jets) {
    return tabulate<float>(jets, [](const Jet& jet) { return jet.groomed_at.*field; });
  }

  Config config_;
};

LUNDFRAME_PRECOMPILED(CallNode<Jets, Declustering>);

} // namespace lundframe
