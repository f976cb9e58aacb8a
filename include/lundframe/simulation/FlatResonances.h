#pragma once

#include <Pythia8/Pythia.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace lundframe::simulation {

/// The process u ū → X X, where each colourless X has a mass of its own from a flat distribution, and decays
/// isotropically to a pair of quarks. Half of the pairs are neutral and half are X⁺ X⁻, so that a tagger which sees the
/// tracks' charges prefers neither a Z nor a W.
///
/// It is made for training taggers, and is no theory's prediction. The spectrum is
/// dσ / (d ln pt dy₁ dy₂) ∝ pt⁻⁴ (1 − x₁)³ (1 − x₂)³, with the momentum fractions x that massless X would need.
class FlatResonances : public Pythia8::LHAup {
public:
  static constexpr double lowestMass = 15, highestMass = 250; ///< In GeV.

  /// Events are drawn pt^`bias` times as often, and have the inverse as their weight.
  FlatResonances(Pythia8::Pythia& pythia, double bias)
      : LHAup(weightedEvents), random_(pythia.rndm), bias_(bias), energy_(pythia.parm("Beams:eCM")),
        ptMin_(pythia.parm("PhaseSpace:pTHatMin")), ptMax_(pythia.parm("PhaseSpace:pTHatMax")) {
    const double reach = largestFraction * energy_ / 2 - highestMass;
    ptMax_ = ptMax_ > ptMin_ ? std::min(ptMax_, reach) : reach;
  }

  bool setInit() override {
    setBeamA(proton, energy_ / 2);
    setBeamB(proton, energy_ / 2);
    addProcess(1);
    return 0 < ptMin_ && ptMin_ < ptMax_;
  }

  bool setEvent(int) override {
    const std::array<double, 2> masses{between(lowestMass, highestMass), between(lowestMass, highestMass)};
    const auto pair = drawPair(masses);
    const Pythia8::Vec4 sum = pair[0] + pair[1];
    setProcess(1, std::pow(ptMin_ / pair[0].pT(), bias_), pair[0].pT());
    add(up, incoming, {0, 0}, {501, 0}, {0, 0, sum.pPos() / 2, sum.pPos() / 2}, 0);
    add(-up, incoming, {0, 0}, {0, 501}, {0, 0, -sum.pNeg() / 2, sum.pNeg() / 2}, 0);
    const auto ids = random_.flat() < 0.5 ? std::array{zPrime, zPrime} : std::array{wPrime, -wPrime};
    for (const int i : {0, 1}) add(ids[i], decayed, {1, 2}, {0, 0}, pair[i], masses[i]);
    for (const int i : {0, 1}) decay(3 + i, ids[i], pair[i], masses[i]);
    return true;
  }

private:
  static constexpr int weightedEvents = 4, incoming = -1, outgoing = 1, decayed = 2; // the codes of Les Houches
  static constexpr int up = 2, zPrime = 32, wPrime = 34, proton = 2212;
  static constexpr double largestFraction = 0.95, largestRapidity = 2.5;

  double between(double low, double high) { return low + (high - low) * random_.flat(); }

  std::array<Pythia8::Vec4, 2> drawPair(const std::array<double, 2>& masses) {
    const double power = bias_ - 4, lowestFraction = 2 * ptMin_ / energy_;
    const double rapidityMax = std::min(largestRapidity, std::acosh(1 / lowestFraction));
    while (true) {
      const double pt = ptMin_ * std::pow(ptMax_ / ptMin_, random_.flat()), phi = between(-M_PI, M_PI);
      std::array<Pythia8::Vec4, 2> pair;
      double x1 = 0, x2 = 0;
      for (const int i : {0, 1}) {
        const double y = between(-rapidityMax, rapidityMax), mt = std::hypot(pt, masses[i]), side = i ? -pt : pt;
        pair[i] = {side * std::cos(phi), side * std::sin(phi), mt * std::sinh(y), mt * std::cosh(y)};
        x1 += pt * std::exp(y) / energy_;
        x2 += pt * std::exp(-y) / energy_;
      }
      const Pythia8::Vec4 sum = pair[0] + pair[1];
      if (std::max(sum.pPos(), sum.pNeg()) > largestFraction * energy_) continue;
      const double partons = std::pow((1 - x1) * (1 - x2) / std::pow(1 - lowestFraction, 2), 3);
      if (random_.flat() < partons * std::pow(pt / (power < 0 ? ptMin_ : ptMax_), power)) return pair;
    }
  }

  /// The quarks are d, u, s or c. Those of a charged X are of one generation.
  void decay(int row, int id, const Pythia8::Vec4& resonance, double mass) {
    const int downType = random_.flat() < 0.5 ? 1 : 3, colour = 500 + row;
    const bool upTypeQuark = id == zPrime ? random_.flat() < 0.5 : id > 0;
    const bool upTypeAntiquark = id == zPrime ? upTypeQuark : !upTypeQuark;
    const int quarkId = downType + upTypeQuark, antiquarkId = -(downType + upTypeAntiquark);
    const double quarkMass = infoPtr->particleDataPtr->m0(quarkId),
                 antiquarkMass = infoPtr->particleDataPtr->m0(antiquarkId);
    auto [quark, antiquark] = random_.phaseSpace2(mass, quarkMass, antiquarkMass);
    quark.bst(resonance, mass);
    antiquark.bst(resonance, mass);
    add(quarkId, outgoing, {row, row}, {colour, 0}, quark, quarkMass);
    add(antiquarkId, outgoing, {row, row}, {0, colour}, antiquark, antiquarkMass);
  }

  void add(int id, int status, std::array<int, 2> mothers, std::array<int, 2> colours, const Pythia8::Vec4& p,
           double mass) {
    addParticle(id, status, mothers[0], mothers[1], colours[0], colours[1], p.px(), p.py(), p.pz(), p.e(), mass);
  }

  Pythia8::Rndm& random_;
  double bias_, energy_, ptMin_, ptMax_;
};

} // namespace lundframe::simulation
