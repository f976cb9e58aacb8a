#pragma once

#include "lundframe/core/JetRadii.h"

namespace lundframe {

/// Returns the same jets, with only the constituents for which `passes` is true.
template <class Predicate> Jets keptParticles(const Jets& jets, Predicate passes) {
  Jets kept;
  kept.particles.reserve(jets.particles.size());
  for (Jet jet : jets) {
    jet.reach = reachOf(jets, jet);
    std::size_t size = kept.particles.size();
    kept.particles.resize(size + jet.size);
    for (const Particle& particle : jets.constituents(jet)) // a branch here would be mispredicted
      kept.particles[size] = particle, size += static_cast<bool>(passes(particle));
    kept.particles.resize(size);
    kept.closeJet(jet);
  }
  return kept;
}

} // namespace lundframe
