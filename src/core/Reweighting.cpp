#include "lundframe/core/Reweighting.h"

#include "lundframe/core/random.h"
#include "lundframe/core/subjets.h"

#include <numeric>

namespace lundframe {
namespace {

// These are the method's own numbers. Energies and momenta are in GeV.
constexpr double ratioRadius = 0.8; // of the axis ln(0.8/Δ), whatever the radius of the jets
constexpr double matchingDistance = 0.2, boundaryWidth = 0.1;
constexpr double lowestEnergy = 1e-4, lowestDelta = 0.005, lowestKt = 0.02, lowestSubjetPt = 10;
constexpr double emptyBin = 1e-4, unclusteredFactor = 5;

template <class T> T clippedFactor(T factor) { return std::min(std::max(factor, T(0.2)), T(5)); }

bool isEmptyBin(const LundRatio::Table& table, std::size_t bin) {
  return table.values[bin] <= emptyBin && table.errors[bin] <= emptyBin;
}

double distanceInEtaPhi(const HardParticle& particle, double eta, double phi) {
  const double dEta = particle.eta - eta, dPhi = deltaPhi(particle.phi, phi);
  return std::sqrt(dEta * dEta + dPhi * dPhi);
}

/// The constituents that are reclustered: all but the leptons and photons near a generated lepton.
Buffer<Particle> hadronicPart(Span<const Particle> particles, const Buffer<HardParticle>& leptons) {
  Buffer<Particle> kept;
  kept.reserve(particles.size());
  for (const Particle& particle : particles) {
    const auto isNear = [&](const HardParticle& lepton) {
      return distanceInEtaPhi(lepton, particle.eta(), particle.phi) < matchingDistance;
    };
    const bool isLeptonic =
        particle.kind == Kind::electron || particle.kind == Kind::muon || particle.kind == Kind::photon;
    if (particle.e > lowestEnergy && !(isLeptonic && std::any_of(leptons.begin(), leptons.end(), isNear)))
      kept.push_back(particle);
  }
  return kept;
}

} // namespace

/// Where an emission is in the ratio's tables. One that is outside them is in the nearest bin.
struct Reweighting::Cell {
  int bin, plane_bin;
  int number; ///< As in JetWeights::cells.
  bool is_inside, gives_factor;
};

/// An exclusive subjet, with the number of quarks to which it is the nearest.
struct Reweighting::Prong {
  double pt, eta, phi;
  int quarks = 0;
  bool has_b = false;
  Buffer<Cell> emissions{}; ///< A subjet without a quark has none, and so the factor 1.
};

/// One way to divide a jet into subjets.
class Reweighting::Prongs {
public:
  Prongs(const Reweighting& method, Span<const Subjet> tree, Span<const int> subjets, Span<const HardParticle> quarks) {
    prongs_.reserve(subjets.size());
    for (const int subjet : subjets) prongs_.push_back({tree[subjet].pt, tree[subjet].eta(), tree[subjet].phi});
    for (const HardParticle& quark : quarks) match(quark);
    for (int i = 0; i < subjets.size(); ++i) {
      Prong& prong = prongs_[i];
      if (prong.quarks == 0) continue;
      prong.emissions.reserve(16);
      for (const int node : HarderProngs(tree, subjets[i]))
        prong.emissions.push_back(method.cellOf(prong.pt, splittingAt({tree.begin(), tree.size()}, node)));
      if (prong.pt < lowestSubjetPt) prong.pt = lowestSubjetPt + 1;
    }
  }

  auto begin() const { return prongs_.begin(); }
  auto end() const { return prongs_.end(); }

  /// Whether exactly this many subjets have a quark, and none has two.
  bool matchOnce(int count) const { return matched_ == count && picks_ == count; }

  bool areWellMatched() const { return matchOnce(static_cast<int>(prongs_.size())); }

private:
  void match(const HardParticle& quark) {
    Prong* nearest = nullptr;
    double shortest = matchingDistance;
    for (Prong& prong : prongs_)
      if (const double gap = distanceInEtaPhi(quark, prong.eta, prong.phi); gap < shortest)
        shortest = gap, nearest = &prong;
    if (!nearest) return;
    ++picks_;
    matched_ += nearest->quarks++ == 0;
    nearest->has_b |= quark.id == 5 || quark.id == -5;
  }

  Buffer<Prong> prongs_;
  int matched_ = 0, picks_ = 0;
};

Reweighting::Factors::Factors(const LundRatio::Table& table) : fits(table.fits) {
  for (std::size_t bin = 0; bin < table.values.size(); ++bin)
    measured.push_back(isEmptyBin(table, bin) ? 1 : clippedFactor(table.values[bin]));
}

Reweighting::Reweighting(const LundRatio& ratio, const ReweightingRules& rules)
    : rules_(rules), edges_(ratio.edges), nominal_(ratio.nominal), up_(ratio.up), down_(ratio.down),
      bOverLight_(ratio.b_over_light) {
  for (auto plane = ratio.simulation.begin(); plane != ratio.simulation.end(); plane += ratio.planeBins()) {
    const auto end = plane + ratio.planeBins();
    const double total = std::accumulate(plane, end, 0.0, [](double sum, double n) { return sum + std::max(n, 0.0); });
    for (auto count = plane; count != end; ++count)
      shares_.push_back(*count > 0 ? static_cast<float>(*count / total) : 0);
  }

  const std::uint64_t binsKey = keyed::draw(rules.seed, 0), fitsKey = keyed::draw(rules.seed, 1);
  for (std::size_t bin = 0; bin < nominal_.measured.size(); ++bin) {
    const double error = isEmptyBin(ratio.nominal, bin) ? 1 : ratio.nominal.errors[bin];
    for (int toy = 0; toy < rules.toys; ++toy) {
      const double normal = keyed::normals(keyed::draw(keyed::draw(binsKey, bin), toy))[0];
      toyFactors_.push_back(static_cast<float>(clippedFactor(nominal_.measured[bin] + normal * error)));
    }
  }
  for (std::size_t bin = 0; bin < nominal_.fits.size(); ++bin) {
    // The Cholesky factor of the covariance has the rows (constant_error, 0) and (shared, own).
    const LundRatio::Fit& fit = nominal_.fits[bin];
    const double limit = fit.slope_error;
    const double shared = fit.constant_error > 0 ? std::clamp(fit.covariance / fit.constant_error, -limit, limit) : 0;
    const double own = std::sqrt((limit - shared) * (limit + shared));
    for (int toy = 0; toy < rules.toys; ++toy) {
      const auto [first, second] = keyed::normals(keyed::draw(keyed::draw(fitsKey, bin), toy));
      toyConstants_.push_back(static_cast<float>(fit.constant + first * fit.constant_error));
      toySlopes_.push_back(static_cast<float>(fit.slope + first * shared + second * own));
    }
  }
}

Reweighting::Cell Reweighting::cellOf(double subjetPt, const Splitting& splitting) const {
  const double point[] = {subjetPt, std::log(ratioRadius / splitting.delta), std::log(splitting.kt)};
  Cell cell{0, 0, 0, true, splitting.delta > lowestDelta && splitting.kt > lowestKt};
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double>& edges = edges_[axis];
    const int bins = static_cast<int>(edges.size()) - 1;
    int bin = 0;
    for (int edge = 1; edge < bins; ++edge) bin += point[axis] >= edges[edge];
    cell.is_inside &= point[axis] >= edges.front() && point[axis] < edges.back();
    cell.bin = cell.bin * bins + bin;
    cell.plane_bin = axis == 0 ? 0 : cell.plane_bin * bins + bin;
    cell.number = cell.number * (LundRatio::maxBinsPerAxis + 1) + bin + 1;
  }
  return cell;
}

bool Reweighting::isExtrapolated(const Prong& prong) const {
  return prong.pt < rules_.measured_pt_min || prong.pt >= rules_.measured_pt_max;
}

double Reweighting::factorOf(const Prong& prong, const Factors& factors) const {
  const bool usesFits = isExtrapolated(prong) && !factors.fits.empty();
  double product = 1;
  for (const Cell& cell : prong.emissions) {
    if (!cell.gives_factor) continue;
    product *=
        usesFits ? clippedFactor(factors.fits[cell.plane_bin].constant + factors.fits[cell.plane_bin].slope / prong.pt)
                 : factors.measured[cell.bin];
  }
  return product;
}

double Reweighting::weightOf(const Prongs& prongs, const Factors& factors) const {
  double product = 1;
  for (const Prong& prong : prongs) product *= factorOf(prong, factors);
  return product;
}

void Reweighting::appendToys(const Prongs& prongs, JetWeights& weights) const {
  const std::size_t toys = rules_.toys;
  Buffer<double> ofBins(toys, 1.0), ofFits(toys, 1.0);
  double measured = 1, extrapolated = 1; // each set of toys leaves the other's subjets nominal
  for (const Prong& prong : prongs) {
    const bool usesFits = isExtrapolated(prong);
    (usesFits ? extrapolated : measured) *= factorOf(prong, nominal_);
    const float inversePt = static_cast<float>(1 / prong.pt);
    for (const Cell& cell : prong.emissions) {
      if (!cell.gives_factor) continue;
      if (usesFits) {
        const float* const constants = toyConstants_.data() + cell.plane_bin * toys;
        const float* const slopes = toySlopes_.data() + cell.plane_bin * toys;
        for (std::size_t toy = 0; toy < toys; ++toy)
          ofFits[toy] *= clippedFactor(constants[toy] + slopes[toy] * inversePt);
      } else {
        const float* const factors = toyFactors_.data() + cell.bin * toys;
        for (std::size_t toy = 0; toy < toys; ++toy) ofBins[toy] *= factors[toy];
      }
    }
  }
  const auto append = [toys](const Buffer<double>& products, double others, Buffer<float>& all) {
    constexpr double largest = std::numeric_limits<float>::max();
    all.resize(all.size() + toys);
    std::transform(products.begin(), products.end(), all.end() - toys,
                   [=](double product) { return static_cast<float>(std::min(product * others, largest)); });
  };
  append(ofBins, extrapolated, weights.stat_toys);
  append(ofFits, measured, weights.pt_toys);
}

int Reweighting::appendCells(const Prongs& prongs, JetWeights& weights) const {
  const std::size_t before = weights.cells.size();
  for (const Prong& prong : prongs) {
    for (const Cell& cell : prong.emissions) {
      const int use = (cell.gives_factor ? JetWeights::gives_factor : 0) |
                      (cell.is_inside && prongs.areWellMatched() ? JetWeights::fills_plane : 0);
      if (use == 0) continue;
      weights.cells.push_back(cell.number);
      weights.uses.push_back(use);
      weights.shares.push_back(shares_[cell.bin]);
    }
  }
  return static_cast<int>(weights.cells.size() - before);
}

void Reweighting::appendJet(const Jet& jet, Span<const Particle> particles, Span<const HardParticle> quarks,
                            double radius, JetWeights& weights) const {
  const double eta = jet.axis.eta(), phi = jet.axis.azimuth(), pt = jet.axisPt();
  int count = 0;
  bool mayGainQuark = false, mayLoseQuark = false;
  for (const HardParticle& quark : quarks) {
    const double beyond = distanceInEtaPhi(quark, eta, phi) - radius;
    count += beyond < 0;
    if (std::abs(beyond) < boundaryWidth) (beyond < 0 ? mayLoseQuark : mayGainQuark) = true;
  }
  if (count == 0 || particles.empty() || pt == 0) {
    weights.values.append({1, 1, 1, 1, 1, 1, 1, 1, 1, 0, JetWeights::bad, pt, 0});
    for (Buffer<float>* const toys : {&weights.stat_toys, &weights.pt_toys}) toys->insert(toys->end(), rules_.toys, 1);
    return;
  }

  const Buffer<Subjet> tree = treeOf(particles, JetAlgorithm::kt);
  ExclusiveWalk walk(tree);
  const auto upTo = [&](int subjets) {
    while (walk.subjets().size() < subjets && walk.nextKt2() >= 0) walk.undoMerger();
    return walk.subjets();
  };
  const Span<const int> first = upTo(count - 1);
  const Buffer<int> fewer(first.begin(), first.end()); // the walk goes on, and only a bad match needs these
  const Prongs prongs(*this, tree, upTo(count), quarks);
  const bool isBad = !prongs.areWellMatched();

  const double nominal = weightOf(prongs, nominal_);
  double withMore = nominal, withFewer = nominal, ofB = 1;
  bool staysBad = false;
  if (isBad || mayGainQuark) {
    const Prongs varied(*this, tree, upTo(count + 1), quarks);
    withMore = weightOf(varied, nominal_);
    staysBad |= isBad && !varied.matchOnce(count);
  }
  if ((isBad || mayLoseQuark) && count > 1) {
    const Prongs varied(*this, tree, fewer, quarks);
    withFewer = weightOf(varied, nominal_);
    staysBad |= isBad && !varied.matchOnce(count - 1);
  }
  for (const Prong& prong : prongs)
    if (prong.has_b) ofB *= factorOf(prong, bOverLight_);

  const double unclustered = staysBad ? unclusteredFactor : 1;
  const double match = staysBad ? JetWeights::stays_bad : isBad ? JetWeights::bad : JetWeights::good;
  weights.values.append({nominal, weightOf(prongs, up_), weightOf(prongs, down_), nominal * ofB, nominal / ofB,
                         withMore, withFewer, nominal * unclustered, nominal / unclustered, static_cast<double>(count),
                         match, pt, static_cast<double>(appendCells(prongs, weights))});
  appendToys(prongs, weights);
  ++weights.reweighted;
  weights.badly_matched += isBad;
}

JetWeights Reweighting::operator()(const Jets& jets, Span<const HardParticle> hardProcess, double radius) const {
  Buffer<HardParticle> quarks, leptons;
  for (HardParticle particle : hardProcess) {
    particle.phi = std::remainder(particle.phi, 2 * pi);
    const long long id = std::llabs(particle.id);
    if (id < 11 || id > 16) quarks.push_back(particle);
    else if (id % 2 == 1) leptons.push_back(particle);
  }
  JetWeights weights;
  for (const Jet& jet : jets) {
    const Buffer<Particle> hadrons = hadronicPart(jets.constituents(jet), leptons);
    appendJet(jet, hadrons, quarks, radius, weights);
  }
  return weights;
}

} // namespace lundframe
