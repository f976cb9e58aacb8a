#include "lundframe/common/finderProperties.h"

#include "lundframe/core/ConfigurationError.h"

namespace lundframe {
namespace {

FoundJets findConfiguredJets(Span<const Particle> particles, const FinderConfig& config) {
  using Algorithm = FinderConfig::Algorithm;
  if (!config.isForEe())
    return findJets(particles, {static_cast<JetAlgorithm>(config.algorithm), config.radius, config.pt_min});
  const bool findsHemispheres = config.algorithm != Algorithm::ee_genkt && config.n_jets == 0 && config.y_cut == 0;
  const int algorithm = static_cast<int>(config.algorithm) - static_cast<int>(Algorithm::durham);
  return findEeJets(particles,
                    {static_cast<EeAlgorithm>(algorithm), findsHemispheres ? 2 : config.n_jets,
                     config.y_cut > 0 ? config.y_cut : HUGE_VAL, config.radius, config.power, config.energy_min});
}

} // namespace

void FinderConfig::requireAllUsed() const {
  const auto refuseIf = [](bool isIgnored, const std::string& name, double value, const char* reason) {
    if (isIgnored) throw ConfigurationError(name + " is " + toText(value) + ", but " + reason);
  };
  const FinderConfig usual;
  const bool hasResolution = isForEe() && algorithm != Algorithm::ee_genkt;
  refuseIf(hasResolution && radius != usual.radius, "radius", radius,
           "durham and ee_cambridge have none; set n_jets or y_cut, or use ee_genkt");
  refuseIf(isForEe() && pt_min != usual.pt_min && pt_min > 0, "pt_min", pt_min,
           "the e+e- algorithms make no cut on pt; set energy_min");
  refuseIf(!isForEe() && n_jets > 0, "n_jets", n_jets,
           "only the e+e- algorithms have it; for pp, use ExclusiveSubjets");
  refuseIf(!hasResolution && y_cut > 0, "y_cut", y_cut, "only the algorithms durham and ee_cambridge have it");
  refuseIf(algorithm != Algorithm::ee_genkt && power != usual.power, "power", power,
           "only the algorithm ee_genkt has it");
  refuseIf(!isForEe() && energy_min > 0, "energy_min", energy_min, "only the e+e- algorithms have it; set pt_min");
  refuseIf(n_jets > 0 && y_cut > 0, "y_cut", y_cut, "n_jets decides the number of jets already; set one of them to 0");
}

void FinderConfig::record(Lineage& lineage) const {
  if (isForEe()) lineage.setNewJets(0);
  else lineage.setNewJets(radius, static_cast<JetAlgorithm>(algorithm));
}

Jets FinderConfig::find(const Jets& event) const {
  Jets jets;
  if (const JetStatus fault = event.firstFault(); fault != JetStatus::good) {
    jets.closeNewJet(fault);
    return jets;
  }
  const auto isLeftOut = [&](const Particle& particle) { return particle.kind == Kind::neutrino && !neutrinos; };
  const Buffer<Particle>* chosen = &event.particles;
  Buffer<Particle> visible;
  if (std::any_of(chosen->begin(), chosen->end(), isLeftOut)) {
    visible.resize(chosen->size());
    visible.erase(std::remove_copy_if(chosen->begin(), chosen->end(), visible.begin(), isLeftOut), visible.end());
    chosen = &visible;
  }
  const Span<const Particle> particles = *chosen;
  const FoundJets found = findConfiguredJets(particles, *this);
  jets.jets.reserve(found.jets.size()), jets.particles.reserve(found.members.size());
  for (const FoundJet& jet : found) appendFoundJet(found, jet, particles, jets);
  return jets;
}

} // namespace lundframe
