#pragma once

#include "lundframe/algorithms/likelihoodFile.h"
#include "lundframe/framework/Step.h"

namespace lundframe {

/// Fills the tables of a LikelihoodTagger. The outputs of signal and background jobs, joined by hadd, are its model.
class LikelihoodTrainer {
public:
  enum class Sample { signal, background };

  struct Config : LikelihoodSettings {
    Sample sample = Sample::signal;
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
    s.property("z_cut", &Config::z_cut, between(1e-6, 0.5), "The leading emission is the first with a larger z.");
    s.property("kt_min", &Config::kt_min, between(0, 1e6, "GeV"), "Softer emissions are ignored, in tagging too.");
    s.property("mass_step", &Config::mass_step, between(1e-3, 10), "Bin width in the leading emission's ln m.");
    s.property("z_step", &Config::z_step, between(1e-3, 10), "Bin width in its ln z.");
    s.property("angle_step", &Config::angle_step, between(1e-3, 10), "Bin width in its ln 1/delta.");
    s.property("plane_step", &Config::plane_step, between(1e-3, 10), "Bin width in the others' ln 1/delta and ln kt.");
    s.record(likelihoodFile::headerName, &LikelihoodTrainer::header);
    s.counter("used", &Result::used, "jets in the tables");
    s.counter("skipped", &Result::skipped, "jets that are empty or outside pt_edges");
  }

  explicit LikelihoodTrainer(const Config& config)
      : binning_(likelihoodFile::checkedBinning(validated<LikelihoodTrainer>(config))),
        offset_(config.sample == Sample::signal ? 0 : bins() / 2) {}

  void connect(const Lineage& lineage) { chain_ = lineage.text(); }

  Result operator()(const Declustering& jets, double weight) const {
    Result result{{}, weight, 0, 0};
    for (const DeclusteredJet& jet : jets) {
      const std::size_t before = result.cells.size();
      binning_.appendCells(jet, jets.primaryPlane(jet), result.cells);
      ++(result.cells.size() > before ? result.used : result.skipped);
    }
    return result;
  }

  Sums sums(bool) const { return {{likelihoodFile::sumsName, bins(), 0, SumTable::Storage::with_squares}}; }

  void fill(const Result& result, Sums& sums) const {
    for (const int cell : result.cells) sums[0].add(offset_ + cell, result.weight);
  }

private:
  int bins() const { return 2 * static_cast<int>(binning_.size()); }
  std::string header() const { return likelihoodFile::header(binning_.settings, chain_); }

  LikelihoodBinning binning_;
  int offset_;
  std::string chain_;
};

} // namespace lundframe
