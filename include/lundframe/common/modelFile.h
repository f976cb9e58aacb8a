#pragma once

#include "lundframe/core/Features.h"
#include "lundframe/framework/algorithm.h"

/// What the taggers with a model file share, and what an ONNX file says of itself.
namespace lundframe::modelFile {

inline constexpr int formatVersion = 1;

/// The file of a shipped model, if `model` is the name of one; else `model` itself.
std::string pathOf(const std::string& model, const std::string& prefix, const std::string& suffix);

inline std::string onnxPathOf(const std::string& model) { return pathOf(model, "", ".onnx"); }

/// Throws a ConfigurationError unless a model's `chain` is the one that it now follows.
void requireChain(const std::string& model, const std::string& chain, const Lineage& lineage);

/// Throws a ConfigurationError unless `version` is from 1 to `newest`. Returns it.
int readableVersion(const std::string& version, int newest);

struct Labels {
  FeatureSettings settings;
  std::string chain;
  double pt_min = 0, pt_max = unlimited; ///< Of the training jets.
};

/// From the keys and values of an ONNX file's metadata. Failures are ConfigurationErrors.
Labels labelsOf(const std::map<std::string, std::string>& metadata);

/// Throws a ConfigurationError unless the jets behind `lineage` have all that these features need.
void requireFeatures(const FeatureSettings& settings, const Lineage& lineage);

/// The result of an OnnxTagger.
struct Scores {
  Array<float> score;
  Array<int> status;
};

} // namespace lundframe::modelFile

namespace lundframe {
LUNDFRAME_PRECOMPILED(CallNode<modelFile::Scores, Declustering>);
LUNDFRAME_PRECOMPILED(OutputNode<modelFile::Scores, Array<float>>);
LUNDFRAME_PRECOMPILED(OutputNode<modelFile::Scores, Array<int>>);
LUNDFRAME_PRECOMPILED(CountNode<modelFile::Scores>);
} // namespace lundframe
