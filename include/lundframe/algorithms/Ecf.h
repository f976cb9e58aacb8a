#pragma once

#include "lundframe/common/valueOutputs.h"
#include "lundframe/core/correlators.h"

namespace lundframe {

/// The energy correlation functions of two and three particles, and their ratios C2 and D2 (arXiv:1409.6298).
class Ecf {
public:
  struct Config {
    double beta = 2;
  };
  using Result = JetValues;

  template <class Schema> static void describe(Schema& s) {
    s.input("jets", "The jets, groomed or not.");
    s.property("beta", &Config::beta, between(0.01, 10),
               "The angular exponent β. Unless it is 2, a jet may have at most 3000 constituents.");
    s.output("e2", floats(0), "The sum over pairs of z(i) z(j) Δ(i, j)^β, with z a share of the scalar pt.");
    s.output("e3", floats(1), "The sum over triples of z(i) z(j) z(k) (Δ(i, j) Δ(i, k) Δ(j, k))^β.");
    s.output("c2", floats(2), "C2 = e3 / e2²; -1 where e2 is 0.");
    s.output("d2", floats(3), "D2 = e3 / e2³; -1 where e2 is 0.");
    s.treatsJetsAlone();
  }

  explicit Ecf(Config config) : config_(validated<Ecf>(config)) {}

  Result operator()(const Jets& jets) const {
    JetValues values;
    for (const Jet& jet : jets) {
      const Correlators sums = correlate(jets.constituents(jet), config_.beta);
      values.append({sums.e2, sums.e3, sums.c2(), sums.d2()});
    }
    return values;
  }

private:
  Config config_;
};

} // namespace lundframe
