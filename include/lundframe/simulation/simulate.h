#pragma once

#include "lundframe/framework/book/outputFile.h"
#include "lundframe/simulation/Detector.h"
#include "lundframe/simulation/JetTables.h"

#include <Pythia8/Pythia.h>
#include <TFile.h>

#include <memory>
#include <stdexcept>

namespace lundframe::simulation {

/// One independently seeded part of a sample.
struct Piece {
  std::string pythia_data; ///< Pythia's xmldoc folder.
  std::vector<std::string> pythia_settings;
  std::string delphes_card; ///< This is empty for a sample without a detector.
  JetChoice choice;
  unsigned run = 0;
  unsigned block = 0;
  unsigned seed = 1;
  int jets = 0;
};

inline std::vector<FinalParticle> visibleParticles(const Pythia8::Event& event) {
  std::vector<FinalParticle> visible;
  for (int row = 0; row < event.size(); ++row) {
    const Pythia8::Particle& p = event[row];
    if (!p.isFinal() || !p.isVisible() || p.pT() <= 0) continue;
    // A quark's fractional charge is stored as its sign.
    const int charge = static_cast<int>(std::copysign(std::ceil(std::abs(p.charge())), p.charge()));
    visible.push_back({{p.px(), p.py(), p.pz(), p.e()}, p.m(), charge, p.id()});
  }
  return visible;
}

/// Writes the tree `Events` to `path`, with at least `piece.jets` rows of `Jet`. `progress` is the address of
/// a counter of jets, for others to watch.
inline void simulate(Piece piece, const std::string& path, std::uintptr_t progress) {
  constexpr int maxEventsWithoutJets = 10000;

  Pythia8::Pythia pythia(piece.pythia_data, false);
  piece.pythia_settings.push_back("Random:setSeed = on");
  piece.pythia_settings.push_back("Random:seed = " + std::to_string(piece.seed));
  for (const std::string& setting : piece.pythia_settings)
    if (!pythia.readString(setting)) throw std::invalid_argument("Pythia does not know the setting " + setting);
  if (!pythia.init()) throw std::runtime_error("Pythia cannot generate events with these settings");
  fjcore::ClusterSequence::set_fastjet_banner_stream(nullptr);

  const auto detector =
      piece.delphes_card.empty() ? nullptr : std::make_unique<Detector>(piece.delphes_card, piece.seed);

  TFile file(path.c_str(), "RECREATE", "", ROOT::CompressionSettings(outputCompression, outputCompressionLevel));
  TTree tree("Events", "Pythia 8 and Delphes jets");
  ULong64_t event = 0;
  float weight = 1;
  tree.Branch("run", &piece.run);
  tree.Branch("luminosityBlock", &piece.block);
  tree.Branch("event", &event);
  tree.Branch("genWeight", &weight);
  const auto finalLevel = std::make_unique<JetTables>(tree, "", piece.choice);
  piece.choice.margin = 0; // variations are those of the detector, and leave the truth level alone
  const auto truthLevel = detector ? std::make_unique<JetTables>(tree, "Gen", piece.choice) : nullptr;

  for (int jets = 0, eventsWithoutJets = 0; jets < piece.jets; ++event) {
    if (++eventsWithoutJets > maxEventsWithoutJets)
      throw std::runtime_error("no jet passed the cuts in " + std::to_string(maxEventsWithoutJets) + " events");
    if (!pythia.next()) continue;
    const auto generated = visibleParticles(pythia.event);
    finalLevel->fill(detector ? detector->measure(pythia.event) : generated, pythia.process);
    if (truthLevel) truthLevel->fill(generated, pythia.process);
    weight = static_cast<float>(pythia.info.weight());
    if (finalLevel->hasAnyJet() || (truthLevel && truthLevel->hasAnyJet())) tree.Fill();
    if (finalLevel->jets() > 0) eventsWithoutJets = 0;
    jets += finalLevel->jets();
    *reinterpret_cast<long long*>(progress) = std::min(jets, piece.jets);
  }
  if (file.Write() <= 0 || file.TestBit(TFile::kWriteError)) throw std::runtime_error("cannot write " + path);
}

} // namespace lundframe::simulation
