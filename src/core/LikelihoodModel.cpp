#include "lundframe/core/LikelihoodModel.h"

#include "smoothing.h"

#include <numeric>

namespace lundframe {
namespace {

/// One class in one bin of pt, in effective counts: weights are scaled so that their sum has the variance of a count.
class TrainingSample {
public:
  TrainingSample(const LikelihoodBinning& binning, int ptBin, LikelihoodModel::Sums sums) : weights_(sums.weights) {
    const int first = binning.noLeadingCell(ptBin), last = binning.angleTable(ptBin);
    const double total = std::accumulate(sums.weights + first, sums.weights + last, 0.0);
    const double squares = std::accumulate(sums.squared_weights + first, sums.squared_weights + last, 0.0);
    scale_ = total > 0 && squares > 0 ? total / squares : 0;
    jets_ = total * scale_;
  }

  double jets() const { return jets_; }
  double count(int cell) const { return std::max(weights_[cell] * scale_, 0.0); }

  Table table(int first, int rows, int columns) const {
    Table result{rows, columns, {weights_ + first, weights_ + first + rows * columns}};
    for (double& cell : result.cells) cell *= scale_;
    return result;
  }

private:
  const double* weights_;
  double scale_, jets_;
};

Table scaled(Table table, double factor) {
  for (double& cell : table.cells) cell *= factor;
  return table;
}

} // namespace

LikelihoodModel::LikelihoodModel(LikelihoodBinning binning, Sums signal, Sums background)
    : binning_(std::move(binning)), trained_(binning_.ptBins()), terms_(static_cast<std::size_t>(binning_.size())) {
  for (int ptBin = 0; ptBin < binning_.ptBins(); ++ptBin) train(ptBin, signal, background);
}

void LikelihoodModel::train(int ptBin, Sums signalSums, Sums backgroundSums) {
  const TrainingSample signal(binning_, ptBin, signalSums), background(binning_, ptBin, backgroundSums);
  trained_[ptBin] = signal.jets() > 0 && background.jets() > 0;
  if (!trained_[ptBin]) return;
  const auto setLogRatio = [this](int cell, double s, double b) { terms_[cell] = static_cast<float>(std::log(s / b)); };

  const int noLeading = binning_.noLeadingCell(ptBin);
  setLogRatio(noLeading, (signal.count(noLeading) + 0.5) / (signal.jets() + 1),
              (background.count(noLeading) + 0.5) / (background.jets() + 1));

  // The two classes' leading emissions have nothing in common, so each is compared with a flat distribution.
  const int leading = binning_.leadingTable(ptBin), rows = binning_.z.size, columns = binning_.mass.size;
  const Table flat{rows, columns, std::vector<double>(rows * columns, 1.0 / (rows * columns))};
  const auto leadingS = smoothedRatio(signal.table(leading, rows, columns), scaled(flat, signal.jets()));
  const auto leadingB = smoothedRatio(background.table(leading, rows, columns), scaled(flat, background.jets()));
  for (int cell = 0; cell < rows * columns; ++cell) setLogRatio(leading + cell, leadingS[cell], leadingB[cell]);

  // Their other emissions share edges and ridges, so each is compared with their common density.
  for (int angleBin = 0; angleBin < binning_.leading_angle.size; ++angleBin) {
    const int angle = binning_.angleTable(ptBin) + angleBin, plane = binning_.planeTable(ptBin, angleBin);
    const double jetsS = signal.count(angle), jetsB = background.count(angle);
    if (jetsS == 0 || jetsB == 0) continue;
    const Table countsS = signal.table(plane, binning_.angle.size, binning_.kt.size);
    const Table countsB = background.table(plane, binning_.angle.size, binning_.kt.size);
    Table common = countsS;
    for (std::size_t cell = 0; cell < common.cells.size(); ++cell)
      common.cells[cell] = (countsS.cells[cell] + countsB.cells[cell]) / (jetsS + jetsB);

    const auto ratioS = smoothedRatio(countsS, scaled(common, jetsS));
    const auto ratioB = smoothedRatio(countsB, scaled(common, jetsB));
    double excess = 0;
    for (int cell = 0; cell < common.rows * common.columns; ++cell) {
      setLogRatio(plane + cell, ratioS[cell], ratioB[cell]);
      excess += common.cells[cell] * (ratioS[cell] - ratioB[cell]);
    }
    terms_[angle] = static_cast<float>(-excess);
  }
}

bool LikelihoodModel::isTrained() const { return std::count(trained_.begin(), trained_.end(), true) > 0; }

LikelihoodModel::Terms LikelihoodModel::operator()(const DeclusteredJet& jet, Span<const Emission> plane) const {
  if (jet.status != JetStatus::good) return {Status::unusable_jet, unscored};
  const int ptBin = binning_.ptBin(jet.pt);
  if (ptBin < 0 || !trained_[ptBin]) return {Status::outside_range, unscored};
  const Emission* const leading = binning_.leadingEmission(plane);
  if (!leading) return {Status::no_leading_emission, terms_[binning_.noLeadingCell(ptBin)]};

  const int angleBin = binning_.angleCell(*leading), table = binning_.planeTable(ptBin, angleBin);
  Terms terms{Status::scored, terms_[binning_.leadingTable(ptBin) + binning_.leadingCell(*leading)], 0,
              terms_[binning_.angleTable(ptBin) + angleBin]};
  for (const Emission& emission : plane)
    if (binning_.isOther(emission, leading)) terms.others += terms_[table + binning_.planeCell(emission)];
  return terms;
}

} // namespace lundframe
