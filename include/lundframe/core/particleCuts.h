#pragma once

#include "lundframe/core/Jets.h"

#include <limits>

namespace lundframe {

struct ParticleCuts {
  double pt_min = 0;
  double eta_max = std::numeric_limits<double>::infinity();
  bool charged_only = false;
  std::vector<Kind> kinds; ///< All kinds pass if this is empty.
};

/// Returns the same jets, with only the constituents that pass the cuts.
Jets selectParticles(const Jets& jets, const ParticleCuts& cuts);

/// Returns the same jets, with the event's particles within `radius` of their axes in pseudorapidity and azimuth. If
/// those particles could not be read, each jet is empty, with the status that says why. A jet with no axis gets no
/// particles.
Jets particlesInCones(const Jets& event, const Jets& jets, double radius);

} // namespace lundframe
