// The job of options/lund.py as a compiled program, with lundframe or by hand, on the layout of simulated files.
//     job lundframe|handwritten OUTPUT INPUT...
// Prints the seconds that each input took.

#include "handwritten.h"

#include <lundframe/algorithms/JetReader.h>
#include <lundframe/algorithms/LundDeclusterer.h>

#include <chrono>
#include <iostream>

namespace {

using ROOT::RDF::RNode;
using Names = std::vector<std::string>;

RNode withLundframe(RNode frame, Names& branches) {
  using namespace lundframe;
  JetReader::Config layout;
  layout.pt = {"Particle_pt"}, layout.eta = {"Particle_eta"}, layout.phi = {"Particle_phi"};
  layout.mass = {"Particle_mass"}, layout.counts = "Jet_nConstituents";
  const Step jets = makeStep<JetReader>("LundJet", layout), lund = makeStep<LundDeclusterer>("Lund", {}, {jets});
  for (const Step* step : {&jets, &lund}) branches.insert(branches.end(), step->branches.begin(), step->branches.end());
  return define(frame, jets, lund);
}

RNode byHand(RNode frame, Names& branches) {
  using namespace handwritten;
  const auto all = [](const ROOT::RVecI& n, const RVecF& pt, const RVecF& eta, const RVecF& phi, const RVecF& mass) {
    return decluster(byCounts(n, [&](int i) { return withMass(pt[i], eta[i], phi[i], mass[i]); }));
  };
  frame =
      frame.Define("all", all, {"Jet_nConstituents", "Particle_pt", "Particle_eta", "Particle_phi", "Particle_mass"});
  const auto add = [&](const char* name, auto member) {
    frame = frame.Define(branches.emplace_back(name), [member](const Branches& from) { return from.*member; }, {"all"});
  };
#define ADD(name) add(#name, &Branches::name)
  ADD(LundJet_pt), ADD(LundJet_eta), ADD(LundJet_phi), ADD(LundJet_mass), ADD(LundJet_nConstituents);
  ADD(LundJet_status), ADD(Lund_jetIdx), ADD(Lund_delta), ADD(Lund_kt), ADD(Lund_z), ADD(Lund_kappa), ADD(Lund_psi);
  ADD(Lund_mass);
  return frame;
}

} // namespace

int main(int count, char** arguments) {
  fastjet::ClusterSequence::set_fastjet_banner_stream(nullptr);
  ROOT::RDF::RSnapshotOptions options;
  options.fCompressionAlgorithm = ROOT::RCompressionSetting::EAlgorithm::kZSTD, options.fCompressionLevel = 1;
  const auto book = std::string(arguments[1]) == "lundframe" ? withLundframe : byHand;
  for (int i = 3; i < count; ++i) {
    const auto start = std::chrono::steady_clock::now();
    Names branches{"run", "event", "genWeight"};
    RNode frame = book(ROOT::RDataFrame("Events", arguments[i]), branches);
    frame.Snapshot("lund", arguments[2], branches, options);
    std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << '\n';
  }
}
