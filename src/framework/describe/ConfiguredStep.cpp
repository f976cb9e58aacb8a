#include "lundframe/framework/describe/ConfiguredStep.h"

#include <algorithm>

namespace lundframe {
namespace {

/// The column that feeds a parameter of the call operator.
std::string columnFor(const Description::Parameter& wanted, const Input& input) {
  const ConfiguredStep* const step = input.step;
  if (step && (step->is_filter || step->is_variation))
    throw ConfigurationError("its input \"" + step->name + "\" is a filter or a variation, which has no result");
  if (!step || !step->described() || step->described()->result_type == wanted.type) return input.column;
  const std::string branch = step->name + "_" + wanted.name;
  if (std::count(step->branches.begin(), step->branches.end(), branch) > 0) return branch;
  throw ConfigurationError("its input \"" + step->name + "\" gives " + step->described()->result_type +
                           ", but it needs " + (wanted.name.empty() ? "" : wanted.name + ", a ") + wanted.type);
}

/// The algorithm as a stage of preprocessing. That includes the preprocessing of its inputs after the first.
Stage stageOf(const Description& description, const std::vector<Input>& inputs) {
  Stage stage = description.stage();
  for (std::size_t i = 1; i < inputs.size(); ++i)
    if (inputs[i].step && inputs[i].step->described())
      stage.settings.push_back({description.inputs[i].name, '[' + inputs[i].step->lineage.text() + ']', true});
  return stage;
}

} // namespace

Input::Input(const ConfiguredStep& earlier) : column(earlier.name), step(&earlier) {}

ConfiguredStep::ConfiguredStep(std::string stepName, const Description& configured, const std::vector<Input>& inputs)
    : name(std::move(stepName)), is_filter(configured.result_type == "bool"), is_variation(configured.type.varies),
      owner_(configured.algorithm + " \"" + name + '"'), description_(std::make_shared<Description>(configured)) {
  if (!inputs.empty() && inputs.front().step) lineage = inputs.front().step->lineage;
  for (std::size_t i = 1; i < inputs.size(); ++i)
    if (inputs[i].step && inputs[i].step->described()) lineage.other_inputs.push_back(inputs[i].step->lineage);
  onBehalfOf(owner_, [&] {
    description_->validate();
    if (inputs.size() != description_->inputs.size())
      throw ConfigurationError("it takes " + std::to_string(description_->inputs.size()) + " input(s), but was given " +
                               std::to_string(inputs.size()));
    for (const Input& input : inputs) columns_.push_back(columnFor(description_->inputs[columns_.size()], input));
    const AlgorithmType& type = description_->type;
    const std::shared_ptr<void> algorithm(type.construct(description_->config()), type.destroy);
    if (type.connect) type.connect(algorithm.get(), lineage);
    algorithm_ = algorithm;
  });
  lineage.other_inputs.clear();
  if (description_->is_preprocessing) lineage.preprocessing.stages.push_back(stageOf(*description_, inputs));
  if (is_variation && inputs.front().step && inputs.front().step->name == columns_.front())
    varied_ = inputs.front().step->description_;
  for (const Output& output : description_->outputs)
    if (output.enabled) branches.push_back(name + "_" + output.name);
}

ConfiguredStep::ConfiguredStep(std::string stepName, bool isFilter) : name(std::move(stepName)), is_filter(isFilter) {}

ConfiguredStep::ConfiguredStep(const ConfiguredStep&) = default;
ConfiguredStep::~ConfiguredStep() = default;

void ConfiguredStep::reviewFile(const std::vector<double>& counts) const { judge(&AlgorithmType::reviewFile, counts); }

void ConfiguredStep::review(const std::vector<double>& counts) const {
  reviewFile(counts);
  judge(&AlgorithmType::review, counts);
}

void ConfiguredStep::judge(decltype(AlgorithmType::review) AlgorithmType::* member,
                           const std::vector<double>& values) const {
  if (!description_ || !(description_->type.*member)) return;
  Counts counts;
  for (std::size_t i = 0; i < values.size(); ++i) counts[description_->counters.at(i).name] = values[i];
  onBehalfOf(owner_, [&] { (description_->type.*member)(algorithm_.get(), counts); });
}

bool ConfiguredStep::reads(const std::string& column) const {
  return std::count(columns_.begin(), columns_.end(), column) > 0;
}

std::string ConfiguredStep::record(int position) const {
  return description_->records.at(position).text.get<std::string>(algorithm_.get());
}

} // namespace lundframe
