#pragma once

#include "lundframe/common/jetOutputs.h"
#include "lundframe/core/cluster.h"

#include <fastjet/ClusterSequence.hh>

namespace lundframe {

/// Finds jets among all particles of an event, with FastJet, and lists them by falling pt.
class JetFinder {
public:
  struct Config {
    JetAlgorithm algorithm = JetAlgorithm::antikt;
    double radius = 0.8;
    double pt_min = 20;
    bool neutrinos = false;
  };
  using Result = Jets;

  template <class Schema> static void describe(Schema& s) {
    s.input("particles",
            "The particles to cluster: usually a whole event. The constituents of several jets are pooled.");
    s.property("algorithm", &Config::algorithm, oneOf({"cambridge", "kt", "antikt"}),
               "The jet algorithm, with E-scheme recombination.");
    s.property("radius", &Config::radius, between(0.01, 100), "The jet radius.");
    s.property("pt_min", &Config::pt_min, atLeast(0, "GeV"), "Keep jets with at least this pt.");
    s.property("neutrinos", &Config::neutrinos, "Whether neutrinos are clustered too.");
    s.findsJets();
    s.leavesTaggersAlone();
    describeJetOutputs(s);
    s.counter("jets", &Jets::size, "jets found");
  }

  explicit JetFinder(Config config)
      : config_(validated<JetFinder>(config)),
        definition_(config.algorithm == JetAlgorithm::antikt ? fastjet::antikt_algorithm
                    : config.algorithm == JetAlgorithm::kt   ? fastjet::kt_algorithm
                                                             : fastjet::cambridge_algorithm,
                    config.radius) {
    // FastJet prints its banner once. Doing that here, silently, keeps threads from racing to do it.
    std::ostream* const stream = fastjet::ClusterSequence::fastjet_banner_stream();
    fastjet::ClusterSequence::set_fastjet_banner_stream(nullptr);
    fastjet::ClusterSequence::print_banner();
    fastjet::ClusterSequence::set_fastjet_banner_stream(stream);
  }

  void connect(Lineage& lineage) const { lineage.radius = config_.radius; }

  /// An event whose particles could not be read gives one empty jet, whose status says why.
  Result operator()(const Jets& event) const {
    Jets found;
    if (const JetStatus fault = event.firstFault(); fault != JetStatus::good) {
      found.closeNewJet(fault);
      return found;
    }
    std::vector<fastjet::PseudoJet> inputs;
    inputs.reserve(event.particles.size());
    for (const Particle& particle : event.particles) {
      if (particle.kind == Kind::neutrino && !config_.neutrinos) continue;
      inputs.emplace_back(particle.px, particle.py, particle.pz, particle.e);
      inputs.back().set_cached_rap_phi(particle.rapidity, particle.phi);
      inputs.back().set_user_index(static_cast<int>(&particle - event.particles.data()));
    }
    try {
      const fastjet::ClusterSequence sequence(inputs, definition_);
      for (const fastjet::PseudoJet& jet : fastjet::sorted_by_pt(sequence.inclusive_jets(config_.pt_min))) {
        for (const fastjet::PseudoJet& particle : jet.constituents())
          found.particles.push_back(event.particles[particle.user_index()]);
        found.closeNewJet();
      }
    } catch (const fastjet::Error& error) {
      throw std::runtime_error("FastJet: " + error.message());
    }
    return found;
  }

private:
  Config config_;
  fastjet::JetDefinition definition_;
};

} // namespace lundframe
