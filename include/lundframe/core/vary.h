#pragma once

#include "lundframe/core/Jets.h"

namespace lundframe {

/// A systematic change to the detector's response. The defaults change nothing.
struct DetectorShift {
  double tracking_efficiency = 1;
  double charged_scale = 1, photon_scale = 1, neutral_hadron_scale = 1, particle_scale = 1;
  double angular_smearing = 0;
  double jet_scale = 1;
};

/// A particle's fate depends only on `seed` and on its index in the input. A jet's axis changes by as much as its
/// constituents' scalar pt does, and by the jet scale.
Jets vary(const Jets& jets, const DetectorShift& shift, double seed);

} // namespace lundframe
