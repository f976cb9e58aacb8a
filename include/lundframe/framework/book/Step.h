#pragma once

#include "lundframe/framework/book/nodes.h"

class TTree;

namespace lundframe {

/// An algorithm or an expression that can be booked on any data frame.
class Step : public ConfiguredStep {
public:
  /// Validates the properties and the inputs, and constructs the algorithm.
  Step(std::string name, const Description& description, const std::vector<Input>& inputs);

  /// A C++ expression of the user's, as a column or as a filter.
  Step(std::string name, std::string expression, bool isFilter);

  Step(const Step&);
  ~Step();

  /// Books the result under `name`, and the branches; or the filter. The event loop throws if the counts of any
  /// file fail `reviewFile`.
  RNode book(RNode node) const;

  /// The same for a job, which reviews all the counts itself. `tree` is as for `defineList`.
  RNode bookInJob(RNode node, TTree* tree) const;

  /// After `bookInJob`: a branch of the graph that adds to the counts, on one thread. It is empty if there are none.
  ROOT::RDF::RResultPtr<ULong64_t> count(RNode node, Counts& counts) const;

private:
  RNode book(RNode node, TTree* tree, decltype(Call::observe) observe) const;

  std::string expression_;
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

} // namespace lundframe
