#pragma once

#include "lundframe/core/Declustering.h"

namespace lundframe {

/// The three choices of FastJet contrib's SecondaryLund.
enum class Leading {
  mmdt,     ///< The first emission with z above the cut.
  dot_mmdt, ///< Of those above the cut, the one with the largest pt(a) pt(b) Δ².
  mass      ///< The one with the smallest |ln(pt(a) pt(b) Δ² / m²) ln z|, for a reference mass m.
};

/// Decides which primary emission is taken for the decay of a heavy particle (arXiv:1807.04758, section 3.1 and
/// appendix B).
struct LeadingRule {
  Leading leading = Leading::mmdt;
  double z_cut = 0.025;
  double reference_mass = 80.4;
  double kt_min = 0; ///< Softer emissions are ignored.

  /// Returns the leading emission, or null if none qualifies.
  const Emission* choose(Span<const Emission> plane) const;

  /// Calls `visit(delta, kt)` for each emission of the softer prong of `emission`, whatever the declusterer's cuts.
  template <class Visit> void forSecondaries(Tree tree, const Emission& emission, Visit visit) const {
    for (const int subjet : HarderProngs(tree, tree[emission.subjet].softer))
      if (const Splitting splitting = splittingAt(tree, subjet); splitting.kt >= kt_min)
        visit(splitting.delta, splitting.kt);
  }
};

} // namespace lundframe
