#pragma once

#include "lundframe/core/cluster.h"

// Logarithms of likelihood ratios that follow from QCD, with no training. Equations are those of arXiv:2407.04897.
namespace lundframe {

/// Treats a jet's primary emissions as independent, so that their number follows a Poisson distribution.
struct LundMultiplicityModel {
  double kt_min = 1;
  double radius = 1;
  double alpha_s = 0.118; ///< The coupling at the Z mass. It runs at one loop, with five flavours.

  /// The scale at which the coupling diverges, in GeV.
  double landauPole() const;

  /// The number of primary emissions with kt ≥ `kt_min` and Δ ≤ `radius`.
  int count(Tree tree) const;

  /// ln(p_quark / p_gluon) from Eq. 6.17, with the means of Eq. 6.33.
  double score(int emissions, double jetPt) const;
};

/// The multiplicities of quark and gluon jets share one KNO function, the gamma distribution of Eq. 6.79.
struct HadronMultiplicityModel {
  double quark_mean = 36, gluon_mean = 58;
  double k = 10;

  /// ln(p_quark / p_gluon) from Eq. 6.86.
  double score(int multiplicity) const;
};

/// The jet charge is Gaussian at each multiplicity: Eq. 7.5, with the moments of Eqs. 7.19 and 7.20.
struct ChargeModel {
  double signal, background; ///< The charges of the two partons.
  double kappa;
  double z_variance = 0; ///< n² σ_z², which enters to first order.

  /// ln(p_signal / p_background) from Eq. 7.34, which is also the charge's part of Eq. 7.81.
  double score(double charge, int multiplicity) const;
};

/// The two terms of ln(p_singlet / p_gluon), for a jet that has split into a quark and an antiquark.
struct ColourFlow {
  double sharing;  ///< The term from how the quarks share the pt, Eq. 5.18.
  double emission; ///< The term from the direction of the hardest gluon, Eqs. 5.31 to 5.34.

  /// The quarks are the prongs of the subjet `pair`, which is on the primary plane.
  ColourFlow(Tree tree, int pair, double ktMin);
};

} // namespace lundframe
