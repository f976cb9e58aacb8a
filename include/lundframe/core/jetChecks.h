#pragma once

#include "lundframe/core/Jets.h"

#include <optional>

namespace lundframe {

/// What the input says of a jet, apart from its constituents. The pt are in GeV, and 0 where the input has none.
struct StoredAxis {
  double calibrated_pt = 0, raw_pt = 0;
  std::optional<double> eta{}, phi{};
};

/// The limits within which a jet's constituents agree with the stored jet, and can be a jet at all.
/// ReaderConfig describes each of them.
struct JetLimits {
  double closure_tolerance, closure_min, closure_max;
  double axis_tolerance, width_limit;
  double pt_floor, pt_limit;
};

/// Returns `good`, or else the first limit that the jet breaks. The jet must have constituents, and its closure.
JetStatus judgeJet(const Jet& jet, Span<const Particle> constituents, const StoredAxis& stored,
                   const JetLimits& limits);

} // namespace lundframe
