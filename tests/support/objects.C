// Writes the layouts that need dictionaries. It runs in a process of its own, so that the readers are tried without
// them.

#include <TClonesArray.h>
#include <TFile.h>
#include <TProcessID.h>
#include <TRefArray.h>
#include <TTree.h>
#include <TTreeReader.h>
#include <TTreeReaderArray.h>

#include <string>
#include <vector>

#ifdef __ROOTCLING__
#pragma link C++ class std::vector < std::vector < float>> + ;
#endif

struct StoredParticle : TObject {
  float PT, Eta, Phi, Mass;
  int Charge, PID;
  ClassDefOverride(StoredParticle, 1)
};

struct StoredTower : TObject {
  float ET, Eta, Phi;
  ClassDefOverride(StoredTower, 1)
};

struct StoredJet : TObject {
  float PT, Eta, Phi;
  TRefArray Constituents;
  ClassDefOverride(StoredJet, 1)
};

/// `source` has flat arrays: n, jet_pt, jet_eta and jet_phi for the jets, and pt, eta, phi, last (mass or energy),
/// charge and id.
void objects(const char* source, const char* target, std::string layout) {
  TFile input(source);
  TTreeReader reader("flat", &input);
  TTreeReaderArray<int> n(reader, "n"), charge(reader, "charge"), id(reader, "id");
  TTreeReaderArray<float> jetPt(reader, "jet_pt"), jetEta(reader, "jet_eta"), jetPhi(reader, "jet_phi");
  TTreeReaderArray<float> pt(reader, "pt"), eta(reader, "eta"), phi(reader, "phi"), last(reader, "last");
  TFile output(target, "RECREATE", "", 501);
  TTree tree(layout == "nested" ? "nominal" : "Delphes", "");

  std::vector<float> storedPt;
  std::vector<std::vector<float>> nested[4];
  TClonesArray jets("StoredJet"), tracks("StoredParticle"), photons("StoredTower"), hadrons("StoredTower");
  if (layout == "nested") {
    tree.Branch("fatjet_pt", &storedPt);
    int k = 0;
    for (const std::string name : {"pt", "eta", "phi", "e"})
      tree.Branch(("fatjet_constituent_" + name).c_str(), &nested[k++]);
  } else {
    tree.Branch("FatJet", &jets);
    tree.Branch(layout == "eflow" ? "EFlowTrack" : "ParticleFlowCandidate", &tracks);
    if (layout == "eflow") tree.Branch("EFlowPhoton", &photons), tree.Branch("EFlowNeutralHadron", &hadrons);
  }

  while (reader.Next()) {
    TProcessID::SetObjectCount(0);
    for (TClonesArray* array : {&jets, &tracks, &photons, &hadrons}) array->Delete();
    storedPt.assign(jetPt.begin(), jetPt.end());
    for (auto& column : nested) column.assign(n.GetSize(), {});
    for (std::size_t j = 0, i = 0; j < n.GetSize(); ++j) {
      auto* jet = new (jets[j]) StoredJet;
      jet->PT = jetPt[j], jet->Eta = jetEta[j], jet->Phi = jetPhi[j];
      for (const std::size_t end = i + n[j]; i < end; ++i) {
        int k = 0;
        for (const float value : {pt[i], eta[i], phi[i], last[i]}) nested[k++][j].push_back(value);
        if (layout == "eflow" && charge[i] == 0) {
          TClonesArray& towers = id[i] == 22 ? photons : hadrons;
          auto* tower = new (towers[towers.GetEntriesFast()]) StoredTower;
          tower->ET = pt[i], tower->Eta = eta[i], tower->Phi = phi[i];
          jet->Constituents.Add(tower);
        } else {
          auto* track = new (tracks[tracks.GetEntriesFast()]) StoredParticle;
          track->PT = pt[i], track->Eta = eta[i], track->Phi = phi[i], track->Mass = last[i];
          track->Charge = charge[i], track->PID = id[i];
          jet->Constituents.Add(track);
        }
      }
    }
    tree.Fill();
  }
  output.Write();
}
