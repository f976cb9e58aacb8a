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
    std::vector<int> cells;
    double weight;
    int used, skipped;
  };

  template <class Schema> static void describe(Schema& s) {
    s.input("lund", "The declustered jets.");
    s.input("weight", "The event weight; in a job, the column Input_weight.");
    s.property("sample", &Config::sample, oneOf({"signal", "background"}), "The class of this job's jets.");
    s.property("pt_edges", &Config::pt_edges, between(0, 1e6, "GeV"), "Each bin of jet pt has tables of its own.");
    describeLeadingRule(s);
    s.property("secondary", &Config::secondary, "Whether the leading emission's own plane counts too.");
    s.property("first_pass", &Config::first_pass,
               "A model with a secondary plane. The job then fills only the map that joins its two likelihoods.")
        .namesFile(&likelihoodFile::pathOf);
    s.property("mass_step", &Config::mass_step, between(1e-3, 10), "Bin width in the leading emission's ln m.");
    s.property("mass_window", &Config::mass_window, between(0, 1e6, "GeV"),
               "Two masses. The likelihood then knows only whether the leading emission's is between them.");
    s.property("z_step", &Config::z_step, between(1e-3, 10), "Bin width in its ln z.");
    s.property("angle_step", &Config::angle_step, between(1e-3, 10), "Bin width in its ln 1/delta.");
    s.property("plane_step", &Config::plane_step, between(1e-3, 10), "Bin width in the others' ln 1/delta and ln kt.");
    s.record(likelihoodFile::headerName, &LikelihoodTrainer::header);
    s.counter("used", &Result::used, "jets in the tables");
    s.counter("skipped", &Result::skipped, "jets that are empty or outside pt_edges");
  }

  explicit LikelihoodTrainer(const Config& config)
      : binning_(likelihoodFile::checkedBinning(validated<LikelihoodTrainer>(config))),
        offset_(config.sample == Sample::signal ? 0 : bins() / 2) {
    if (config.first_pass.empty()) return;
    if (!config.secondary) throw ConfigurationError("first_pass is set, but secondary is not");
    first_pass_.emplace(likelihoodFile::read(config.first_pass));
  }

  void connect(const Lineage& lineage) {
    chain_ = lineage.text();
    if (first_pass_ && likelihoodFile::header(first_pass_->model.binning().settings, first_pass_->chain) != header())
      throw ConfigurationError("first_pass was trained with other settings, or behind another chain");
  }

  Result operator()(const Declustering& jets, double weight) const {
    Result result{{}, weight, 0, 0};
    for (const DeclusteredJet& jet : jets) {
      const std::size_t before = result.cells.size();
      if (first_pass_) appendMapCell(jets, jet, result.cells);
      else binning_.appendCells(jets, jet, result.cells);
      ++(result.cells.size() > before ? result.used : result.skipped);
    }
    return result;
  }

  Sums sums(bool) const { return {{likelihoodFile::sumsName, bins(), 0, SumTable::Storage::with_squares}}; }

  void fill(const Result& result, Sums& sums) const {
    for (const int cell : result.cells) sums[0].add(offset_ + cell, result.weight);
  }

private:
  void appendMapCell(const Declustering& jets, const DeclusteredJet& jet, std::vector<int>& cells) const {
    const LikelihoodModel::Terms terms = first_pass_->model(jet, jets.primaryPlane(jet), jets.tree(jet));
    if (terms.status != LikelihoodModel::Status::scored) return;
    cells.push_back(binning_.mapTable(binning_.ptBin(jet.pt)) + binning_.mapCell(terms.primary(), terms.secondary));
  }

  int bins() const { return 2 * static_cast<int>(binning_.size()); }
  std::string header() const { return likelihoodFile::header(binning_.settings, chain_); }

  LikelihoodBinning binning_;
  int offset_;
  std::string chain_;
  std::optional<likelihoodFile::Stored> first_pass_;
};

} // namespace lundframe
