#include "lundframe/common/wholeEvents.h"

namespace lundframe {
namespace {

const char* const readWholeEvents = "give it Jets(whole_event=True)";

} // namespace

void reviewCoverage(const Counts& counts, const std::string& remedy) {
  constexpr double fewestEvents = 3;
  const double events = counts.at("events");
  refuseIfMost(counts.at("only_jets"), events, fewestEvents,
               "hold nothing but jets, and it needs all particles: " + (readWholeEvents + remedy), "events");
  refuseIfMost(counts.at("narrow"), events, fewestEvents,
               "have no particle beyond 0.8 rapidity_max: lower that to where the particles end", "events");
}

void WholeEventConfig::requireWholeEvents(const Lineage& lineage) const {
  if (lineage.radius > 0)
    throw ConfigurationError("its input is jets of radius " + toText(lineage.radius) +
                             ", but it needs all particles: " + readWholeEvents + ", or put it before JetFinder");
  if (lineage.is_weighted && !allow_weights)
    throw ConfigurationError("its particles are read with weights, and PUPPI's leave nearly no background: give it "
                             "Jets(whole_event=True, weight=\"\"), or set allow_weights");
}

void requireWeightedAlike(const Lineage& lineage) {
  for (const Lineage& background : lineage.other_inputs)
    if (background.is_weighted != lineage.is_weighted)
      throw ConfigurationError(std::string("its jets are read ") + (lineage.is_weighted ? "with" : "without") +
                               " weights such as PUPPI's, but its background is measured " +
                               (background.is_weighted ? "with" : "without") +
                               " them: find the jets among the particles in which the background is measured");
}

} // namespace lundframe
