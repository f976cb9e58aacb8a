#include "lundframe/core/embed.h"

#include "lundframe/core/findJets.h"
#include "lundframe/core/random.h"

#include <stdexcept>
#include <string>

namespace lundframe {
namespace {

/// Draws a Poisson number, as the number of exponential waiting times that fit into `mean`.
int poissonCount(double mean, std::uint64_t key) {
  int count = 0;
  while ((mean += std::log(keyed::uniform(keyed::draw(key, count)))) > 0) ++count;
  return count;
}

} // namespace

Jets embed(const Jets& signal, const BackgroundEvents& background, const EmbeddingRules& rules, double seed) {
  Jets embedded;
  if (const JetStatus fault = signal.firstFault(); fault != JetStatus::good) {
    embedded.closeNewJet(fault);
    return embedded;
  }
  embedded.particles = signal.particles;
  int index = 0; // an earlier embedding may have taken some of the negative ones
  for (const Particle& particle : signal.particles) index = std::min(index, particle.index);

  // The replicas and the variations have streams of their own, and so has each further embedding.
  const std::uint64_t key = keyed::draw(keyed::mix(keyed::keyOf(seed) + 1), -index);
  const int events = rules.poisson ? poissonCount(rules.events, keyed::mix(key)) : static_cast<int>(rules.events);
  const double sinhTracker = std::sinh(rules.tracker_eta_max);
  const std::vector<double>& sums = background.weight_sums;
  for (int event = 0; event < events; ++event) {
    const auto random = [&](int n) { return keyed::uniform(keyed::draw(key, 2 * event + n)); };
    const auto drawn = std::lower_bound(sums.begin(), sums.end(), random(0) * sums.back()) - sums.begin();
    const double angle = rules.rotate ? pi * (2 * random(1) - 1) : 0, cos = std::cos(angle), sin = std::sin(angle);
    for (const Particle& stored : background.events.constituents(background.events.jets[drawn])) {
      if (stored.charge != 0 && std::abs(stored.pz) < stored.pt * sinhTracker) continue;
      Particle& particle = embedded.particles.emplace_back(stored);
      particle.px = stored.px * cos - stored.py * sin, particle.py = stored.px * sin + stored.py * cos;
      particle.phi = deltaPhi(stored.phi, -angle);
      particle.index = --index;
    }
    if (embedded.particles.size() > maxEventParticles)
      throw std::length_error("an event has over " + std::to_string(maxEventParticles) + " particles once " +
                              std::to_string(event + 1) + " background events are embedded: embed fewer");
  }
  embedded.closeNewJet();
  return embedded;
}

} // namespace lundframe
