#pragma once

#include "lundframe/common/leadingProperties.h"
#include "lundframe/common/likelihoodFile.h"

#include <optional>

namespace lundframe {

/// Fills the tables of a LikelihoodTagger. The outputs of signal and background jobs, joined by hadd, are its model.
class LikelihoodTrainer {
public:
  enum class Sample { signal, background };

  struct Config : LikelihoodSettings {
    Sample sample = Sample::signal;
    std::string first_pass;
  };

  struct Result {
    std::vector<int> cells, reach_bins;
    double weight;
    int used, skipped;
  };

  template <class Schema> static void describe(Schema& s) {
    s.input("lund", "The declustered jets.");
    s.input("weight", "The event weight; in a job, the column Input_weight.");
    s.property("sample", &Config::sample, oneOf({"signal", "background"}), "The class of this job's jets.");
    s.property("pt_edges", &Config::pt_edges, between(0, 1e6, "GeV"),
               "The edges in the pt of the jet's axis. Each bin has tables of its own.")
        .limitsJetPt();
    describeLeadingRule(s);
    s.property("secondary", &Config::secondary, "Whether the leading emission's own plane counts too.");
    s.property("first_pass", &Config::first_pass,
               "A model with a secondary plane. The job then fills only the map that joins its two likelihoods.")
        .namesFile(&likelihoodFile::pathOf);
    s.property("mass_step", &Config::mass_step, between(1e-3, 10), "The bin width in the leading emission's ln m.");
    s.property("mass_window", &Config::mass_window, between(0, 1e6, "GeV"),
               "Two masses. The likelihood then knows only whether the leading emission's is between them.");
    s.property("z_step", &Config::z_step, between(1e-3, 10), "The bin width in the leading emission's ln z.");
    s.property("angle_step", &Config::angle_step, between(1e-3, 10),
               "The bin width in the leading emission's ln(1/Δ).");
    s.property("plane_step", &Config::plane_step, between(1e-3, 10),
               "The bin width in the other emissions' ln(1/Δ) and ln kt.");
    s.record(likelihoodFile::headerName, &LikelihoodTrainer::header_);
    s.counter("used", &Result::used, "jets in the tables");
    s.counter("skipped", &Result::skipped, "jets that are empty or outside pt_edges");
  }

  explicit LikelihoodTrainer(const Config& config)
      : binning_(likelihoodFile::checkedBinning(validated<LikelihoodTrainer>(config))),
        class_(config.sample == Sample::signal ? 0 : 1) {
    if (config.first_pass.empty()) return;
    if (!config.secondary) throw ConfigurationError("first_pass is set, but secondary is not");
    first_pass_.emplace(likelihoodFile::read(config.first_pass));
  }

  void connect(const Lineage& lineage) {
    header_ = likelihoodFile::header(binning_.settings, lineage);
    measuresReach_ = lineage.radius == 0 && !first_pass_;
    if (!first_pass_) return;
    const LikelihoodModel& model = first_pass_->model;
    if (likelihoodFile::settingsLine(model.binning().settings) != likelihoodFile::settingsLine(binning_.settings))
      throw ConfigurationError("first_pass was trained with other settings, but both passes need the same");
    const std::string difference = lineage.preprocessing.differenceFrom(Preprocessing::parse(first_pass_->chain));
    if (!difference.empty())
      throw ConfigurationError("first_pass was trained with different preprocessing: " + difference);
    if (model.pt() == ModelPt::constituents)
      throw ConfigurationError("first_pass is from release 0.1, and is binned in the pt that the preprocessing left, "
                               "not in that of the jet's axis; run the first pass again");
  }

  Result operator()(const Declustering& jets, double weight) const {
    Result result{{}, {}, weight, 0, 0};
    for (int row = 0; row < jets.size(); ++row) {
      const std::size_t before = result.cells.size();
      if (first_pass_) appendMapCell(jets, row, result.cells);
      else binning_.appendCells(jets, jets.jets[row], result.cells);
      const bool isUsed = result.cells.size() > before;
      ++(isUsed ? result.used : result.skipped);
      const double reach = isUsed && measuresReach_ ? reachOf(jets.source, jets.source.jets[row]) : 0;
      if (reach > 0) result.reach_bins.push_back(TrainingRadius::binOf(reach));
    }
    return result;
  }

  Sums sums(bool) const {
    return {{likelihoodFile::sumsName, 2 * cellsPerClass(), 0, SumTable::Storage::with_squares},
            {likelihoodFile::reachName, 2 * TrainingRadius::bins, 0, SumTable::Storage::with_squares}};
  }

  void fill(const Result& result, Sums& sums) const {
    const int offset = class_ * cellsPerClass();
    for (const int cell : result.cells) sums[0].add(offset + cell, result.weight);
    for (const int bin : result.reach_bins) sums[1].add(class_ * TrainingRadius::bins + bin, 1);
  }

private:
  void appendMapCell(const Declustering& jets, int row, std::vector<int>& cells) const {
    const DeclusteredJet& jet = jets.jets[row];
    const int ptBin = first_pass_->model.ptBin(jets.source.jets[row]);
    if (jet.status != JetStatus::good || ptBin < 0) return;
    const LikelihoodModel::Terms terms = first_pass_->model(ptBin, jets.primaryPlane(jet), jets.tree(jet));
    if (terms.status != LikelihoodModel::Status::scored) return;
    cells.push_back(binning_.mapTable(ptBin) + binning_.mapCell(terms.primary(), terms.secondary));
  }

  int cellsPerClass() const { return static_cast<int>(binning_.size()); }

  LikelihoodBinning binning_;
  int class_; ///< The signal's tables come first.
  std::string header_;
  bool measuresReach_ = true;
  std::optional<likelihoodFile::Stored> first_pass_;
};

} // namespace lundframe
