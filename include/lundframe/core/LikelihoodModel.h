#pragma once

#include "lundframe/core/LikelihoodBinning.h"
#include "lundframe/core/ModelPt.h"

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

  LikelihoodModel(LikelihoodBinning binning, Sums signal, Sums background, ModelPt pt = ModelPt::axis);

  /// Whether any bin of pt has jets of both classes.
  bool isTrained() const;

  /// Whether all terms are finite. Only damaged sums make any that is not.
  bool isFinite() const;

  const LikelihoodBinning& binning() const { return binning_; }

  /// The log-ratio that a cell of the binning contributes.
  float term(int cell) const { return terms_[cell]; }

  ModelPt pt() const { return pt_; }

  /// Returns the jet's bin of pt, or −1 if the jet is outside the bins that have both classes.
  int ptBin(const Jet& jet) const;

  /// Returns the bin with both classes that is nearest to the jet in ln pt.
  int nearestPtBin(const Jet& jet) const;

  /// The bins with both classes, as in "200 to 500 and 1000 to 7000 GeV".
  std::string ptRange() const;

  /// Scores a jet that is not empty, with the tables of a bin that has both classes. Unless `contributions` is null, it
  /// must hold zeros, and gets what each primary emission adds to the score.
  Terms operator()(int ptBin, Span<const Emission> plane, Tree tree, float* contributions = nullptr) const;

private:
  class TrainingSample;

  void train(int ptBin, const TrainingSample& signal, const TrainingSample& background);
  float trainPlane(int table, int angleCell, const TrainingSample& signal, const TrainingSample& background);
  void trainMap(int table, const TrainingSample& signal, const TrainingSample& background);
  void setLogRatios(int table, const std::vector<double>& signal, const std::vector<double>& background);

  LikelihoodBinning binning_;
  ModelPt pt_;
  std::vector<char> trained_;                  ///< By bin of pt.
  std::vector<float> terms_;                   ///< By cell.
  std::vector<float> secondary_normalization_; ///< By bin of pt, and then of the leading emission's angle.
};

} // namespace lundframe
