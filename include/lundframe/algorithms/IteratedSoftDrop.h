#pragma once

#include "lundframe/common/softDropProperties.h"
#include "lundframe/common/valueOutputs.h"

namespace lundframe {

/// Counts the primary splittings that pass the soft-drop condition (arXiv:1704.06266).
class IteratedSoftDrop {
public:
  struct Config : SoftDropCondition {
    Config() : SoftDropCondition{-1, 0.007} {}
    double delta_min = 0;
  };
  using Result = JetValues;

  template <class Schema> static void describe(Schema& s) {
    describeSoftDrop(s);
    s.property("delta_min", &Config::delta_min, atLeast(0), "The count ends at the first narrower splitting.");
    s.output("multiplicity", ints(0), "The number of splittings that pass.");
    s.treatsJetsAlone();
  }

  explicit IteratedSoftDrop(Config config) : config_(validated<IteratedSoftDrop>(config)) {}

  Result operator()(const Declustering& jets) const {
    JetValues values;
    for (const DeclusteredJet& jet : jets)
      values.append({static_cast<double>(softDropMultiplicity(jets.tree(jet), config_, config_.delta_min))});
    return values;
  }

private:
  Config config_;
};

} // namespace lundframe
