#pragma once

#include "lundframe/common/emissionOutputs.h"

namespace lundframe {

/// Reclusters each jet and lists its emissions: the primary Lund plane, and on request the other planes.
class LundDeclusterer {
public:
  using Config = EmissionConfig;
  using Result = Declustering;

  template <class Schema> static void describe(Schema& s) {
    s.input("jets", "The jets to decluster.");
    s.property("algorithm", &Config::algorithm, oneOf({"cambridge", "kt", "antikt"}),
               "The reclustering, with unbounded radius and E-scheme recombination.");
    Config::describe(s);
  }

  explicit LundDeclusterer(Config config) : config_(validated<LundDeclusterer>(config)) { config.requireRange(); }

  void connect(Lineage& lineage) const { config_.record(lineage); }

  Result operator()(const Jets& jets) const { return decluster(jets, config_); }

private:
  Config config_;
};

LUNDFRAME_PRECOMPILED(CallNode<Declustering, Jets>);

} // namespace lundframe
