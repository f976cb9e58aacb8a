#pragma once

#include "lundframe/common/jetOutputs.h"
#include "lundframe/common/planeProperties.h"

namespace lundframe {

/// Matches jets and then emissions between detector and truth level, and fills the response, fakes and misses.
class LundResponse {
public:
  struct Config : PlaneConfig, MatchingRules {};
  using Result = ResponseEntry;

  template <class Schema> static void describe(Schema& s) {
    s.input("measured", "The declustered jets at detector level.");
    s.input("truth", "The declustered jets at truth level.");
    PlaneConfig::describe(s);
    s.property("jet_distance", &Config::jet_distance, above(0), "How far apart the axes of matched jets may be.");
    s.property("emission_distance", &Config::emission_distance, above(0),
               "How far apart the softer prongs of matched emissions may be.");

    s.output("measuredIdx", &each<&Result::rows, &Match::measured>,
             "A row is a jet: its row at detector level, or -1.");
    s.output("truthIdx", &each<&Result::rows, &Match::truth>, "Its row at truth level, or -1.");
    s.output("measuredBin", &each<&Result::jets, &Match::measured>, "Its bin of pt at detector level, or -1.");
    s.output("truthBin", &each<&Result::jets, &Match::truth>, "Its bin of pt at truth level, or -1.");
    s.counter("matched", &count<true, true>, "jets in the bins at both levels");
    s.counter("fakes", &count<true, false>, "jets in the bins at detector level only");
    s.counter("misses", &count<false, true>, "jets in the bins at truth level only");
  }

  explicit LundResponse(const Config& config)
      : config_(validated<LundResponse>(config)), binning_(config.checkedBinning(true)) {}

  void connect(const Lineage& lineage) const { config_.requirePlane(lineage); }

  Result operator()(const Declustering& measured, const Declustering& truth, double weight, double seed) const {
    return binResponse(binning_, config_, measured, truth, {weight, seed});
  }

  Sums sums(bool nominal) const { return config_.inFolder(responseSums(binning_, nominal ? config_.replicas : 0)); }

  void fill(const Result& entry, Sums& sums) const { addResponse(entry, sums); }

  void review(const Counts& counts) const {
    if (std::min(counts.at("fakes"), counts.at("misses")) > 20 + 10 * counts.at("matched"))
      throw ConfigurationError(
          "hardly any jets match: the two levels are not the same jets, or jet_distance is too small");
  }

private:
  template <auto list, auto level> static Array<int> each(const Result& entry) {
    return tabulate<int>(entry.*list, std::mem_fn(level));
  }

  template <bool measured, bool truth> static int count(const Result& entry) {
    int jets = 0;
    for (const Match& bins : entry.jets) jets += (bins.measured >= 0) == measured && (bins.truth >= 0) == truth;
    return jets;
  }

  Config config_;
  PlaneBinning binning_;
};

LUNDFRAME_PRECOMPILED(CallNode<ResponseEntry, Declustering, Declustering, double, double>);
LUNDFRAME_PRECOMPILED(OutputNode<ResponseEntry, const void*>);
LUNDFRAME_PRECOMPILED(OutputNode<ResponseEntry, Array<int>>);
LUNDFRAME_PRECOMPILED(CountNode<ResponseEntry>);

} // namespace lundframe
