#pragma once

#include "lundframe/framework/book/Step.h"

#include <cstdint>

/// Python's first use of each member of a std::vector has the interpreter compile it, which takes up to 40 ms. So a job
/// gives and takes its lists through these, which are in the library.
namespace lundframe {

void appendText(std::vector<std::string>& texts, const std::string& text);

/// The texts in one, each followed by a null character.
std::string packedTexts(const std::vector<std::string>& texts);

/// The step's `review`, or its `reviewFile`. `counts` is the address of a double for each of its counters.
void reviewCounts(const Step& step, std::uintptr_t counts, bool ofWholeJob);

/// Collects a step's inputs one call at a time.
class StepBuilder {
public:
  StepBuilder();
  ~StepBuilder();
  void readStep(const Step& step);
  void readColumn(const std::string& column);
  Step build(const std::string& name, const Description& description) const;

private:
  std::vector<Input> inputs_;
};

} // namespace lundframe
