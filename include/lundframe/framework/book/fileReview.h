#pragma once

#include "lundframe/framework/book/Step.h"

namespace lundframe {

/// Makes a user's own event loop review a step's counts for each file, as a job does. The step's node must show
/// each of its results to the function that this returns.
decltype(Call::observe) bookFileReview(RNode& node, const Step& step);

} // namespace lundframe
