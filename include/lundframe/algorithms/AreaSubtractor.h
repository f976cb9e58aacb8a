#pragma once

#include "lundframe/common/areaOutput.h"
#include "lundframe/common/wholeEvents.h"
#include "lundframe/core/areaSubtraction.h"

namespace lundframe {

/// Corrects each jet's axis to p - ρ A - ρ_m (0, 0, A_z, A_E), with its four-vector area A (arXiv:0707.1378). Cuts,
/// bins and models then see the subtracted pt. The constituents and the order of the jets stay as they are.
class AreaSubtractor {
public:
  struct Config {};
  using Result = Jets;

  template <class Schema> static void describe(Schema& s) {
    s.input("jets", "Jets from JetAreas, or their ExclusiveSubjets.");
    s.input("background", "The event's BackgroundDensity.");
    s.keepsJetsOf("jets");
    s.leavesTaggersAlone();
    const auto add = [&](const char* name, double (*value)(const Momentum&), const char* doc) {
      const auto ofAxis = [=](const Jet& jet) { return value(jet.axis); };
      s.output(name, [=](const Jets& jets) { return tabulate<float>(jets, ofAxis); }, doc).perJet();
    };
    add("pt", [](const Momentum& p) { return std::sqrt(p.pt2()); }, "The subtracted pt in GeV; 0 where ρ A has more.");
    add("eta", [](const Momentum& p) { return p.eta(); }, "The pseudorapidity after the subtraction.");
    add("phi", [](const Momentum& p) { return p.azimuth(); }, "The azimuth after the subtraction.");
    add(
        "mass", [](const Momentum& p) { return std::max(p.mass(), 0.0); },
        "The subtracted mass in GeV; 0 where m² would be negative.");
    describeArea(s);
    s.output("status", &jetBranches::status, "0 for a good jet, and otherwise as for the reader.").perJet();
  }

  explicit AreaSubtractor(Config) {}

  void connect(const Lineage& lineage) const { requireWeightedAlike(lineage); }

  Result operator()(const Jets& jets, const Background& background) const { return subtractAreas(jets, background); }
};

} // namespace lundframe
