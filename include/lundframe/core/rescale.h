#pragma once

#include "lundframe/core/Jets.h"

namespace lundframe {

enum class Rescaling { spra1, spra2, charged };

struct RescalingRules {
  Rescaling variant = Rescaling::spra1;
  double hadronic_radius = 0.12;
  double electromagnetic_radius = 0.03;
};

/// Moves the pt of coarsely measured particles, such as neutral hadrons, onto the finely measured ones near them
/// (arXiv:1807.04758, Eqs. 20 to 22). A subjet or jet without finely measured particles keeps all of its own,
/// unchanged.
Jets rescale(const Jets& jets, const RescalingRules& rules);

} // namespace lundframe
