#pragma once

#include "lundframe/core/LikelihoodBinning.h"

namespace lundframe {

/// The log-likelihood ratio of signal and background (arXiv:1807.04758, Eqs. 13 to 17).
class LikelihoodModel {
public:
  enum class Status { scored, no_leading_emission, outside_range, unusable_jet };

  struct Terms {
    Status status;
    double leading = 0;       ///< Eq. 13.
    double others = 0;        ///< The sum of Eq. 14.
    double normalization = 0; ///< Eq. 17.
    double secondary = 0;     ///< Eqs. 14 and 17 for the leading emission's own plane.
    double correlation = 0;   ///< What the map adds to the sum of the two planes' log-likelihoods.

    double primary() const { return leading + others + normalization; }
    double total() const { return primary() + secondary + correlation; }
  };

  /// The training sums of one class, in the cells of the binning.
  struct Sums {
    const double* weights;
    const double* squared_weights;
  };

  LikelihoodModel(LikelihoodBinning binning, Sums signal, Sums background);

  /// Whether any bin of pt has jets of both classes.
  bool isTrained() const;

  /// False only for sums that no jets can give.
  bool isFinite() const;

  const LikelihoodBinning& binning() const { return binning_; }

  /// The log-ratio that a cell of the binning contributes.
  float term(int cell) const { return terms_[cell]; }

  /// `contributions`, unless null, gets what each primary emission adds to the score; it must hold zeros.
  Terms operator()(const DeclusteredJet& jet, Span<const Emission> plane, Span<const Subjet> tree,
                   float* contributions = nullptr) const;

private:
  class TrainingSample;

  void train(int ptBin, const TrainingSample& signal, const TrainingSample& background);
  float trainPlane(int table, int angleCell, const TrainingSample& signal, const TrainingSample& background);
  void trainMap(int table, const TrainingSample& signal, const TrainingSample& background);
  void setLogRatios(int table, const std::vector<double>& signal, const std::vector<double>& background);

  LikelihoodBinning binning_;
  std::vector<char> trained_;                  ///< By bin of pt.
  std::vector<float> terms_;                   ///< By cell.
  std::vector<float> secondary_normalization_; ///< By bin of pt, and then of the leading emission's angle.
};

} // namespace lundframe
