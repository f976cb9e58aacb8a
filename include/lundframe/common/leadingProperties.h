#pragma once

#include "lundframe/core/LeadingRule.h"
#include "lundframe/framework/algorithm.h"

namespace lundframe {

/// Declares the properties of every algorithm whose Config is a LeadingRule.
template <class Schema> void describeLeadingRule(Schema& s) {
  s.property("leading", &LeadingRule::leading, oneOf({"mmdt", "dot_mmdt", "mass"}),
             "The leading emission is the first above z_cut, the one above it with the largest pt(a) pt(b) Δ², or the "
             "one with a large z whose pt(a) pt(b) Δ² is nearest to the square of reference_mass.");
  s.property("z_cut", &LeadingRule::z_cut, between(1e-6, 0.5), "The z that a leading emission must exceed.");
  s.property("reference_mass", &LeadingRule::reference_mass, between(1e-3, 1e6, "GeV"),
             "The mass of the signal particle.");
  s.property("kt_min", &LeadingRule::kt_min, between(0, 1e6, "GeV"), "Softer emissions are ignored, in tagging too.");
}

} // namespace lundframe
