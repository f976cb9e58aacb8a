#pragma once

#include "lundframe/core/softDrop.h"
#include "lundframe/framework/algorithm.h"

namespace lundframe {

/// What SoftDrop and IteratedSoftDrop have in common.
template <class Schema> void describeSoftDrop(Schema& s) {
  s.input("lund", "The declustered jets. Their whole tree counts, whatever the cuts on emissions.");
  s.property("beta", &SoftDropCondition::beta, between(-100, 100),
             "A splitting passes if z > z_cut (delta / radius)^beta.");
  s.property("z_cut", &SoftDropCondition::z_cut, atLeast(0), "The z to exceed where delta equals the radius.");
  s.property("radius", &SoftDropCondition::radius, between(0.001, 100), "R0, which is usually the jets' radius.");
}

} // namespace lundframe
