#pragma once

#include "lundframe/core/LundPlane.h"
#include "lundframe/core/measurement.h"
#include "lundframe/framework/algorithm.h"

namespace lundframe {

/// The inputs and the properties of every algorithm that fills histograms or responses.
struct TablesConfig {
  /// A variation has no more replicas than this. They serve only to estimate the noise of its shift.
  static constexpr int replicasOfVariations = 32;

  int replicas = 0;
  std::string folder;

  template <class Schema> static void describe(Schema& s) {
    s.input("weight", "The event weight; in a job, the column Input_weight.");
    s.input("seed", "A number that identifies the event; in a job, the column Input_seed.");
    s.property("replicas", &TablesConfig::replicas, between(0, 1000), "The number of bootstrap replicas.");
    s.property("folder", &TablesConfig::folder,
               "The output's folder for its histograms. By default they are at the top.");
    s.drawsRandomNumbers(s.config().replicas > 0);
  }

  /// The tables of histograms with these names, each in a folder of its own unless its name is empty. Throws a
  /// ConfigurationError unless the names are plain and the tables can be held.
  TableLayout layout(int jetBins, const std::vector<std::string>& names, const std::vector<HistogramShape>& shapes,
                     bool withMatrices) const;

  /// The nominal tables, or those of a variation.
  static TableLayout layoutFor(bool nominal, TableLayout layout);
};

/// Throws a ConfigurationError unless each list of edges, given with its name, rises and their bins can be numbered.
void requireBins(const std::vector<std::pair<std::string, std::vector<double>>>& axes);

/// Throws a ConfigurationError unless the declusterer upstream lists the plane.
void requirePlane(const Acceptance& acceptance, const Lineage& lineage);

template <class Schema> void describeAcceptance(Schema& s) {
  s.property("pt_edges", &Acceptance::pt_edges, atLeast(0, "GeV"),
             "The edges of the bins in the pt of the jet's axis, or for e+e- in its energy.")
      .limitsJetPt();
  s.property("plane", &Acceptance::plane, oneOf({"primary", "secondary", "every_secondary", "all"}),
             "The primary plane, that of the leading emission, those of all primary emissions together, or every "
             "emission that the declusterer lists.");
  s.property("z_cut", &Acceptance::z_cut, between(0, 0.5), "The leading emission is the first with a larger z.");
}

/// The properties that LundDensity and LundResponse share.
struct PlaneConfig : Acceptance, PlaneAxes, TablesConfig {
  template <class Schema> static void describe(Schema& s) {
    s.property("radius", &PlaneAxes::radius, above(0), "The R of the first axis, ln(R/Δ).");
    s.property("angle_edges", &PlaneAxes::angle_edges, between(-50, 50),
               "The edges in ln(R/Δ), or for e+e- in η + ln R.");
    s.property("variable", &PlaneAxes::variable, oneOf({"kt", "kt_sin", "kappa", "z"}),
               "The second axis: ln(kt/GeV), the same with sin Δ in place of Δ, ln κ, or ln(1/z).");
    s.property("edges", &PlaneAxes::edges, between(-50, 50), "The edges on the second axis.");
    describeAcceptance(s);
    TablesConfig::describe(s);
  }

  /// Throws a ConfigurationError unless the edges rise.
  LundPlane checkedPlane() const;

  TableLayout layout(const LundPlane& lundPlane, bool withMatrices) const {
    return TablesConfig::layout(lundPlane.binning().jetBins(), {""}, lundPlane.binning().shapes(), withMatrices);
  }
};

/// These make the branches and counts of a DensityEntry. They are in the library for the same reason as jetBranches.
namespace densityBranches {
Array<int> jetBins(const DensityEntry& entry);
int jets(const DensityEntry& entry), firstHistogram(const DensityEntry& entry);
} // namespace densityBranches

/// The property, the branch and the counter that LundDensity and HistogramFiller share.
struct DensityConfig {
  bool covariance = true;

  template <class Schema> static void describe(Schema& s) {
    s.property("covariance", &DensityConfig::covariance,
               "Whether to fill the covariance between bins, which limits their number to 4000.");
    s.output("bin", &densityBranches::jetBins, "Each jet's bin of pt, or -1.");
    s.counter("jets", &densityBranches::jets, "jets in the bins");
  }
};

LUNDFRAME_PRECOMPILED(OutputNode<DensityEntry, const void*>);
LUNDFRAME_PRECOMPILED(OutputNode<DensityEntry, Array<int>>);
LUNDFRAME_PRECOMPILED(CountNode<DensityEntry>);

} // namespace lundframe
