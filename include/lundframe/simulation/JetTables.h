#pragma once

// Pythia's copy of FastJet has a namespace of its own, so it cannot bind to the
// older FastJet that libDelphes exports.
#include <Pythia8/Event.h>
#include <Pythia8/FJcore.h>
#include <TTree.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

namespace lundframe::simulation {

/// A final-state parton, hadron or particle-flow candidate.
struct FinalParticle {
  fjcore::PseudoJet momentum;
  double mass;
  int charge;
  int pdgId;
};

/// Which jets of an event are stored.
struct JetChoice {
  bool anti_kt = false;
  double radius = 1;
  double pt_min = 0;
  double rapidity_max = 2.5;
  bool whole_events = false; ///< Also store the particles outside the jets, after the constituents.
};

/// The two hardest jets of one level and their particles, as two NanoAOD-style tables.
class JetTables {
public:
  JetTables(TTree& tree, const std::string& prefix, JetChoice choice) : choice_(choice) {
    jets_.attach(tree, prefix + "Jet");
    jets_.branch(tree, "nConstituents", constituentCounts_.data(), "I");
    jets_.branch(tree, "partonId", partonIds_.data(), "S");
    particles_.attach(tree, prefix + "Particle");
    particles_.branch(tree, "charge", charges_.data(), "S");
    particles_.branch(tree, "pdgId", pdgIds_.data(), "I");
  }

  /// Finds the jets among `particles`, sets the branches and returns the number of jets.
  int fill(const std::vector<FinalParticle>& particles, const Pythia8::Event& hardProcess) {
    std::vector<fjcore::PseudoJet> inputs;
    for (const FinalParticle& particle : particles) {
      inputs.push_back(particle.momentum);
      inputs.back().set_user_index(static_cast<int>(inputs.size()) - 1);
    }
    const auto algorithm = choice_.anti_kt ? fjcore::antikt_algorithm : fjcore::cambridge_algorithm;
    const fjcore::ClusterSequence sequence(inputs, fjcore::JetDefinition(algorithm, choice_.radius));
    auto hardest = fjcore::sorted_by_pt(sequence.inclusive_jets(choice_.pt_min));
    hardest.resize(std::min(hardest.size(), maxJets));

    jets_.size = particles_.size = 0;
    std::vector<bool> stored(particles.size());
    for (const fjcore::PseudoJet& jet : hardest) {
      if (std::abs(jet.rap()) >= choice_.rapidity_max) continue;
      const auto constituents = fjcore::sorted_by_pt(jet.constituents());
      constituentCounts_[jets_.size] = static_cast<int>(constituents.size());
      partonIds_[jets_.size] = nearestParton(jet, hardProcess);
      jets_.append(jet, jet.m());
      for (const fjcore::PseudoJet& constituent : constituents) {
        append(particles[constituent.user_index()]);
        stored[constituent.user_index()] = true;
      }
    }
    for (std::size_t i = 0; choice_.whole_events && i < particles.size(); ++i)
      if (!stored[i]) append(particles[i]);
    return jets_.size;
  }

private:
  static constexpr std::size_t maxJets = 2;
  static constexpr std::size_t maxParticles = 20000;

  template <std::size_t capacity> struct Table {
    void attach(TTree& tree, const std::string& tableName) {
      name = tableName;
      tree.Branch(("n" + name).c_str(), &size);
      branch(tree, "pt", pt.data(), "F");
      branch(tree, "eta", eta.data(), "F");
      branch(tree, "phi", phi.data(), "F");
      branch(tree, "mass", mass.data(), "F");
    }
    void branch(TTree& tree, const std::string& field, void* data, const std::string& type) const {
      const std::string full = name + "_" + field;
      tree.Branch(full.c_str(), data, (full + "[n" + name + "]/" + type).c_str());
    }
    void append(const fjcore::PseudoJet& momentum, double invariantMass) {
      pt.at(size) = static_cast<float>(momentum.pt());
      eta[size] = static_cast<float>(momentum.eta());
      phi[size] = static_cast<float>(momentum.phi_std());
      mass[size++] = static_cast<float>(std::max(invariantMass, 0.0));
    }

    std::string name;
    int size = 0;
    std::array<float, capacity> pt{}, eta{}, phi{}, mass{};
  };

  void append(const FinalParticle& particle) {
    charges_.at(particles_.size) = static_cast<short>(particle.charge);
    pdgIds_[particles_.size] = particle.pdgId;
    particles_.append(particle.momentum, particle.mass);
  }

  /// The id of the nearest product of the 2 → 2 process within the jet radius, or 0.
  short nearestParton(const fjcore::PseudoJet& jet, const Pythia8::Event& hardProcess) const {
    short id = 0;
    double nearest = choice_.radius;
    for (const int row : {5, 6}) {
      const Pythia8::Particle& parton = hardProcess[row];
      const double distance = jet.delta_R({parton.px(), parton.py(), parton.pz(), parton.e()});
      if (distance >= nearest) continue;
      nearest = distance;
      id = static_cast<short>(parton.id());
    }
    return id;
  }

  JetChoice choice_;
  Table<maxJets> jets_;
  std::array<int, maxJets> constituentCounts_{};
  std::array<short, maxJets> partonIds_{};
  Table<maxParticles> particles_;
  std::array<short, maxParticles> charges_{};
  std::array<int, maxParticles> pdgIds_{};
};

} // namespace lundframe::simulation
