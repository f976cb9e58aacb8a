#pragma once

#include "lundframe/common/jetOutputs.h"
#include "lundframe/core/Declustering.h"

namespace lundframe {

/// What the algorithms that list emissions have in common: the cuts, and the branches.
struct EmissionConfig : DeclusteringRules {
  bool prongs = false;

  template <class Schema> static void describe(Schema& s) {
    using Config = EmissionConfig;
    s.property("planes", &Config::planes, oneOf({"primary", "secondary", "all"}),
               "How deep to go: secondary adds the plane of each primary emission, and all gives the full tree.")
        .leavesResultsAlone();
    s.property("kt_min", &Config::kt_min, atLeast(0, "GeV"), "Softest emission kept.");
    s.property("delta_min", &Config::delta_min, atLeast(0), "Narrowest emission kept.");
    s.property("delta_max", &Config::delta_max, above(0), "Widest emission kept.");
    s.property("prongs", &Config::prongs, "Whether to write both prongs' momenta and multiplicities.")
        .leavesResultsAlone();

    s.output("jetIdx", &member<int, &Emission::jet>, "The row of its jet.");
    s.output("delta", &member<float, &Emission::delta>, "The distance of the prongs in rapidity and azimuth.");
    s.output("kt", &member<float, &Emission::kt>, "The softer prong's pt times delta, in GeV.");
    s.output("z", &member<float, &Emission::z>, "The softer prong's share of the prongs' scalar pt.");
    s.output("kappa", &member<float, &Emission::kappa>, "z times delta.");
    s.output("psi", &member<float, &Emission::psi>, "atan2 of the softer prong's offsets in rapidity and azimuth.");
    s.output("mass", &member<float, &Emission::mass>, "The mass of the pair in GeV; negative where its square is.");

    const auto link = [&](const char* name, auto getter, const char* doc) {
      s.output(name, getter, doc).onlyWith("planes other than primary", s.config().planes != Planes::primary);
    };
    link("depth", &member<int, &Emission::depth>, "0 on the primary plane, 1 on a secondary one, and so on.");
    link("parentIdx", &member<int, &Emission::parent>, "The row of the emission above it in the tree, or -1.");
    link("planeIdx", &member<int, &Emission::plane>,
         "The row of the emission whose softer prong it belongs to, or -1.");

    describeProng<&Subjet::harder>(s, "hard", "The harder prong's ");
    describeProng<&Subjet::softer>(s, "soft", "The softer prong's ");
  }

  /// Throws a ConfigurationError if no angle is kept.
  void requireRange() const { requireBelow("delta_min", delta_min, "delta_max", delta_max); }

  void record(Lineage& lineage) const { lineage.has_secondary_planes = planes != Planes::primary; }

private:
  template <class T, auto field> static Array<T> member(const Declustering& jets) {
    return tabulate<T>(jets.emissions, std::mem_fn(field));
  }

  template <int Subjet::* which, auto field> static Array<float> prong(const Declustering& jets) {
    return tabulate<float>(jets.emissions,
                           [&](const Emission& e) { return std::invoke(field, jets.subjets[jets.prong(e, which)]); });
  }

  template <int Subjet::* which> static Array<int> multiplicity(const Declustering& jets) {
    const std::vector<int> counts = jets.multiplicities();
    return tabulate<int>(jets.emissions, [&](const Emission& e) { return counts[jets.prong(e, which)]; });
  }

  template <int Subjet::* which, class Schema>
  static void describeProng(Schema& s, const std::string& prefix, const std::string& whose) {
    const auto add = [&](const char* name, auto getter, const char* doc) {
      s.output(prefix + name, getter, whose + doc).onlyWith("prongs", s.config().prongs);
    };
    add("Pt", &prong<which, &Subjet::pt>, "pt, in GeV.");
    add("Eta", &prong<which, &Subjet::eta>, "pseudorapidity.");
    add("Phi", &prong<which, &Subjet::phi>, "azimuth.");
    add("Mass", &prong<which, &Subjet::mass>, "mass, in GeV.");
    add("Multiplicity", &multiplicity<which>, "number of particles.");
  }
};

LUNDFRAME_PRECOMPILED(OutputNode<Declustering, Array<float>>);
LUNDFRAME_PRECOMPILED(OutputNode<Declustering, Array<int>>);

} // namespace lundframe
