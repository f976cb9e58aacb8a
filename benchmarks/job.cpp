// The job of options/lund.py as a compiled program, with lundframe or by hand, on the layout of simulated files.
//     job lundframe|handwritten|copy OUTPUT INPUT...
// "copy" reads as much and writes about as much, but computes nothing. Prints the seconds that each input took.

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

using namespace handwritten;

Branches declustered(const ROOT::RVecI& n, const RVecF& pt, const RVecF& eta, const RVecF& phi, const RVecF& mass) {
  return decluster(byCounts(n, [&](int i) { return withMass(pt[i], eta[i], phi[i], mass[i]); }));
}

Branches copied(const ROOT::RVecI& n, const RVecF& pt, const RVecF& eta, const RVecF& phi, const RVecF& mass) {
  // The number of emissions grows with the logarithm of that of particles.
  const auto jets = static_cast<int>(n.size()),
             rows = static_cast<int>(jets > 0 ? 2.5 * jets * std::log(n[0]) - jets : 0);
  const auto some = [](const RVecF& values, int count) {
    return RVecF(values.begin(), values.begin() + std::max(count, 0));
  };
  return {some(pt, jets),
          some(eta, jets),
          some(phi, jets),
          some(mass, jets),
          some(pt, rows),
          some(eta, rows),
          some(phi, rows),
          some(pt, rows),
          some(eta, rows),
          some(phi, rows),
          n,
          ROOT::RVecI(jets),
          ROOT::RVecI(std::max(rows, 0))};
}

template <auto all> RNode byHand(RNode frame, Names& branches) {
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
  setenv("ROOT_RDF_SNAPSHOT_INFO", "0", 1); // a notice about a default compression that is not used here
  fastjet::ClusterSequence::set_fastjet_banner_stream(nullptr);
  ROOT::RDF::RSnapshotOptions options;
  options.fCompressionAlgorithm = ROOT::RCompressionSetting::EAlgorithm::kZSTD, options.fCompressionLevel = 1;
  const std::string way = arguments[1];
  const auto book = way == "lundframe" ? withLundframe : way == "copy" ? byHand<copied> : byHand<declustered>;
  for (int i = 3; i < count; ++i) {
    const auto start = std::chrono::steady_clock::now();
    Names branches{"Input_file", "Input_entry", "Input_weight", "run", "event", "genWeight"};
    RNode frame = ROOT::RDataFrame("Events", arguments[i])
                      .Define("Input_file", [] { return 1LL; })
                      .Define("Input_entry", [](ULong64_t entry) -> long long { return entry; }, {"rdfentry_"})
                      .Define("Input_weight", [](float weight) -> double { return weight; }, {"genWeight"});
    frame = book(frame, branches);
    frame.Snapshot("lund", arguments[2], branches, options);
    std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << '\n';
  }
}
