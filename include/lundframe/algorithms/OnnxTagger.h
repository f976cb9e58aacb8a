#pragma once

#include "lundframe/common/OnnxModel.h"
#include "lundframe/core/JetValues.h"

namespace lundframe {

/// Scores each jet with a network or a boosted decision tree from an ONNX file, which states its own features.
class OnnxTagger {
public:
  struct Config {
    std::string model = "w_tree";
    bool allow_other_chain = false;
    bool extrapolate = false;
  };
  using Result = modelFile::Scores;

  template <class Schema> static void describe(Schema& s) {
    s.input("lund", "The declustered jets.");
    s.property("model", &Config::model,
               "The path of a model, or a shipped one: w_tree, w_lstm, w_bdt, top_tree or quark_tree.")
        .namesFile(&modelFile::onnxPathOf);
    s.property("allow_other_chain", &Config::allow_other_chain,
               "Whether to use a model that was trained with different preprocessing.");
    ModelDomain::describe(s);
    s.output("score", &Result::score, "A larger score is more like signal. It is -999 for a jet that was not scored.");
    s.output("status", &Result::status,
             "0: scored. 2: outside the model's range, and scored only with extrapolate. 3: empty.");
  }

  explicit OnnxTagger(const Config& config)
      : config_(config),
        model_(onBehalfOf("the model \"" + config.model + '"',
                          [&] { return std::make_shared<const OnnxModel>(modelFile::onnxPathOf(config.model)); })),
        domain_(config.model, toText(labels().pt_min) + " to " + toText(labels().pt_max) + " GeV", labels().radii,
                config.extrapolate) {}

  void connect(const Lineage& lineage) {
    modelFile::requireFeatures(labels().settings, lineage);
    if (!config_.allow_other_chain) modelFile::requireChain(config_.model, labels().chain, lineage);
    domain_.connect(lineage);
  }

  Result operator()(const Declustering& jets) const {
    Result result{Array<float>(jets.size(), unscored), Array<int>(jets.size(), empty), {}};
    for (int row = 0; row < jets.size(); ++row) {
      if (jets.jets[row].status != JetStatus::good) continue;
      const Jet& jet = jets.source.jets[row];
      const double pt = ptForRange(jet, labels().pt);
      const bool isInside =
          domain_.admits(jets.source, jet, pt >= labels().pt_min && pt <= labels().pt_max, result.domain);
      result.status[row] = isInside ? scored : outside;
      if (isInside || config_.extrapolate) result.score[row] = score(jets, row);
    }
    return result;
  }

  void reviewFile(const Counts& counts) const { domain_.reviewFile(counts); }
  void review(const Counts& counts) const { domain_.review(counts); }

private:
  static constexpr int scored = 0, outside = 2, empty = 3;

  const modelFile::Labels& labels() const { return model_->labels(); }

  float score(const Declustering& jets, int row) const {
    Features features;
    appendFeatures(jets, row, labels().settings, features);
    const float value = model_->score(features);
    if (!std::isfinite(value))
      throw ConfigurationError("the model \"" + config_.model + "\" gives a score that is not finite");
    return value;
  }

  Config config_;
  std::shared_ptr<const OnnxModel> model_;
  ModelDomain domain_;
};

} // namespace lundframe
