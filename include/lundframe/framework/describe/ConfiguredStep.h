#pragma once

#include "lundframe/framework/describe/Description.h"

namespace lundframe {

class ConfiguredStep;

using Instance = std::shared_ptr<const void>;

/// What an algorithm reads: an earlier step, or a column by its name.
struct Input {
  Input(const ConfiguredStep& earlier);
  Input(std::string name) : column(std::move(name)) {}
  Input(const char* name) : column(name) {}

  std::string column;
  const ConfiguredStep* step = nullptr;
};

/// A constructed algorithm with a name and its inputs. A data frame books it, and a chain on arrays calls it.
class ConfiguredStep {
public:
  /// Validates the properties and the inputs, and constructs the algorithm.
  ConfiguredStep(std::string name, const Description& description, const std::vector<Input>& inputs);

  ConfiguredStep(const ConfiguredStep&);
  ~ConfiguredStep();

  std::string name;
  bool is_filter, is_variation = false;
  Lineage lineage;
  std::vector<std::string> branches; ///< The columns meant for the output.

  /// Returns null for a step that is an expression.
  const Description* described() const { return description_.get(); }

  const Instance& instance() const { return algorithm_; }

  /// The algorithm and the name, as errors give them.
  const std::string& owner() const { return owner_; }

  /// The column that feeds each parameter of the call operator.
  const std::vector<std::string>& parameters() const { return columns_; }

  bool reads(const std::string& column) const;

  /// These throw a ConfigurationError if the counts show results that are not to be trusted. The counts are in the
  /// order of the description's, and are those of one file, or for `review` those of a whole job.
  void reviewFile(const std::vector<double>& counts) const;
  void review(const std::vector<double>& counts) const;

  /// The text of one of the description's records.
  std::string record(int position) const;

protected:
  /// Makes a step that is an expression, and so has no algorithm.
  ConfiguredStep(std::string name, bool isFilter);

  std::string owner_;
  std::shared_ptr<const Description> description_;
  Instance algorithm_;
  std::vector<std::string> columns_;
  std::shared_ptr<const Description> varied_; ///< For a variation, this describes the algorithm whose result it varies.

private:
  void judge(decltype(AlgorithmType::review) AlgorithmType::* review, const std::vector<double>& counts) const;
};

} // namespace lundframe
