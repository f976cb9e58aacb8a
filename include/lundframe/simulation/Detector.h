#pragma once

#include "lundframe/simulation/JetTables.h"

#include <ExRootAnalysis/ExRootConfReader.h>
#include <TObjArray.h>
#include <TRandom.h>
#include <classes/DelphesClasses.h>
#include <classes/DelphesFactory.h>
#include <modules/Delphes.h>

namespace lundframe::simulation {

/// Delphes, from generated particles to the particle-flow candidates of `EFlowMerger/eflow`.
class Detector {
public:
  Detector(const std::string& card, unsigned seed) {
    card_.ReadFile(card.c_str());
    delphes_.SetConfReader(&card_);
    generated_ = delphes_.ExportArray("stableParticles");
    delphes_.InitTask();
    candidates_ = delphes_.ImportArray("EFlowMerger/eflow");
    gRandom->SetSeed(seed); // InitTask seeds it from the clock
  }

  std::vector<FinalParticle> measure(const Pythia8::Event& event) {
    delphes_.Clear();
    for (int row = 0; row < event.size(); ++row) {
      const Pythia8::Particle& particle = event[row];
      if (!particle.isFinal() || !particle.isVisible()) continue;
      Candidate* candidate = delphes_.GetFactory()->NewCandidate();
      candidate->PID = particle.id();
      candidate->Status = 1;
      candidate->Charge = particle.chargeType() / 3;
      candidate->Mass = static_cast<float>(particle.m());
      candidate->Momentum.SetPxPyPzE(particle.px(), particle.py(), particle.pz(), particle.e());
      candidate->Position.SetXYZT(particle.xProd(), particle.yProd(), particle.zProd(), particle.tProd());
      generated_->Add(candidate);
    }
    delphes_.ProcessTask();

    std::vector<FinalParticle> measured;
    for (const TObject* object : *candidates_) {
      const auto& candidate = static_cast<const Candidate&>(*object);
      const TLorentzVector& p = candidate.Momentum;
      if (p.Pt() <= 0) continue;
      const double mass = candidate.Charge != 0 ? p.M() : 0; // towers are massless, up to rounding
      measured.push_back({{p.Px(), p.Py(), p.Pz(), p.E()}, mass, candidate.Charge, candidate.PID});
    }
    return measured;
  }

private:
  ExRootConfReader card_;
  Delphes delphes_{"Delphes"};
  TObjArray* generated_;
  const TObjArray* candidates_;
};

} // namespace lundframe::simulation
