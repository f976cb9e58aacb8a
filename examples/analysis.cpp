// An analysis with lundframe in the middle of it: analysis nanoaod_v15.root

#include <lundframe/algorithms/JetReader.h>
#include <lundframe/algorithms/LikelihoodTagger.h>
#include <lundframe/algorithms/LundDeclusterer.h>
#include <lundframe/algorithms/Spra.h>

#include <iostream>

int main(int, char** arguments) {
  using namespace lundframe;

  JetReader::Config layout; // `lundframe inspect` shows these values for any file
  layout.pt = {"PFCand_pt"};
  layout.eta = {"PFCand_eta"};
  layout.phi = {"PFCand_phi"};
  layout.mass = {"PFCand_mass"};
  layout.pdg_id = {"PFCand_pdgId"};
  layout.photon_ids = {22, 2};
  layout.jet_index = "FatJetPFCand_jetIdx";
  layout.particle_index = "FatJetPFCand_pfCandIdx";
  layout.jet_pt = "FatJet_pt";
  layout.jet_raw_factor = "FatJet_rawFactor";

  const Step jets = makeStep<JetReader>("LundJet", layout);
  const Step rescaled = makeStep<Spra>("Spra", {}, {jets});
  const Step lund = makeStep<LundDeclusterer>("Lund", {}, {rescaled});
  const Step tagger = makeStep<LikelihoodTagger>("WTag", {}, {lund});

  RNode frame = ROOT::RDataFrame("Events", arguments[1]).Filter("nFatJet > 0");
  frame = define(frame, jets, rescaled, lund, tagger);

  auto emissions =
      frame.Define("n", [](const Declustering& d) { return d.emissions.size(); }, {"Lund"}).Sum<std::size_t>("n");
  auto tagged = frame.Filter([](const ROOT::RVecF& score) { return Any(score > 2); }, {"WTag_score"}).Count();
  std::cout << *emissions << " emissions, " << *tagged << " events with a tagged jet\n";
}
