#pragma once

#include "lundframe/common/valueOutputs.h"
#include "lundframe/core/FlowPolynomials.h"

namespace lundframe {

/// The energy flow polynomials (arXiv:1712.07124): a branch for each multigraph, named after its edges. That of
/// ab_ac is the sum of z(a) z(b) z(c) theta(a, b) theta(a, c) over all constituents a, b and c.
class EnergyFlowPolynomials {
public:
  struct Config {
    int degree = 4;
    double beta = 1, kappa = 1;
    bool connected_only = false;
  };
  using Result = JetValues;

  template <class Schema> static void describe(Schema& s) {
    s.input("jets", "The jets, groomed or not.");
    s.property("degree", &Config::degree, between(1, FlowPolynomials::maxDegree),
               "The largest number of edges in a graph. A jet may have 1000 constituents, or 400 from degree 6 on.");
    s.property("beta", &Config::beta, between(0.01, 10), "Each edge gives a factor θ = Δ^beta.");
    s.property("kappa", &Config::kappa, between(0, 10),
               "Each vertex gives a factor z^kappa, with z a share of the scalar pt.");
    s.property("connected_only", &Config::connected_only,
               "Whether to leave out the graphs of several parts, which are the products of their parts.");

    const FlowPolynomials& all = FlowPolynomials::upTo(std::clamp(s.config().degree, 1, FlowPolynomials::maxDegree));
    const int count = s.config().connected_only ? all.connected() : static_cast<int>(all.names().size());
    for (int column = 0; column < count; ++column)
      s.output(all.names()[column], floats(column),
               column == 0                ? "The sum of z."
               : column < all.connected() ? "A connected graph."
                                          : "A product of connected graphs.");
    s.treatsJetsAlone();
  }

  explicit EnergyFlowPolynomials(const Config& config)
      : config_(config), polynomials_(&FlowPolynomials::upTo(validated<EnergyFlowPolynomials>(config).degree)) {}

  Result operator()(const Jets& jets) const {
    JetValues values;
    for (const Jet& jet : jets) values.append((*polynomials_)(jets.constituents(jet), config_.kappa, config_.beta));
    return values;
  }

private:
  Config config_;
  const FlowPolynomials* polynomials_;
};

} // namespace lundframe
