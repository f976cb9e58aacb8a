// Times the kernels against FastJet, from (pt, η, φ, m) in float, one jet a call.
// Prints a line for each comparison: name; particles a jet; lundframe's µs; the peer's µs; the peer.

#include "support/reference.h"

#include <lundframe/algorithms/likelihoodFile.h>
#include <lundframe/core/Links.h>
#include <lundframe/core/rescale.h>

#include <ROOT/RDataFrame.hxx>

#include <chrono>
#include <cstdio>
#include <random>

namespace {

using namespace lundframe;

struct StoredJet {
  std::vector<float> pt, eta, phi, mass;
  std::vector<int> charge, id;

  int size() const { return static_cast<int>(pt.size()); }
  void append(const StoredJet& from, int i, double dEta = 0, double dPhi = 0) {
    pt.push_back(from.pt[i]), mass.push_back(from.mass[i]), charge.push_back(from.charge[i]), id.push_back(from.id[i]);
    eta.push_back(static_cast<float>(from.eta[i] + dEta)), phi.push_back(static_cast<float>(from.phi[i] + dPhi));
  }
};
using Sample = std::vector<StoredJet>;

Sample load(const char* path, const std::string& level) {
  Sample jets;
  const auto add = [&](const ROOT::RVecI& counts, const ROOT::RVecF& pt, const ROOT::RVecF& eta, const ROOT::RVecF& phi,
                       const ROOT::RVecF& mass, const ROOT::RVec<short>& charge, const ROOT::RVecI& id) {
    int first = 0;
    for (const int count : counts) {
      const auto part = [&](const auto& all, auto& own) {
        own.assign(all.begin() + first, all.begin() + first + count);
      };
      StoredJet& jet = jets.emplace_back();
      part(pt, jet.pt), part(eta, jet.eta), part(phi, jet.phi), part(mass, jet.mass), part(charge, jet.charge),
          part(id, jet.id);
      first += count;
    }
  };
  const std::string p = level + "Particle_";
  ROOT::RDataFrame("Events", path)
      .Foreach(add,
               {level + "Jet_nConstituents", p + "pt", p + "eta", p + "phi", p + "mass", p + "charge", p + "pdgId"});
  return jets;
}

Sample withSizes(Sample jets, int low, int high) {
  jets.erase(
      std::remove_if(jets.begin(), jets.end(), [=](const auto& jet) { return jet.size() < low || jet.size() > high; }),
      jets.end());
  return jets;
}

/// Jets cut down to their hardest particles, or piled on one another with their axes scattered over a jet's area.
Sample resized(const Sample& jets, int size) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> scatter(-0.3, 0.3);
  Sample result(std::min<std::size_t>(jets.size(), 100000 / size));
  std::size_t next = 0;
  for (StoredJet& jet : result) {
    while (jet.size() < size) {
      const StoredJet& from = jets[next++ % jets.size()];
      const double dEta = scatter(random) - from.eta[0], dPhi = scatter(random) - from.phi[0];
      for (int i = 0; i < from.size() && jet.size() < size; ++i) jet.append(from, i, dEta, dPhi);
    }
  }
  return result;
}

Jets read(const StoredJet& jet, bool withKinds) {
  static constexpr int photon = 22;
  ParticleTable table;
  table.pt = jet.pt, table.eta = jet.eta, table.phi = jet.phi, table.mass = jet.mass;
  if (withKinds) table.charge = jet.charge, table.id = jet.id, table.photon_ids = {&photon, 1};
  return collectJets({&table, 1}, Links::fromCounts({jet.size()}, jet.size()));
}

const reference::Particles& pseudoJets(const StoredJet& jet) {
  static reference::Particles particles;
  particles.clear();
  for (int i = 0; i < jet.size(); ++i) {
    const double pt = jet.pt[i], phi = jet.phi[i], mass = jet.mass[i], pz = pt * std::sinh(1. * jet.eta[i]);
    particles.emplace_back(pt * std::cos(phi), pt * std::sin(phi), pz, std::sqrt(pt * pt + pz * pz + mass * mass));
    particles.back().set_user_index(jet.charge[i] != 0 ? reference::charged
                                    : jet.id[i] == 22  ? reference::photon
                                                       : reference::neutralHadron);
  }
  return particles;
}

/// The primary plane from the clustering history itself, with no copy of any PseudoJet. Returns the jet's pt.
double walk(const reference::Particles& particles, fastjet::Strategy strategy, std::vector<Emission>& plane) {
  // No two subjets of these jets are this far apart, and some strategies allow no more.
  constexpr double radius = 3.1;
  const fastjet::ClusterSequence sequence(particles,
                                          {fastjet::cambridge_algorithm, radius, fastjet::E_scheme, strategy});
  const auto& history = sequence.history();
  const auto momentum = [&](int step) -> auto& { return sequence.jets()[history[step].jetp_index]; };
  plane.clear();
  for (int step = history.back().parent1; history[step].parent1 >= 0;) {
    int hard = history[step].parent1, soft = history[step].parent2;
    if (momentum(hard).pt2() < momentum(soft).pt2()) std::swap(hard, soft);
    const auto &a = momentum(hard), &b = momentum(soft);
    Emission& e = plane.emplace_back();
    e.delta = a.delta_R(b), e.kt = b.pt() * e.delta, e.z = b.pt() / (a.pt() + b.pt()), e.mass = momentum(step).m();
    e.psi = std::atan2(b.rap() - a.rap(), a.delta_phi_to(b));
    step = hard;
  }
  return momentum(history.back().parent1).pt();
}

template <class Emissions> double checksum(const Emissions& plane) {
  double sum = 0;
  for (const Emission& e : plane) sum += e.delta + e.kt + e.z + e.kappa() + e.psi + e.mass;
  return sum;
}

using Method = std::function<double(const StoredJet&)>;

/// Microseconds a jet, and the sum of the results.
std::pair<double, double> time(const Sample& jets, std::size_t count, const Method& method) {
  double sum = 0;
  const auto start = std::chrono::steady_clock::now();
  for (std::size_t i = 0; i < count; ++i) sum += method(jets[i]);
  return {std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() / count, sum};
}

/// Picks the fastest peer on a part of the sample, and then times it and lundframe by turns.
void compare(const char* name, const Sample& jets, const Method& ours, const std::map<std::string, Method>& peers) {
  std::pair<double, std::string> fastest{HUGE_VAL, ""};
  for (const auto& [peer, method] : peers)
    fastest = std::min(fastest, {time(jets, (jets.size() + 4) / 5, method).first, peer});
  double best = HUGE_VAL, peersBest = HUGE_VAL, particles = 0;
  for (int turn = 0; turn < 7; ++turn) {
    const auto [ourTime, ourSum] = time(jets, jets.size(), ours);
    const auto [peerTime, peerSum] = time(jets, jets.size(), peers.at(fastest.second));
    if (std::abs(ourSum / peerSum - 1) > 1e-6) throw std::runtime_error(std::string(name) + ": the results differ");
    best = std::min(best, ourTime), peersBest = std::min(peersBest, peerTime);
  }
  for (const StoredJet& jet : jets) particles += jet.size();
  std::printf("%s;%.0f;%.3f;%.3f;%s\n", name, particles / jets.size(), best, peersBest, fastest.second.c_str());
}

} // namespace

int main(int, char** arguments) {
  fastjet::ClusterSequence::set_fastjet_banner_stream(nullptr);
  const Sample detector = load(arguments[1], ""), truth = load(arguments[1], "Gen");
  const std::map<std::string, fastjet::Strategy> strategies{
      {"N2Plain", fastjet::N2Plain},       {"N2Tiled", fastjet::N2Tiled}, {"N2MinHeapTiled", fastjet::N2MinHeapTiled},
      {"N2MHTLazy9", fastjet::N2MHTLazy9}, {"NlnNCam", fastjet::NlnNCam}, {"Best", fastjet::Best}};
  const LikelihoodModel model = likelihoodFile::read("w").model;

  std::vector<Emission> plane;
  std::map<std::string, Method> walks, chains;
  for (const auto& [name, chosen] : strategies) {
    walks[name] = [&, strategy = chosen](const StoredJet& jet) {
      return walk(pseudoJets(jet), strategy, plane), checksum(plane);
    };
    chains[name] = [&, strategy = chosen](const StoredJet& jet) {
      DeclusteredJet summary{};
      summary.pt = walk(reference::rescaleInSubjets(pseudoJets(jet), 0.12, reference::photon, strategy),
                        fastjet::N2Plain, plane);
      return model(summary, {plane.data(), static_cast<int>(plane.size())}).total() + checksum(plane);
    };
  }
  const Method ourPlane = [](const StoredJet& jet) { return checksum(decluster(read(jet, false), {}).emissions); };
  const Method ourChain = [&](const StoredJet& jet) {
    const Declustering result = decluster(rescale(read(jet, true), {}), {});
    return model(result.jets[0], result.primaryPlane(result.jets[0])).total() + checksum(result.emissions);
  };
  const Method generator = [](const StoredJet& jet) {
    double sum = 0;
    reference::forEachEmission(pseudoJets(jet), fastjet::cambridge_algorithm, 0, [&](const auto& e, int, int) {
      sum += e.Delta() + e.kt() + e.z() + e.kappa() + e.psi() + e.m();
    });
    return sum;
  };

  compare("detector", detector, ourPlane, walks);
  compare("small", withSizes(detector, 18, 29), ourPlane, walks);
  compare("large", withSizes(truth, 85, 115), ourPlane, walks);
  for (const int size : {2, 5, 10, 250, 500, 2000, 5000, 20000})
    compare("resized", resized(detector, size), ourPlane, walks);
  compare("generator", detector, ourPlane, {{"LundGenerator", generator}});
  compare("chain", detector, ourChain, chains);
}
