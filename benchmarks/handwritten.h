#pragma once

// What an analyst would write for each way of linking particles to jets, with FastJet contrib's LundGenerator.

#include <ROOT/RVec.hxx>
#include <TRefArray.h>
#include <fastjet/ClusterSequence.hh>
#include <fastjet/contrib/LundGenerator.hh>

#include <unordered_map>

namespace handwritten {

using fastjet::PseudoJet;
using ROOT::RVecF;
using Particles = std::vector<PseudoJet>;
using Jets = std::vector<Particles>;

struct Branches {
  RVecF LundJet_pt, LundJet_eta, LundJet_phi, LundJet_mass, Lund_delta, Lund_kt, Lund_z, Lund_kappa, Lund_psi,
      Lund_mass;
  ROOT::RVecI LundJet_nConstituents, LundJet_status, Lund_jetIdx;
};

inline Branches decluster(const Jets& jets) {
  static const fastjet::JetDefinition definition(fastjet::cambridge_algorithm, fastjet::JetDefinition::max_allowable_R);
  static const fastjet::contrib::LundGenerator generator(definition);
  Branches out;
  for (std::size_t index = 0; index < jets.size(); ++index) {
    const fastjet::ClusterSequence sequence(jets[index], definition);
    const PseudoJet jet = sequence.inclusive_jets()[0];
    out.LundJet_pt.push_back(jet.pt()), out.LundJet_eta.push_back(jet.eta());
    out.LundJet_phi.push_back(jet.phi_std()), out.LundJet_mass.push_back(jet.m());
    out.LundJet_nConstituents.push_back(jets[index].size()), out.LundJet_status.push_back(0);
    for (const auto& e : generator(jet)) {
      out.Lund_jetIdx.push_back(index), out.Lund_delta.push_back(e.Delta()), out.Lund_kt.push_back(e.kt());
      out.Lund_z.push_back(e.z()), out.Lund_kappa.push_back(e.kappa());
      out.Lund_psi.push_back(e.psi()), out.Lund_mass.push_back(e.m());
    }
  }
  return out;
}

/// RDataFrame reads every column that an expression names.
template <class... Columns> int touch(const Columns&... columns) { return (columns.size() + ...); }

inline PseudoJet withMass(double pt, double eta, double phi, double mass) {
  const double pz = pt * std::sinh(eta);
  return {pt * std::cos(phi), pt * std::sin(phi), pz, std::sqrt(pt * pt + pz * pz + mass * mass)};
}

inline PseudoJet withEnergy(double pt, double eta, double phi, double e) {
  return {pt * std::cos(phi), pt * std::sin(phi), pt * std::sinh(eta), e};
}

/// `particle(i)` is the four-momentum in row i, here and below.
template <class Counts, class Get> Jets byCounts(const Counts& counts, Get particle) {
  Jets jets(counts.size());
  for (std::size_t jet = 0, row = 0; jet < counts.size(); ++jet) {
    jets[jet].reserve(counts[jet]);
    for (int i = 0; i < static_cast<int>(counts[jet]); ++i) jets[jet].push_back(particle(row++));
  }
  return jets;
}

template <class Get> Jets oneJet(std::size_t size, Get particle) { return byCounts(std::array{size}, particle); }

template <class Indices, class Get> Jets byJetIndex(std::size_t count, const Indices& jetOfRow, Get particle) {
  Jets jets(count);
  for (std::size_t row = 0; row < jetOfRow.size(); ++row) jets[jetOfRow[row]].push_back(particle(row));
  return jets;
}

template <class Nested>
Jets nested(const Nested& pt, const Nested& eta, const Nested& phi, const Nested& e, double unit) {
  Jets jets(pt.size());
  for (std::size_t j = 0; j < pt.size(); ++j)
    for (std::size_t i = 0; i < pt[j].size(); ++i)
      jets[j].push_back(withEnergy(pt[j][i] * unit, eta[j][i], phi[j][i], e[j][i] * unit));
  return jets;
}

struct ById {
  std::unordered_map<unsigned, PseudoJet> particles;

  ById& add(const ROOT::RVec<unsigned>& ids, const RVecF& pt, const RVecF& eta, const RVecF& phi,
            const RVecF& mass = {}) {
    for (std::size_t i = 0; i < ids.size(); ++i)
      particles[ids[i] & 0xffffff] = withMass(pt[i], eta[i], phi[i], mass.empty() ? 0 : mass[i]);
    return *this;
  }

  Jets follow(const ROOT::RVec<TRefArray>& references) const {
    Jets jets(references.size());
    for (std::size_t j = 0; j < references.size(); ++j)
      for (int i = 0; i <= references[j].GetLast(); ++i)
        jets[j].push_back(particles.at(references[j].GetUID(i) & 0xffffff));
    return jets;
  }
};

} // namespace handwritten
