#pragma once

#include "lundframe/common/modelFile.h"

#include <onnxruntime_cxx_api.h>

namespace lundframe {

/// An ONNX file, ready to score one jet at a time on the calling thread, and on any number of threads at once.
class OnnxModel {
public:
  /// Failures are ConfigurationErrors.
  explicit OnnxModel(const std::string& path) try : session_(environment(), path.c_str(), options()) {
    Ort::AllocatorWithDefaultOptions allocator;
    const Ort::ModelMetadata stored = session_.GetModelMetadata();
    std::map<std::string, std::string> metadata;
    for (const auto& key : stored.GetCustomMetadataMapKeysAllocated(allocator))
      metadata[key.get()] = stored.LookupCustomMetadataMapAllocated(key.get(), allocator).get();
    labels_ = modelFile::labelsOf(metadata);

    const auto tables = tablesOf(labels_.settings.features);
    const std::size_t wanted = tables[1].name ? 2 : 1;
    if (session_.GetInputCount() != wanted || session_.GetOutputCount() == 0)
      throw ConfigurationError("its features need " + std::to_string(wanted) + " input(s) and an output");
    output_ = session_.GetOutputNameAllocated(0, allocator).get();
    Features blank;
    for (std::size_t i = 0; i < wanted; ++i) {
      inputs_.push_back(
          inputOf(session_.GetInputNameAllocated(i, allocator).get(), session_.GetInputTypeInfo(i), tables[i]));
      blank[i].assign(tables[i].columns, 0.0f);
    }
    score(blank);
  } catch (const Ort::Exception& error) {
    throw ConfigurationError(std::string("ONNX Runtime cannot use it: ") + error.what());
  }

  const modelFile::Labels& labels() const { return labels_; }

  /// The tables of one jet are cut or padded with zeros where the model has a fixed number of rows.
  float score(Features& jet) const {
    const char *names[maxFeatureTables]{}, *const outputName = output_.c_str();
    Ort::Value values[maxFeatureTables]{Ort::Value(nullptr), Ort::Value(nullptr)}, output(nullptr);
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      const Input& input = inputs_[i];
      if (input.rows > 0) jet[i].resize(input.rows * input.columns, 0.0f);
      const std::int64_t shape[] = {1, 1, static_cast<std::int64_t>(jet[i].size()) / input.columns, input.columns};
      values[i] = Ort::Value::CreateTensor(memory_, jet[i].data(), jet[i].size(), shape + 4 - input.rank, input.rank);
      names[i] = input.name.c_str();
    }
    session_.Run(Ort::RunOptions(nullptr), names, values, inputs_.size(), &outputName, &output, 1);

    const auto type = output.GetTensorTypeAndShapeInfo();
    const std::size_t size = type.GetElementCount();
    if (type.GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT || size < 1 || size > 2)
      throw ConfigurationError("its first output must be a float, or two for background and signal");
    const float* const numbers = output.GetTensorData<float>();
    return size == 1 ? numbers[0] : numbers[1] - numbers[0];
  }

private:
  struct Input {
    std::string name;
    std::size_t rank;
    std::int64_t rows, columns; ///< `rows` is negative where any number will do.
  };

  static Input inputOf(const std::string& name, const Ort::TypeInfo& type, const FeatureTable& table) {
    std::vector<std::int64_t> shape;
    if (type.GetONNXType() == ONNX_TYPE_TENSOR) shape = type.GetTensorTypeAndShapeInfo().GetShape();
    const std::size_t rank = shape.size();
    if (rank < 2 || rank > 4 || shape[rank - 1] != table.columns || shape[rank - 2] > 2 * maxConstituents)
      throw ConfigurationError("its input \"" + name + "\" is for the table \"" + table.name +
                               "\", so its shape must end in [rows, " + std::to_string(table.columns) + "]");
    return {name, rank, shape[rank - 2], table.columns};
  }

  /// Never destroyed, since a data frame may hold a model until the process ends.
  static const Ort::Env& environment() {
    static const auto* const shared = new Ort::Env(ORT_LOGGING_LEVEL_FATAL, "lundframe");
    return *shared;
  }

  static Ort::SessionOptions options() {
    Ort::SessionOptions chosen;
    chosen.SetIntraOpNumThreads(1).SetInterOpNumThreads(1);
    return chosen;
  }

  mutable Ort::Session session_; // Run is thread-safe, but not const
  Ort::MemoryInfo memory_ = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
  modelFile::Labels labels_;
  std::vector<Input> inputs_;
  std::string output_;
};

} // namespace lundframe
