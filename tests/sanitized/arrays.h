#pragma once

namespace lundframe {

/// Runs a reader and an algorithm on random arrays, as `lundframe.compute` does.
void checkArrayChain(long seed);

} // namespace lundframe
