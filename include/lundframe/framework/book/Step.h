#pragma once

#include "lundframe/framework/book/nodes.h"

class TTree;

namespace lundframe {

class Step;

/// What an algorithm reads: an earlier step, or a column by its name.
struct Input {
  Input(const Step& earlier);
  Input(std::string name) : column(std::move(name)) {}
  Input(const char* name) : column(name) {}

  std::string column;
  const Step* step = nullptr;
};

/// A configured algorithm with a name and its inputs: all that is needed to book it on any data frame.
class Step {
public:
  /// Validates the properties and the inputs, and constructs the algorithm.
  Step(std::string name, const Description& description, const std::vector<Input>& inputs);

  /// A C++ expression of the user's, as a column or as a filter.
  Step(std::string name, std::string expression, bool isFilter);

  Step(const Step&);
  ~Step();

  std::string name;
  bool is_filter, is_variation = false;
  Lineage lineage;
  std::vector<std::string> branches; ///< The columns meant for the output.

  /// Null for an expression.
  const Description* described() const { return description_.get(); }

  /// Books the result under `name`, and the branches; or the filter. The event loop throws if the counts of any
  /// file fail `reviewFile`.
  RNode book(RNode node) const;

  /// The same for a job, which reviews all the counts itself. `tree` is as for `defineList`.
  RNode bookInJob(RNode node, TTree* tree) const;

  /// After `bookInJob`: a branch of the graph that adds to the counts, on one thread. It is empty if there are none.
  ROOT::RDF::RResultPtr<ULong64_t> count(RNode node, Counts& counts) const;

  bool reads(const std::string& column) const;

  const Instance& instance() const { return algorithm_; }

  /// These throw a ConfigurationError if the counts show results that are not to be trusted. The counts are in the
  /// order of the description's, and are those of one file or of a whole job, which is judged as a file is too.
  void reviewFile(const std::vector<double>& counts) const;
  void review(const std::vector<double>& counts) const;

  /// The text of one of the description's records.
  std::string record(int position) const;

private:
  RNode book(RNode node, TTree* tree, decltype(Call::observe) observe) const;

  void judge(decltype(AlgorithmType::review) AlgorithmType::* review, const std::vector<double>& counts) const;

  std::string owner_, expression_;
  std::shared_ptr<const Description> description_;
  Instance algorithm_;
  std::vector<std::string> columns_;
  std::shared_ptr<const Description> varied_; ///< For a variation, this describes the algorithm whose result it varies.
};

template <class Algorithm> const AlgorithmType& algorithmType();

template <class Algorithm>
Step makeStep(std::string name, const typename Algorithm::Config& config = {}, const std::vector<Input>& inputs = {}) {
  return {std::move(name), Description(algorithmType<Algorithm>(), &config), inputs};
}

/// Books steps, in order, on any node of a data frame.
template <class... Steps> RNode define(RNode node, const Steps&... steps) {
  ((node = steps.book(node)), ...);
  return node;
}

/// Collects a step's inputs one call at a time, which is how Python can give them cheaply.
class StepBuilder {
public:
  StepBuilder();
  ~StepBuilder();
  void readStep(const Step& step);
  void readColumn(const std::string& column);
  Step build(const std::string& name, const Description& description) const;

private:
  std::vector<Input> inputs_;
};

} // namespace lundframe
