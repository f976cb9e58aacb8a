#pragma once

#include "lundframe/core/LikelihoodBinning.h"

namespace lundframe {

/// The log-likelihood ratio of signal and background (arXiv:1807.04758, Eqs. 13 to 17).
class LikelihoodModel {
public:
  enum class Status { scored, no_leading_emission, outside_range, unusable_jet };

  /// The score of a jet that the model cannot judge: below that of any other.
  static constexpr double unscored = -999;

  struct Terms {
    Status status;
    double leading = 0;       ///< Eq. 13.
    double others = 0;        ///< The sum of Eq. 14.
    double normalization = 0; ///< Eq. 17.

    double total() const { return leading + others + normalization; }
  };

  /// The training sums of one class, in the cells of the binning.
  struct Sums {
    const double* weights;
    const double* squared_weights;
  };

  LikelihoodModel(LikelihoodBinning binning, Sums signal, Sums background);

  /// Whether any bin of pt has jets of both classes.
  bool isTrained() const;

  Terms operator()(const DeclusteredJet& jet, Span<const Emission> plane) const;

private:
  void train(int ptBin, Sums signal, Sums background);

  LikelihoodBinning binning_;
  std::vector<char> trained_; ///< By bin of pt.
  std::vector<float> terms_;  ///< By cell.
};

} // namespace lundframe
