#include "lundframe/framework/book/forPython.h"

namespace lundframe {

void appendText(std::vector<std::string>& texts, const std::string& text) { texts.push_back(text); }

std::string packedTexts(const std::vector<std::string>& texts) {
  std::string packed;
  for (const std::string& text : texts) packed.append(text).push_back('\0');
  return packed;
}

void reviewCounts(const Step& step, std::uintptr_t counts, bool ofWholeJob) {
  const auto* const first = reinterpret_cast<const double*>(counts);
  const std::vector<double> values(first, first + (step.described() ? step.described()->counters.size() : 0));
  ofWholeJob ? step.review(values) : step.reviewFile(values);
}

StepBuilder::StepBuilder() = default;
StepBuilder::~StepBuilder() = default;
void StepBuilder::readStep(const Step& step) { inputs_.emplace_back(step); }
void StepBuilder::readColumn(const std::string& column) { inputs_.emplace_back(column); }
Step StepBuilder::build(const std::string& name, const Description& description) const {
  return {name, description, inputs_};
}

} // namespace lundframe
