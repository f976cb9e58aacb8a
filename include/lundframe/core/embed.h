#pragma once

#include "lundframe/core/Jets.h"

namespace lundframe {

/// How background events are laid over a signal event.
struct EmbeddingRules {
  double events = 1;
  bool poisson = false;
  bool rotate = true;
  double tracker_eta_max = 0; ///< Charged background particles at a lower |η| are left out.
};

/// The events to draw from.
struct BackgroundEvents {
  Jets events;                     ///< Each event is stored as one jet.
  std::vector<double> weight_sums; ///< For each event, the sum of its weight and those before it.
};

/// Returns one jet with the signal's particles and the background's, whose indices count down from −1. The draws depend
/// only on `seed`. Throws std::length_error as soon as there are more than `maxEventParticles` particles.
Jets embed(const Jets& signal, const BackgroundEvents& background, const EmbeddingRules& rules, double seed);

} // namespace lundframe
