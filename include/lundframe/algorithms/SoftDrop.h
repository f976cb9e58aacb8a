#pragma once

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
               "Whether a jet in which no splitting passes is left empty. Otherwise it keeps one particle.");
    describeGroomedJets(s, "the splitting that passed");
    s.treatsJetsAlone();
  }

  explicit SoftDrop(Config config) : config_(validated<SoftDrop>(config)) {}

  Result operator()(const Declustering& jets) const { return softDrop(jets, config_, config_.tagging); }

private:
  Config config_;
};

LUNDFRAME_PRECOMPILED(Describer<SoftDrop, Binding>);

} // namespace lundframe
