#pragma once

#include "lundframe/common/ModelDomain.h"
#include "lundframe/core/Features.h"
#include "lundframe/core/ModelPt.h"

/// What the taggers with a model file share, and what an ONNX file says of itself.
namespace lundframe::modelFile {

inline constexpr int formatVersion = 2;

/// Returns the file of the shipped model of this name, or else `model` itself.
std::string pathOf(const std::string& model, const std::string& prefix, const std::string& suffix);

inline std::string onnxPathOf(const std::string& model) { return pathOf(model, "", ".onnx"); }

/// Throws a ConfigurationError unless the jets have the preprocessing that a model states in `chain`.
void requireChain(const std::string& model, const std::string& chain, const Lineage& lineage);

/// Throws a ConfigurationError unless `version` is from 1 to `newest`. Returns it.
int readableVersion(const std::string& version, int newest);

struct Labels {
  FeatureSettings settings;
  std::string chain;
  double pt_min = 0, pt_max = unlimited; ///< The model's range, in GeV.
  ModelPt pt = ModelPt::axis;
  JetRadii radii;
};

/// Reads the keys and values of an ONNX file's metadata. Failures are ConfigurationErrors.
Labels labelsOf(const std::map<std::string, std::string>& metadata);

/// Throws a ConfigurationError unless the jets have all that these features need.
void requireFeatures(const FeatureSettings& settings, const Lineage& lineage);

/// The result of an OnnxTagger.
struct Scores {
  Array<float> score;
  Array<int> status;
  DomainCounts domain;
};

} // namespace lundframe::modelFile

namespace lundframe {
LUNDFRAME_PRECOMPILED(ObservedNode<modelFile::Scores, Declustering>);
LUNDFRAME_PRECOMPILED(OutputNode<modelFile::Scores, Array<float>>);
LUNDFRAME_PRECOMPILED(OutputNode<modelFile::Scores, Array<int>>);
LUNDFRAME_PRECOMPILED(CountNode<modelFile::Scores>);
} // namespace lundframe
