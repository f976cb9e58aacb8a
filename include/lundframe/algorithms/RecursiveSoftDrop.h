#pragma once

#include "lundframe/common/softDropProperties.h"

namespace lundframe {

/// Grooms each jet by recursive soft drop (arXiv:1804.03657), which goes on into both prongs of a splitting that
/// passes.
class RecursiveSoftDrop {
public:
  struct Config : SoftDropCondition {
    Config() : SoftDropCondition{1, 0.05} {}
    int n = -1;
    bool dynamic_radius = false;
  };
  using Result = Jets;

  template <class Schema> static void describe(Schema& s) {
    describeSoftDrop(s);
    s.property("n", &Config::n, atLeast(-1),
               "Grooming ends when this many splittings have passed, the widest first. 1 gives soft drop, and -1 sets "
               "no limit.");
    s.property("dynamic_radius", &Config::dynamic_radius,
               "Whether the Δ of a splitting that passes becomes the R0 of its prongs.");
    describeGroomedJets(s, "the first splitting that passed");
    s.treatsJetsAlone();
  }

  explicit RecursiveSoftDrop(Config config) : config_(validated<RecursiveSoftDrop>(config)) {}

  Result operator()(const Declustering& jets) const {
    return recursiveSoftDrop(jets, config_, config_.n, config_.dynamic_radius);
  }

private:
  Config config_;
};

} // namespace lundframe
