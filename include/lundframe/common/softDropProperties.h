#pragma once

#include "lundframe/common/jetOutputs.h"
#include "lundframe/core/grooming.h"

namespace lundframe {

/// Declares the input and the properties that SoftDrop, RecursiveSoftDrop and IteratedSoftDrop share.
template <class Schema> void describeSoftDrop(Schema& s) {
  s.input("lund", "The declustered jets. Their whole tree counts, whatever the cuts on emissions.");
  s.property("beta", &SoftDropCondition::beta, between(-100, 100),
             "A splitting passes if z > z_cut (Δ / radius)^beta.");
  s.property("z_cut", &SoftDropCondition::z_cut, atLeast(0), "The z that a splitting must exceed at Δ = radius.");
  s.property("radius", &SoftDropCondition::radius, between(0.001, 100),
             "The R0 of that condition, which is usually the jets' radius.");
}

/// Declares the branches of a groomer, with those of the splitting that it records.
template <class Schema> void describeGroomedJets(Schema& s, const std::string& splitting) {
  const auto recorded = [](double Splitting::* field) {
    return [field](const Jets& jets) { return jetBranches::groomedAt(jets, field); };
  };
  s.keepsJetsOf("lund");
  describeJetOutputs(s);
  s.output("zg", recorded(&Splitting::z), "The z of " + splitting + "; -1 if there is none.");
  s.output("rg", recorded(&Splitting::delta), "The Δ of that splitting; -1 if there is none.");
  s.output("ktg", recorded(&Splitting::kt), "The kt of that splitting, in GeV; -1 if there is none.");
}

LUNDFRAME_PRECOMPILED(CallNode<Jets, Declustering>);

} // namespace lundframe
