#pragma once

#include "lundframe/core/measurement.h"
#include "lundframe/framework/algorithm.h"

namespace lundframe {

/// What LundDensity and LundResponse have in common.
struct PlaneConfig : PlaneSettings {
  int replicas = 0;
  std::string folder;

  template <class Schema> static void describe(Schema& s) {
    using C = PlaneConfig;
    s.input("weight", "The event weight; in a job, the column Input_weight.");
    s.input("seed", "A number that identifies the event; in a job, the column Input_seed.");
    s.property("radius", &C::radius, above(0), "The R of ln(R/delta).");
    s.property("angle_edges", &C::angle_edges, between(-50, 50), "The bins in ln(R/delta).");
    s.property("variable", &C::variable, oneOf({"kt", "kt_sin", "kappa", "z"}),
               "The other axis: ln(kt/GeV), the same with sin(delta) for delta, ln(kappa) or ln(1/z).");
    s.property("edges", &C::edges, between(-50, 50), "The bins on the other axis.");
    s.property("pt_edges", &C::pt_edges, atLeast(0, "GeV"), "The bins in the pt of the jet's axis.").limitsJetPt();
    s.property("plane", &C::plane, oneOf({"primary", "secondary", "every_secondary"}),
               "The primary plane, that of the leading emission, or those of all primary emissions together.");
    s.property("z_cut", &C::z_cut, between(0, 0.5), "The leading emission is the first with a larger z.");
    s.property("replicas", &C::replicas, between(0, 1000), "The number of bootstrap replicas.");
    s.property("folder", &C::folder, "Where in the output its histograms go; by default at the top.");
    s.drawsRandomNumbers(s.config().replicas > 0);
  }

  /// Throws a ConfigurationError unless the edges rise and the tables can be held.
  PlaneBinning checkedBinning(bool withMatrices) const;

  /// Throws a ConfigurationError unless the declusterer upstream lists the plane.
  void requirePlane(const Lineage& lineage) const;

  Sums inFolder(Sums sums) const;
};

} // namespace lundframe
