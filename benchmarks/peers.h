#pragma once

// What an analyst would write with FastJet and its contrib for the chains of features.py.

#include "../tests/support/contrib.h"
#include "handwritten.h"

#include <fastjet/ClusterSequenceArea.hh>
#include <fastjet/EECambridgePlugin.hh>
#include <fastjet/contrib/ConstituentSubtractor.hh>
#include <fastjet/contrib/RecursiveLundEEGenerator.hh>
#include <fastjet/contrib/SoftKiller.hh>
#include <fastjet/tools/GridMedianBackgroundEstimator.hh>
#include <fastjet/tools/JetMedianBackgroundEstimator.hh>
#include <fastjet/tools/Subtractor.hh>

namespace peers {

using handwritten::Jets, handwritten::Particles, reference::Numbers, ROOT::RVecF;
using namespace fastjet;

constexpr double rapidityMax = 4, radius = 0.4, ptMin = 5;

/// The numbers that `measure` gives for the particles of each jet, or of the whole event, in one branch.
template <class Measure> RVecF ofEach(const Jets& jets, Measure measure) {
  RVecF branch;
  for (const Particles& particles : jets)
    for (const double number : measure(particles)) branch.push_back(number);
  return branch;
}

inline Numbers plane(const Particles& particles) {
  static const JetDefinition definition(cambridge_algorithm, JetDefinition::max_allowable_R);
  static const contrib::LundGenerator generator(definition);
  const ClusterSequence sequence(particles, definition);
  Numbers numbers;
  for (const auto& e : generator(sequence.inclusive_jets()[0]))
    numbers.insert(numbers.end(), {e.Delta(), e.kt(), e.z(), e.kappa(), e.psi(), e.m()});
  return numbers;
}

inline Numbers momenta(const Particles& jets) {
  Numbers numbers;
  for (const PseudoJet& jet : jets) numbers.insert(numbers.end(), {jet.pt(), jet.eta(), jet.phi_std(), jet.m()});
  return numbers;
}

inline Numbers antiKt(const Particles& event) {
  return momenta(sorted_by_pt(ClusterSequence(event, {antikt_algorithm, radius}).inclusive_jets(ptMin)));
}

inline Numbers softKiller(const Particles& event) { return antiKt(contrib::SoftKiller(rapidityMax, 0.4)(event)); }

inline Numbers constituentSubtraction(const Particles& event) {
  static GridMedianBackgroundEstimator density(rapidityMax, 0.55);
  static const auto subtractor = [] {
    auto made = std::make_unique<contrib::ConstituentSubtractor>(&density, nullptr, 1, 0.3);
    made->set_max_eta(rapidityMax), made->set_ghost_area(0.01), made->initialize();
    return made;
  }();
  density.set_particles(event);
  return antiKt(subtractor->subtract_event(event));
}

/// With Voronoi areas, FastJet cannot leave out the hardest jets.
inline Numbers ktDensity(const Particles& event, const AreaDefinition& areas, int hardestLeftOut) {
  const Selector central = SelectorAbsRapMax(rapidityMax - radius);
  JetMedianBackgroundEstimator density(hardestLeftOut ? !SelectorNHardest(hardestLeftOut) * central : central,
                                       {kt_algorithm, radius}, areas);
  density.set_particles(SelectorAbsRapMax(rapidityMax)(event));
  return {density.rho(), density.rho_m()};
}

inline AreaDefinition activeAreas() { return {active_area_explicit_ghosts, GhostedAreaSpec(rapidityMax)}; }

inline Numbers areaSubtraction(const Particles& event) {
  GridMedianBackgroundEstimator density(rapidityMax, 0.55);
  density.set_particles(event);
  const ClusterSequenceArea sequence(event, {antikt_algorithm, radius}, activeAreas());
  Subtractor subtractor(&density);
  subtractor.set_use_rho_m(), subtractor.set_safe_mass();
  return momenta(subtractor(sorted_by_pt(sequence.inclusive_jets(ptMin))));
}

inline Numbers durham(const Particles& event) {
  return momenta(ClusterSequence(event, JetDefinition(ee_kt_algorithm)).exclusive_jets_up_to(4));
}

inline Numbers eePlanes(const Particles& event) {
  static const EECambridgePlugin cambridge(1);
  Numbers numbers;
  for (const auto& e : contrib::RecursiveLundEEGenerator().result(ClusterSequence(event, &cambridge)))
    numbers.insert(numbers.end(), {e.eta(), e.kt(), e.z(), e.kappa(), e.psibar(), e.m()});
  return numbers;
}

} // namespace peers
