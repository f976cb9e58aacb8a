#pragma once

#include "lundframe/common/softDropProperties.h"

namespace lundframe {

/// Trims each jet (arXiv:0912.1342): it keeps the small subjets that carry enough of the jet's pt.
class Trimming {
public:
  struct Config {
    JetAlgorithm algorithm = JetAlgorithm::cambridge;
    double radius = 0.2;
    double f_cut = 0.05;
  };
  using Result = Jets;

  template <class Schema> static void describe(Schema& s) {
    s.input("lund", "The declustered jets. Their whole tree counts, whatever the cuts on emissions.");
    s.property("algorithm", &Config::algorithm, oneOf({"cambridge", "kt", "antikt"}),
               "The subjets' algorithm. Cambridge/Aachen's are read from the tree, and the others are found anew.");
    s.property("radius", &Config::radius, between(0.001, 100), "The subjets' radius.");
    s.property("f_cut", &Config::f_cut, between(0, 1), "Keep subjets with at least this share of the jet's pt.");
    s.keepsJetsOf("lund");
    describeJetOutputs(s);
    s.treatsJetsAlone();
  }

  explicit Trimming(Config config) : config_(validated<Trimming>(config)) {}

  void connect(const Lineage& lineage) const {
    if (config_.algorithm != JetAlgorithm::cambridge)
      lineage.requireProtonKinematics("an algorithm other than cambridge");
    else if (!lineage.has_angular_tree)
      throw ConfigurationError(
          "algorithm is cambridge, so the declusterer before it needs algorithm=\"cambridge\" too");
  }

  Result operator()(const Declustering& jets) const {
    return trim(jets, config_.algorithm, config_.radius, config_.f_cut);
  }

private:
  Config config_;
};

} // namespace lundframe
