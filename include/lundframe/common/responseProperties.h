#pragma once

#include "lundframe/common/histogramProperties.h"
#include "lundframe/common/jetOutputs.h"

namespace lundframe {

/// The properties, branches and counters that LundResponse and ResponseFiller share.
struct MatchingConfig : MatchingRules {
  template <class Schema> static void describe(Schema& s) {
    using Entry = ResponseEntry;
    s.property("jet_distance", &MatchingRules::jet_distance, above(0),
               "The largest distance ΔR between the axes of matched jets.");
    s.property("emission_distance", &MatchingRules::emission_distance, above(0),
               "The largest distance ΔR between the softer prongs of matched emissions.");

    s.output("measuredIdx", &each<&Entry::rows, &Match::measured>,
             "For each jet of either level, its row at detector level, or -1.");
    s.output("truthIdx", &each<&Entry::rows, &Match::truth>, "Its row at truth level, or -1.");
    s.output("measuredBin", &each<&Entry::jets, &Match::measured>, "Its bin of pt at detector level, or -1.");
    s.output("truthBin", &each<&Entry::jets, &Match::truth>, "Its bin of pt at truth level, or -1.");
    s.counter("matched", &count<true, true>, "jets in the bins at both levels");
    s.counter("fakes", &count<true, false>, "jets in the bins at detector level only");
    s.counter("misses", &count<false, true>, "jets in the bins at truth level only");
  }

  static void review(const Counts& counts) {
    if (std::min(counts.at("fakes"), counts.at("misses")) > 20 + 10 * counts.at("matched"))
      throw ConfigurationError(
          "hardly any jets match: the two levels are not the same jets, or jet_distance is too small");
  }

private:
  template <auto list, auto level> static Array<int> each(const ResponseEntry& entry) {
    return tabulate<int>(entry.*list, std::mem_fn(level));
  }

  template <bool measured, bool truth> static int count(const ResponseEntry& entry) {
    int jets = 0;
    for (const Match& bins : entry.jets) jets += (bins.measured >= 0) == measured && (bins.truth >= 0) == truth;
    return jets;
  }
};

LUNDFRAME_PRECOMPILED(OutputNode<ResponseEntry, const void*>);
LUNDFRAME_PRECOMPILED(OutputNode<ResponseEntry, Array<int>>);
LUNDFRAME_PRECOMPILED(CountNode<ResponseEntry>);

} // namespace lundframe
