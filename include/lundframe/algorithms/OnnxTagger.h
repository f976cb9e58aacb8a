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
  };
  using Result = modelFile::Scores;

  template <class Schema> static void describe(Schema& s) {
    s.input("lund", "The declustered jets.");
    s.property("model", &Config::model,
               "The path of a model, or a shipped one: w_tree, w_lstm, w_bdt, top_tree or quark_tree.")
        .namesFile(&modelFile::onnxPathOf);
    s.property("allow_other_chain", &Config::allow_other_chain,
               "Whether to use the model behind other rescaling or cuts than it was trained behind.");
    s.output("score", &Result::score, "Larger is more like signal; -999 where status is 3.");
    s.output("status", &Result::status, "0: scored. 2: scored, but outside the pt range of the training. 3: empty.");
    s.counter("outside_range", &countOutside, "jets outside the pt range that the model was trained on");
  }

  explicit OnnxTagger(const Config& config)
      : config_(config), model_(onBehalfOf("the model \"" + config.model + '"', [&] {
          return std::make_shared<const OnnxModel>(modelFile::onnxPathOf(config.model));
        })) {}

  void connect(const Lineage& lineage) const {
    modelFile::requireFeatures(model_->labels().settings, lineage);
    if (!config_.allow_other_chain) modelFile::requireChain(config_.model, model_->labels().chain, lineage);
  }

  Result operator()(const Declustering& jets) const {
    const modelFile::Labels& labels = model_->labels();
    Result result{Array<float>(jets.size(), unscored), Array<int>(jets.size(), empty)};
    for (int row = 0; row < jets.size(); ++row) {
      const DeclusteredJet& jet = jets.jets[row];
      if (jet.status != JetStatus::good) continue;
      Features features;
      appendFeatures(jets, row, labels.settings, features);
      result.score[row] = model_->score(features);
      if (!std::isfinite(result.score[row]))
        throw ConfigurationError("the model \"" + config_.model + "\" gives a score that is not finite");
      result.status[row] = jet.pt >= labels.pt_min && jet.pt <= labels.pt_max ? scored : outside;
    }
    return result;
  }

private:
  static constexpr int scored = 0, outside = 2, empty = 3;

  static int countOutside(const Result& result) {
    return static_cast<int>(std::count(result.status.begin(), result.status.end(), outside));
  }

  Config config_;
  std::shared_ptr<const OnnxModel> model_;
};

} // namespace lundframe
