// Times the clustering kernels against FastJet.

#include "timing.h"

#include <lundframe/common/likelihoodFile.h>
#include <lundframe/core/rescale.h>

namespace {

using namespace timing;

/// The primary plane from the clustering history itself, with no copy of any PseudoJet. Returns the jet's pt.
double walk(const reference::Particles& particles, fastjet::Strategy strategy, std::vector<Emission>& plane,
            fastjet::JetAlgorithm algorithm = fastjet::cambridge_algorithm) {
  // No two subjets of these jets are this far apart, and some strategies allow no more.
  constexpr double radius = 3.1;
  const fastjet::ClusterSequence sequence(particles, {algorithm, radius, fastjet::E_scheme, strategy});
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

} // namespace

int main(int, char** arguments) {
  fastjet::ClusterSequence::set_fastjet_banner_stream(nullptr);
  const Sample detector = load(arguments[1], ""), truth = load(arguments[1], "Gen"), resized = load(arguments[2], "");
  const std::map<std::string, fastjet::Strategy> strategies{
      {"N2Plain", fastjet::N2Plain},       {"N2Tiled", fastjet::N2Tiled}, {"N2MinHeapTiled", fastjet::N2MinHeapTiled},
      {"N2MHTLazy9", fastjet::N2MHTLazy9}, {"NlnNCam", fastjet::NlnNCam}, {"Best", fastjet::Best}};
  const LikelihoodModel model = likelihoodFile::read("w").model;

  std::vector<Emission> plane;
  const auto theirWalks = [&](fastjet::JetAlgorithm algorithm) {
    std::map<std::string, Method> walks;
    for (const auto& [name, chosen] : strategies)
      if (chosen != fastjet::NlnNCam || algorithm == fastjet::cambridge_algorithm)
        walks[name] = [&, algorithm, strategy = chosen](const StoredJet& jet) {
          return walk(pseudoJets(jet), strategy, plane, algorithm), checksum(plane);
        };
    return walks;
  };
  const auto ourWalk = [](JetAlgorithm algorithm) -> Method {
    return [=](const StoredJet& jet) { return checksum(decluster(read(jet, false), {algorithm}).emissions); };
  };
  const std::map<std::string, Method> walks = theirWalks(fastjet::cambridge_algorithm);
  const Method ourPlane = ourWalk(JetAlgorithm::cambridge);

  // A jet outside the model's range is scored in the first bin, so that every jet costs a score.
  const auto ptBin = [&](double pt) { return std::max(model.binning().ptBin(pt), 0); };
  std::map<std::string, Method> chains;
  for (const auto& [name, chosen] : strategies) {
    chains[name] = [&, strategy = chosen](const StoredJet& jet) {
      const double pt = walk(reference::rescaleInSubjets(pseudoJets(jet), 0.12, reference::photon, strategy),
                             jet.size() < 100 ? fastjet::N2Plain : strategy, plane);
      return model(ptBin(pt), {plane.data(), static_cast<int>(plane.size())}, {nullptr, 0}).total() + checksum(plane);
    };
  }
  const Method ourChain = [&](const StoredJet& jet) {
    const Declustering result = decluster(rescale(read(jet, true), {}), {});
    const DeclusteredJet& found = result.jets[0];
    return model(ptBin(found.pt), result.primaryPlane(found), result.tree(found)).total() + checksum(result.emissions);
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
  for (const int size : {2, 5, 10, 50, 250, 500, 2000, 5000, 20000})
    compare("resized", withSize(resized, size), ourPlane, walks, 3);
  compare("generator", detector, ourPlane, {{"LundGenerator", generator}});
  compare("chain", detector, ourChain, chains);
  for (const int size : sizes) compare("resized_chain", withSize(resized, size), ourChain, chains, 3);
  for (const int size : sizes)
    compare("kt", withSize(resized, size), ourWalk(JetAlgorithm::kt), theirWalks(fastjet::kt_algorithm), 3);
  for (const int size : sizes)
    compare("antikt", withSize(resized, size), ourWalk(JetAlgorithm::antikt), theirWalks(fastjet::antikt_algorithm), 3);
}
