#include "lundframe/core/LikelihoodModel.h"

#include "lundframe/core/ConfigurationError.h"
#include "smoothing.h"

#include <numeric>

namespace lundframe {

/// One class in one bin of pt, in effective counts: weights are scaled so that their sum has the variance of a count.
class LikelihoodModel::TrainingSample {
public:
  TrainingSample(const LikelihoodBinning& binning, int ptBin, Sums sums) : weights_(sums.weights) {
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

static Table scaled(Table table, double factor) {
  for (double& cell : table.cells) cell *= factor;
  return table;
}

LikelihoodModel::LikelihoodModel(LikelihoodBinning binning, Sums signal, Sums background, ModelPt pt)
    : binning_(std::move(binning)), pt_(pt), trained_(binning_.ptBins()),
      terms_(static_cast<std::size_t>(binning_.size())),
      secondary_normalization_(binning_.ptBins() * binning_.leading_angle.size) {
  for (int ptBin = 0; ptBin < binning_.ptBins(); ++ptBin)
    train(ptBin, {binning_, ptBin, signal}, {binning_, ptBin, background});
}

void LikelihoodModel::setLogRatios(int table, const std::vector<double>& signal,
                                   const std::vector<double>& background) {
  for (std::size_t cell = 0; cell < signal.size(); ++cell)
    terms_[table + cell] = static_cast<float>(std::log(signal[cell] / background[cell]));
}

void LikelihoodModel::train(int ptBin, const TrainingSample& signal, const TrainingSample& background) {
  trained_[ptBin] = signal.jets() > 0 && background.jets() > 0;
  if (!trained_[ptBin]) return;

  const int noLeading = binning_.noLeadingCell(ptBin);
  setLogRatios(noLeading, {(signal.count(noLeading) + 0.5) / (signal.jets() + 1)},
               {(background.count(noLeading) + 0.5) / (background.jets() + 1)});

  // The two classes' leading emissions have nothing in common, so each is compared with a flat distribution.
  const int leading = binning_.leadingTable(ptBin), rows = binning_.z.size, columns = binning_.mass.size;
  const Table flat{rows, columns, std::vector<double>(rows * columns, 1.0 / (rows * columns))};
  setLogRatios(leading, smoothedRatio(signal.table(leading, rows, columns), scaled(flat, signal.jets())),
               smoothedRatio(background.table(leading, rows, columns), scaled(flat, background.jets())));

  for (int angleBin = 0; angleBin < binning_.leading_angle.size; ++angleBin) {
    const int angle = binning_.angleTable(ptBin) + angleBin;
    terms_[angle] = trainPlane(binning_.planeTable(ptBin, angleBin), angle, signal, background);
    if (binning_.settings.secondary)
      secondary_normalization_[ptBin * binning_.leading_angle.size + angleBin] =
          trainPlane(binning_.secondaryTable(ptBin, angleBin), angle, signal, background);
  }
  if (binning_.settings.secondary) trainMap(binning_.mapTable(ptBin), signal, background);
}

/// The classes' emissions share edges and ridges, so each is compared with their common density. Returns Eq. 17.
float LikelihoodModel::trainPlane(int table, int angleCell, const TrainingSample& signal,
                                  const TrainingSample& background) {
  const double jetsS = signal.count(angleCell), jetsB = background.count(angleCell);
  if (jetsS == 0 || jetsB == 0) return 0;
  const Table countsS = signal.table(table, binning_.angle.size, binning_.kt.size);
  const Table countsB = background.table(table, binning_.angle.size, binning_.kt.size);
  Table common = countsS;
  for (std::size_t cell = 0; cell < common.cells.size(); ++cell)
    common.cells[cell] = (countsS.cells[cell] + countsB.cells[cell]) / (jetsS + jetsB);

  const auto ratioS = smoothedRatio(countsS, scaled(common, jetsS));
  const auto ratioB = smoothedRatio(countsB, scaled(common, jetsB));
  setLogRatios(table, ratioS, ratioB);
  double excess = 0;
  for (std::size_t cell = 0; cell < common.cells.size(); ++cell)
    excess += common.cells[cell] * (ratioS[cell] - ratioB[cell]);
  return static_cast<float>(-excess);
}

/// Each class is compared with the share of a cell's jets that it would have if the two log-likelihoods simply added.
/// So an empty map changes nothing.
void LikelihoodModel::trainMap(int table, const TrainingSample& signal, const TrainingSample& background) {
  const LikelihoodBinning::Axis &rows = binning_.primary_score, &columns = binning_.secondary_score;
  const Table countsS = signal.table(table, rows.size, columns.size);
  const Table countsB = background.table(table, rows.size, columns.size);
  Table expectedS = countsS, expectedB = countsB;
  for (int cell = 0; cell < rows.size * columns.size; ++cell) {
    const double sum = rows.centre(cell / columns.size) + columns.centre(cell % columns.size);
    const double odds = std::exp(sum) * signal.jets() / background.jets();
    expectedB.cells[cell] = (countsS.cells[cell] + countsB.cells[cell]) / (1 + odds);
    expectedS.cells[cell] = expectedB.cells[cell] * odds;
  }
  setLogRatios(table, smoothedRatio(countsS, expectedS), smoothedRatio(countsB, expectedB));
}

bool LikelihoodModel::isTrained() const { return std::count(trained_.begin(), trained_.end(), true) > 0; }

bool LikelihoodModel::isFinite() const {
  const auto sum = [](const std::vector<float>& terms) { return std::accumulate(terms.begin(), terms.end(), 0.0); };
  return std::isfinite(sum(terms_) + sum(secondary_normalization_));
}

int LikelihoodModel::ptBin(const Jet& jet) const {
  const auto trainedBin = [&](double pt) {
    const int bin = binning_.ptBin(pt);
    return bin >= 0 && trained_[bin] ? bin : -1;
  };
  const double pt = ptForRange(jet, pt_);
  const int bin = trainedBin(pt);
  if (bin < 0 || pt_ != ModelPt::rescaled) return bin;
  const int rescaledBin = trainedBin(pt * jet.rescaling);
  return rescaledBin < 0 ? bin : rescaledBin;
}

int LikelihoodModel::nearestPtBin(const Jet& jet) const {
  const double pt = ptForRange(jet, pt_);
  const auto distance = [&](int bin) { return std::max(binning_.ptEdge(bin) / pt, pt / binning_.ptEdge(bin + 1)); };
  int nearest = -1;
  for (int bin = 0; bin < binning_.ptBins(); ++bin)
    if (trained_[bin] && (nearest < 0 || distance(bin) < distance(nearest))) nearest = bin;
  return nearest;
}

std::string LikelihoodModel::ptRange() const {
  std::vector<std::string> ranges;
  for (int bin = 0; bin < binning_.ptBins(); ++bin) {
    if (!trained_[bin]) continue;
    if (bin == 0 || !trained_[bin - 1]) ranges.push_back(toText(binning_.ptEdge(bin)) + " to ");
    if (bin + 1 == binning_.ptBins() || !trained_[bin + 1]) ranges.back() += toText(binning_.ptEdge(bin + 1));
  }
  return joined(ranges, " and ") + " GeV";
}

LikelihoodModel::Terms LikelihoodModel::operator()(int ptBin, Span<const Emission> plane, Tree tree,
                                                   float* contributions) const {
  const Emission* const leading = binning_.settings.choose(plane);
  if (!leading) return {Status::no_leading_emission, terms_[binning_.noLeadingCell(ptBin)]};

  const int angleBin = binning_.angleCell(*leading), table = binning_.planeTable(ptBin, angleBin);
  Terms terms{Status::scored, terms_[binning_.leadingTable(ptBin) + binning_.leadingCell(*leading)], 0,
              terms_[binning_.angleTable(ptBin) + angleBin]};
  if (contributions) contributions[leading - plane.begin()] = static_cast<float>(terms.leading);
  for (const Emission& emission : plane) {
    if (!binning_.isOther(emission, leading)) continue;
    const float term = terms_[table + binning_.planeCell(emission.delta, emission.kt)];
    terms.others += term;
    if (contributions) contributions[&emission - plane.begin()] = term;
  }
  if (!binning_.settings.secondary) return terms;

  terms.secondary = secondary_normalization_[ptBin * binning_.leading_angle.size + angleBin];
  binning_.settings.forSecondaries(tree, *leading, [&](double delta, double kt) {
    terms.secondary += terms_[binning_.secondaryTable(ptBin, angleBin) + binning_.planeCell(delta, kt)];
  });
  terms.correlation = terms_[binning_.mapTable(ptBin) + binning_.mapCell(terms.primary(), terms.secondary)];
  return terms;
}

} // namespace lundframe
