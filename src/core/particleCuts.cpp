#include "lundframe/core/particleCuts.h"

#include "lundframe/core/keptParticles.h"

namespace lundframe {

Jets selectParticles(const Jets& jets, const ParticleCuts& cuts) {
  const auto bitOf = [](Kind kind) { return 1u << static_cast<int>(kind); };
  unsigned kinds = cuts.kinds.empty() ? ~0u : 0;
  for (const Kind kind : cuts.kinds) kinds |= bitOf(kind);
  const double sinhEtaMax = std::sinh(cuts.eta_max);
  return keptParticles(jets, [&](const Particle& particle) {
    return (particle.pt >= cuts.pt_min) & (std::abs(particle.pz) < particle.pt * sinhEtaMax) &
           ((particle.charge != 0) | !cuts.charged_only) & ((kinds & bitOf(particle.kind)) != 0);
  });
}

Jets particlesInCones(const Jets& event, const Jets& jets, double radius) {
  Jets cones;
  const JetStatus fault = event.firstFault();
  for (Jet jet : jets) {
    if (jet.axisPt() > 0) {
      const Cone cone{jet.axis.eta(), jet.axis.azimuth(), radius};
      for (const Particle& particle : event.particles)
        if (cone.holds(particle)) cones.particles.push_back(particle);
      jet.status = JetStatus::good; // even if cuts or grooming had left it without constituents
    }
    cones.closeJet(jet);
    if (fault != JetStatus::good && jet.axisPt() > 0) cones.reject(cones.jets.back(), fault);
  }
  return cones;
}

} // namespace lundframe
