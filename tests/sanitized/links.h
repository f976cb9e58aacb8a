#pragma once

namespace lundframe {

/// Has a JetReader read a random entry in a random layout, often a broken one. Returns whether it had whole jets.
bool checkLinks(long seed);

} // namespace lundframe
