#include "lundframe/core/areaSubtraction.h"

#include "lundframe/core/JetRadii.h"

namespace lundframe {
namespace {

/// A node of the tree that is left once the ghosts and the prongs with no pt are gone.
struct SubtractedProng : Subjet {
  double area;
  double scale; ///< The factor on its pt by which the particles add up to the jet.
  int source;   ///< Its position in the tree with ghosts.
};

/// The clustering tree of a jet and its ghosts.
class GhostedTree {
public:
  GhostedTree(Span<const Particle> particles, const std::vector<int>& cells, const GhostField& field,
              JetAlgorithm algorithm) {
    Buffer<Particle> inputs(particles.begin(), particles.end());
    for (const Particle& particle : particles) contents_.push_back({particle, {}, static_cast<int>(contents_.size())});
    for (const int cell : cells) {
      inputs.push_back(field.ghosts()[cell]);
      contents_.push_back({{}, field.areaOf(cell), onlyGhosts});
    }
    subjets_.resize(2 * inputs.size());
    subjets_.resize(cluster(inputs, algorithm, subjets_.data()));
    for (int sum = static_cast<int>(inputs.size()); sum < static_cast<int>(subjets_.size()); ++sum) {
      const Content a = contents_[subjets_[sum].harder], b = contents_[subjets_[sum].softer];
      const int core = a.core == onlyGhosts ? b.core : b.core == onlyGhosts ? a.core : sum;
      contents_.push_back({a.momentum + b.momentum, a.area + b.area, core});
    }
  }

  /// Returns the subtracted tree, with each node before its prongs. It is empty if nothing is left of the jet.
  std::vector<SubtractedProng> prongs(const Background& background) const {
    const auto prongAt = [&](int subjet) {
      const Content& content = contents_[subjet];
      return SubtractedProng{
          {subtracted(content.momentum, content.area, background), -1, -1}, content.area.scalar, 1, content.core};
    };
    std::vector<SubtractedProng> prongs{prongAt(static_cast<int>(subjets_.size()) - 1)};
    if (prongs[0].pt == 0) return {};
    for (std::size_t next = 0; next < prongs.size();) {
      SubtractedProng& parent = prongs[next];
      const Subjet& subjet = subjets_[parent.source];
      if (subjet.isParticle()) {
        parent.softer = parent.source, ++next;
        continue;
      }
      SubtractedProng a = prongAt(subjet.harder), b = prongAt(subjet.softer);
      if (b.pt > a.pt) std::swap(a, b);
      if (b.pt == 0) {
        parent.source = a.source;
        continue;
      }
      a.scale = b.scale = parent.scale * parent.pt / std::max(std::sqrt((a + b).pt2()), a.pt);
      parent.harder = static_cast<int>(prongs.size()), parent.softer = parent.harder + 1;
      prongs.push_back(a), prongs.push_back(b), ++next;
    }
    return prongs;
  }

private:
  static constexpr int onlyGhosts = -1;

  struct Content {
    Momentum momentum; ///< The sum of its particles.
    Area area;
    int core; ///< The smallest subjet within it that still has all of its real particles, or `onlyGhosts`.
  };

  Buffer<Subjet> subjets_;
  std::vector<Content> contents_;
};

/// Appends the prongs as a tree, which has the particles first and the jet last, and appends those particles.
void appendProngs(const std::vector<SubtractedProng>& prongs, Span<const Particle> particles, Declustering& result) {
  const int first = static_cast<int>(result.subjets.size());
  std::vector<int> positions(prongs.size());
  const auto append = [&](std::size_t prong, int harder, int softer) {
    positions[prong] = static_cast<int>(result.subjets.size()) - first;
    result.subjets.push_back({prongs[prong], harder, softer});
    result.areas.push_back(prongs[prong].area);
  };
  for (std::size_t i = 0, leaves = 0; i < prongs.size(); ++i) {
    if (!prongs[i].isParticle()) continue;
    append(i, -1, static_cast<int>(leaves++));
    Particle& particle = result.source.particles.emplace_back(particles[prongs[i].softer]);
    particle.scale(prongs[i].scale * prongs[i].pt / particle.pt);
  }
  for (std::size_t i = prongs.size(); i-- > 0;)
    if (!prongs[i].isParticle()) append(i, positions[prongs[i].harder], positions[prongs[i].softer]);
}

} // namespace

Kinematics subtracted(const Momentum& p, const Area& area, const Background& background) {
  const Momentum& a = area.vector;
  const Momentum diffuse = a * background.rho + Momentum{0, 0, a.pz, a.e} * background.rho_m;
  if (diffuse.pt2() >= p.pt2()) return {};
  const Kinematics rest = kinematicsOf(p + diffuse * -1);
  return rest.mass2() >= 0 && rest.e > 0 ? rest : kinematicsAt(rest.pt, kinematicsOf(p).rapidity, rest.phi, rest.pt);
}

Jets subtractAreas(const Jets& jets, const Background& background) {
  const JetGhosts& ghosts = ghostsOf(jets);
  Jets result = jets;
  result.rejectAll(background.status);
  const auto kept = std::make_shared<JetGhosts>(ghosts);
  result.background.ghosts = kept;
  for (Jet& jet : result.jets) {
    const Kinematics rest = subtracted(jet.momentum, ghosts.areaOf(jet), background);
    jet.reach = reachOf(result, jet);
    jet.axis = rest * ghosts.axisFactorOf(jet);
    kept->axis_ratios[jet.index] = rest.pt > 0 ? rest.pt / jet.pt() : 0;
  }
  return result;
}

Declustering declusterWithAreas(const Jets& jets, const std::optional<Background>& background,
                                const DeclusteringRules& rules) {
  const JetGhosts& ghosts = ghostsOf(jets);
  const Jets corrected = background ? subtractAreas(jets, *background) : jets;
  Declustering result;
  for (const Jet& jet : corrected) {
    const auto particles = corrected.constituents(jet);
    const int first = static_cast<int>(result.subjets.size());
    if (!particles.empty()) {
      const GhostedTree tree(particles, ghosts.cells[jet.index], *ghosts.field, rules.algorithm);
      appendProngs(tree.prongs(background.value_or(Background{})), particles, result);
    }
    result.source.closeJet(jet);
    const int size = static_cast<int>(result.subjets.size()) - first;
    const Jet& rest = result.source.jets.back();
    appendJet({rest.pt(), rest.axis, rest.status, first, size, 0, 0, 0}, rules, result);
  }
  // A subjet may have taken in further ghosts since its prongs merged, so its own mass is not quite theirs.
  for (Emission& emission : result.emissions) {
    const auto prong = [&](int Subjet::* which) { return result.subjets[result.prong(emission, which)]; };
    emission.mass = (prong(&Subjet::harder) + prong(&Subjet::softer)).mass();
  }
  return result;
}

} // namespace lundframe
