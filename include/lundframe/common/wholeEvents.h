#pragma once

#include "lundframe/core/Jets.h"
#include "lundframe/framework/algorithm.h"

// A background comes out near 0 if it is measured in jets alone, beyond the detector, or after PUPPI. These checks
// refuse such inputs.
namespace lundframe {

/// Declares the counters that `reviewCoverage` judges. `coverage` gives the Coverage of a result.
template <class Schema, class Getter> void countCoverage(Schema& s, Getter coverage) {
  const auto with = [=](Coverage value) {
    return [=](const typename Schema::Result& result) { return coverage(result) == value; };
  };
  s.counter("events", [](const typename Schema::Result&) { return 1; }, "events");
  s.counter("only_jets", with(Coverage::only_jets), "events that seem to hold nothing but jets");
  s.counter("narrow", with(Coverage::narrow), "events whose particles end well before rapidity_max");
}

/// Throws a ConfigurationError if most events hold only jets, or end well before the rapidity that was asked for.
/// `remedy` is added to the advice for the first case.
void reviewCoverage(const Counts& counts, const std::string& remedy = "");

/// The property of the algorithms that measure a background in a whole event.
struct WholeEventConfig {
  bool allow_weights = false;

  template <class Schema> static void describe(Schema& s) {
    s.property("allow_weights", &WholeEventConfig::allow_weights,
               "Whether to accept particles that were read with weights. PUPPI's leave nearly no background.")
        .leavesResultsAlone();
  }

  /// Throws a ConfigurationError if the input is known to be jets, or has weights that are not allowed.
  void requireWholeEvents(const Lineage& lineage) const;
};

/// Throws a ConfigurationError if only one of a subtraction's inputs, the jets and the background, has weights.
void requireWeightedAlike(const Lineage& lineage);

} // namespace lundframe
