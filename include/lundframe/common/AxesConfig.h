#pragma once

#include "lundframe/common/histogramProperties.h"

namespace lundframe {

/// The axes of any number of histograms, as properties. Each list but `edges` has an element for each axis.
struct AxesConfig : Acceptance, TablesConfig {
  std::vector<std::string> histograms, columns;
  std::vector<HistogramAxis::Per> per;
  std::vector<HistogramAxis::Transform> transforms;
  std::vector<double> divisors;
  std::vector<int> bins;
  std::vector<double> edges;

  template <class Schema> static void describe(Schema& s) {
    using C = AxesConfig;
    s.property("histograms", &C::histograms,
               "For each axis, the name of its histogram. The axes of a histogram follow each other.");
    s.property("columns", &C::columns, "For each axis, the column with its values.");
    s.property("per", &C::per, oneOf({"jet", "emission"}), "For each axis, what its column has one value for.");
    s.property("transforms", &C::transforms, oneOf({"none", "ln", "minus_ln", "log10", "abs"}),
               "For each axis, the function f of its coordinate x = f(value / divisor).");
    s.property("divisors", &C::divisors, above(0), "For each axis, that divisor.");
    s.property("bins", &C::bins, atLeast(1), "For each axis, its number of bins.");
    s.property("edges", &C::edges, between(-1e30, 1e30), "The edges in x of all the axes, one axis after another.");
    describeAcceptance(s);
    TablesConfig::describe(s);
  }

  /// Throws a ConfigurationError unless the lists fit each other and the edges rise.
  Binning checkedBinning() const;

  TableLayout layout(const Binning& binning, bool withMatrices) const;
};

} // namespace lundframe
