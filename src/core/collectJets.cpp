#include "lundframe/core/Links.h"

namespace lundframe {
namespace {

bool isUsable(const Particle& particle) { return !std::isnan(particle.rapidity); }

/// Removes the particles from `first` on that have no pt or energy, and returns whether all others are finite.
bool dropEmptyParticles(Jets& jets, std::size_t first) {
  const auto begin = jets.particles.begin() + static_cast<std::ptrdiff_t>(first);
  const auto suspect = std::find_if_not(begin, jets.particles.end(), isUsable);
  const auto end = std::remove_if(suspect, jets.particles.end(), [](const Particle& particle) {
    return particle.pt == 0 || (std::isfinite(particle.pt + particle.e) && (particle.pt < 0 || particle.e <= 0));
  });
  const bool finite = std::all_of(suspect, end, isUsable);
  jets.counts.wholly_not_finite += !finite && std::none_of(begin, end, isUsable);
  jets.counts.dropped_particles += static_cast<int>(jets.particles.end() - end);
  jets.particles.erase(end, jets.particles.end());
  return finite;
}

} // namespace

Jets collectJets(Span<const ParticleTable> tables, const Links& links) {
  Jets jets;
  jets.counts.stray_links = links.stray;
  jets.jets.reserve(links.ends.size());
  jets.particles.reserve(links.rows.size());
  int begin = 0;
  for (const int end : links.ends) {
    const std::size_t first = jets.particles.size();
    const bool linked = appendParticles(tables, {links.rows.data() + begin, end - begin}, jets.particles);
    const JetStatus status = !linked                           ? JetStatus::broken_link
                             : dropEmptyParticles(jets, first) ? JetStatus::good
                                                               : JetStatus::not_finite;
    if (status != JetStatus::good) jets.particles.resize(first);
    jets.closeNewJet(status);
    begin = end;
  }
  return jets;
}

} // namespace lundframe
