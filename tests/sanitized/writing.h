#pragma once

namespace lundframe {

/// Writes a tree of several clusters with a TreeWriter, and has ROOT read it back.
void checkTreeWriter(long seed);

} // namespace lundframe
