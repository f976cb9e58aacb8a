#pragma once

#include "lundframe/common/valueOutputs.h"
#include "lundframe/core/Reweighting.h"

namespace lundframe {

/// Weights each simulated jet by the ratio of data to simulation in the Lund planes of its subjets (arXiv:2507.07775).
/// The weights are raw: `lundframe reweight` normalises them over the whole sample.
class LundReweighter {
public:
  struct Config : ReweightingRules {
    std::string ratio;
    double radius = 0;
  };
  using Result = JetWeights;

  template <class Schema> static void describe(Schema& s) {
    s.input("jets", "The simulated jets, with all their constituents.");
    s.input("quark_eta", "The pseudorapidity of each quark and lepton of the hard process, in the whole event.");
    s.input("quark_phi", "Their azimuths.");
    s.input("quark_id", "Their PDG ids. All but those of leptons, 11 to 16, count as quarks.");
    s.property("ratio", &Config::ratio, "The ratio file: one of CMS's, or one from `lundframe reweight ratio`.")
        .namesFile();
    s.property("radius", &Config::radius, between(0, 10),
               "The quarks within this distance of a jet are its prongs. With 0 it is the jets' radius, or 0.8 if "
               "nothing states that.");
    s.property("measured_pt_min", &Config::measured_pt_min, atLeast(0, "GeV"),
               "The factors of a softer subjet come from the fits in 1/pt.");
    s.property("measured_pt_max", &Config::measured_pt_max, above(0, "GeV"),
               "The factors of a subjet with this pt or more come from those fits too.");
    s.property("toys", &Config::toys, between(0, 1000), "The number of toys of each kind.");
    s.property("seed", &Config::seed, atLeast(0), "The seed of the toys, which are the same for every jet and job.");

    const auto floatsAt = [](int column) {
      return [column](const Result& weights) { return floatColumn(weights.values, column); };
    };
    const auto intsAt = [](int column) {
      return [column](const Result& weights) { return intColumn(weights.values, column); };
    };
    s.output("raw", floatsAt(Result::nominal), "The weight before normalisation. It is 1 for a jet with no prong.")
        .perJet();
    s.output("rawSysUp", floatsAt(Result::sys_up), "The weight with the ratio's systematic uncertainty added.");
    s.output("rawSysDown", floatsAt(Result::sys_down), "The weight with that uncertainty subtracted.");
    s.output("rawBUp", floatsAt(Result::b_up), "The weight times the ratio of b to light quarks, for subjets of a b.");
    s.output("rawBDown", floatsAt(Result::b_down), "The weight divided by that ratio.");
    s.output("rawProngsUp", floatsAt(Result::prongs_up),
             "The weight with one more subjet, where their number is in doubt.");
    s.output("rawProngsDown", floatsAt(Result::prongs_down),
             "The weight with one subjet fewer, where their number is in doubt.");
    s.output("rawUnclusteredUp", floatsAt(Result::unclustered_up), "The weight, times 5 if match is 2.");
    s.output("rawUnclusteredDown", floatsAt(Result::unclustered_down), "The weight, divided by 5 if match is 2.");
    s.output("rawStatToys", &statToys, "The weights of the toys of the ratio's bins, jet by jet.")
        .onlyWith("toys above 0", s.config().toys > 0)
        .inRowsOf(s.config().toys);
    s.output("rawPtToys", &ptToys, "The weights of the toys of the fits in 1/pt, jet by jet.")
        .onlyWith("toys above 0", s.config().toys > 0)
        .inRowsOf(s.config().toys);
    s.output("prongs", intsAt(Result::prongs), "The number of quarks within the radius. It is 0 for an empty jet.");
    s.output("match", intsAt(Result::match),
             "0 if each subjet has exactly one quark, and otherwise 1. It is 2 if the match also fails with one subjet "
             "more or fewer.");
    s.output("axisPt", floatsAt(Result::pt), "The pt of the jet's axis, in GeV, whose spectrum can be restored.");
    s.output("nCells", intsAt(Result::cell_count), "The number of the jet's emissions in the next three branches.");
    s.output("cell", &cells,
             "For the distortion: 10000 i + 100 j + k, for an emission in the bins i, j and k of the ratio, from 1.")
        .inRowsOf(1);
    s.output("cellUse", &uses, "1 if the emission gives a factor, plus 2 if it is in the plane of well-matched jets.")
        .inRowsOf(1);
    s.output("cellShare", &shares, "The cell's share of its bin of pt in the ratio's own simulation.").inRowsOf(1);
    s.counter("reweighted", &Result::reweighted, "jets with a prong");
    s.counter("badly_matched", &Result::badly_matched, "of those with a bad match");
  }

  explicit LundReweighter(const Config& config);

  void connect(const Lineage& lineage);

  Result operator()(const Jets& jets, const Array<float>& eta, const Array<float>& phi, const Array<int>& id) const;

private:
  static Array<float> statToys(const Result& weights), ptToys(const Result& weights), shares(const Result& weights);
  static Array<int> cells(const Result& weights), uses(const Result& weights);

  double radius_;
  Reweighting reweighting_;
};

LUNDFRAME_PRECOMPILED(CallNode<JetWeights, Jets, Array<float>, Array<float>, Array<int>>);
LUNDFRAME_PRECOMPILED(OutputNode<JetWeights, Array<float>>);
LUNDFRAME_PRECOMPILED(OutputNode<JetWeights, Array<int>>);
LUNDFRAME_PRECOMPILED(CountNode<JetWeights>);

} // namespace lundframe
