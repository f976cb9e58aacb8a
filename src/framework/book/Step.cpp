#include "lundframe/framework/book/Step.h"

#include "lundframe/framework/book/columns.h"
#include "lundframe/framework/book/fileReview.h"
#include "lundframe/framework/book/misreadMembers.h"

#include <TClassEdit.h>

namespace lundframe {
namespace {

/// The column that feeds a parameter of the call operator.
std::string columnFor(const Description::Parameter& wanted, const Input& input) {
  const Step* const step = input.step;
  if (step && (step->is_filter || step->is_variation))
    throw ConfigurationError("its input \"" + step->name + "\" is a filter or a variation, which has no result");
  if (!step || !step->described() || step->described()->result_type == wanted.type) return input.column;
  const std::string branch = step->name + "_" + wanted.name;
  if (std::count(step->branches.begin(), step->branches.end(), branch) > 0) return branch;
  throw ConfigurationError("its input \"" + step->name + "\" gives " + step->described()->result_type +
                           ", but it needs " + (wanted.name.empty() ? "" : wanted.name + ", a ") + wanted.type);
}

/// The same for RVec<Float_t>, which a tree's arrays are, and RVec<float>.
std::string normalized(const std::string& type) {
  std::string name;
  TClassEdit::GetNormalizedName(name, type);
  return name;
}

bool holdsIntegerArray(const std::string& type) {
  const bool isReal = type.find("loat") != type.npos || type.find("ouble") != type.npos; // Float_t and float alike
  return holdsNumbers(type, 1) && !holdsNumbers(type, 0) && !isReal;
}

/// Checks a column's type. It converts any number for a parameter that is a double, and any integers for an RVecI.
std::string fitted(RNode& node, const std::string& column, const std::string& wanted, const std::string& spareName) {
  const std::string type = columnType(node, column);
  if (type == wanted || normalized(type) == normalized(wanted)) return column;
  if (wanted == typeName(typeid(ROOT::RVecI)) && holdsIntegerArray(type)) {
    defineIntegers(node, spareName, column);
    return spareName;
  }
  if (wanted != "double" || !holdsNumbers(type, 0))
    throw ConfigurationError("the column \"" + column + "\" is a " + type + ", but must be a " + wanted);
  defineProduct(node, spareName, {column});
  return spareName;
}

/// RDataFrame itself would look at the expression's type only as the loop starts.
RNode filterByExpression(RNode node, const std::string& name, const std::string& expression) {
  const std::string column = name + "__passes";
  node = node.Define(column, expression);
  const std::string type = columnType(node, column);
  if (!holdsNumbers(type, 0)) throw ConfigurationError("the expression is a " + type + ", but must be a bool");
  return node.Filter(column + " != 0", name);
}

/// What an algorithm's further inputs went through is among the things that its result depends on.
Stage stageOf(const Description& description, const std::vector<Input>& inputs) {
  Stage stage = description.stage();
  for (std::size_t i = 1; i < inputs.size(); ++i)
    if (inputs[i].step && inputs[i].step->described())
      stage.settings.push_back({description.inputs[i].name, '[' + inputs[i].step->lineage.text() + ']', true});
  return stage;
}

} // namespace

Input::Input(const Step& earlier) : column(earlier.name), step(&earlier) {}

Step::Step(std::string stepName, const Description& configured, const std::vector<Input>& inputs)
    : name(std::move(stepName)), is_filter(configured.result_type == "bool"), is_variation(configured.type.varies),
      owner_(configured.algorithm + " \"" + name + '"'), description_(std::make_shared<Description>(configured)) {
  if (!inputs.empty() && inputs.front().step) lineage = inputs.front().step->lineage;
  for (const Input& input : inputs)
    if (input.step) lineage.join(input.step->lineage);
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
  if (description_->is_preprocessing) lineage.preprocessing.stages.push_back(stageOf(*description_, inputs));
  if (is_variation && inputs.front().step && inputs.front().step->name == columns_.front())
    varied_ = inputs.front().step->description_;
  for (const Output& output : description_->outputs)
    if (output.enabled) branches.push_back(name + "_" + output.name);
}

Step::Step(std::string stepName, std::string expression, bool isFilter)
    : name(std::move(stepName)), is_filter(isFilter), expression_(std::move(expression)) {}

Step::Step(const Step&) = default;
Step::~Step() = default;

RNode Step::book(RNode node) const {
  if (!description_ || !description_->type.reviewFile) return book(node, nullptr, {});
  const auto observe = bookFileReview(node, *this);
  return book(node, nullptr, observe);
}

RNode Step::bookInJob(RNode node, TTree* tree) const { return book(node, tree, {}); }

RNode Step::book(RNode node, TTree* tree, decltype(Call::observe) observe) const {
  if (!description_) {
    refuseMisreadMembers(node, membersIn(node, expression_), tree);
    return is_filter ? filterByExpression(node, name, expression_) : RNode(node.Define(name, expression_));
  }
  onBehalfOf(owner_, [&] {
    std::vector<std::string> taken = branches;
    if (!is_filter && !is_variation) taken.push_back(name);
    for (const std::string& column : taken)
      if (node.HasColumn(column))
        throw ConfigurationError("there is already a column \"" + column + "\"; choose another name");

    const AlgorithmType& type = description_->type;
    refuseMisreadMembers(node, columns_, tree);
    std::vector<std::string> columns;
    if (type.columns) columns = {defineList(node, name, type.columns(algorithm_.get()), tree)};
    for (std::size_t i = 0; i < columns_.size(); ++i)
      columns.push_back(fitted(node, columns_[i], description_->inputs[i].type, name + "__input" + std::to_string(i)));
    if (is_variation && columns[0] != columns_[0])
      throw ConfigurationError("the column to vary must itself be a double");
    reinterpret_cast<DataFrameBinding::BookCall>(type.bound_call)(node,
                                                                  {name, algorithm_, type.call, columns, observe});
  });
  for (const Output& output : description_->outputs)
    if (output.enabled)
      reinterpret_cast<DataFrameBinding::BookOutput>(output.bound)(node, name + "_" + output.name, output.getter, name);
  // RDataFrame varies a column only for what is booked afterwards, which the varied result's own branches are not.
  if (varied_)
    for (const Output& output : varied_->outputs)
      if (output.enabled) varyOutput(node, columns_.front() + "_" + output.name, output.getter, name);
  return node;
}

ROOT::RDF::RResultPtr<ULong64_t> Step::count(RNode node, Counts& counts) const {
  if (!description_ || !description_->bound_counters) return {};
  std::vector<std::pair<Accessor, double*>> sums;
  for (const auto& counter : description_->counters)
    sums.emplace_back(counter.getter, &counts[name + "." + counter.name]);
  reinterpret_cast<DataFrameBinding::BookCounters>(description_->bound_counters)(node, sums, name);
  return node.Count();
}

void Step::reviewFile(const std::vector<double>& counts) const { judge(&AlgorithmType::reviewFile, counts); }

void Step::review(const std::vector<double>& counts) const {
  reviewFile(counts);
  judge(&AlgorithmType::review, counts);
}

void Step::judge(decltype(AlgorithmType::review) AlgorithmType::* member, const std::vector<double>& values) const {
  if (!description_ || !(description_->type.*member)) return;
  Counts counts;
  for (std::size_t i = 0; i < values.size(); ++i) counts[description_->counters.at(i).name] = values[i];
  onBehalfOf(owner_, [&] { (description_->type.*member)(algorithm_.get(), counts); });
}

bool Step::reads(const std::string& column) const { return std::count(columns_.begin(), columns_.end(), column) > 0; }

std::string Step::record(int position) const {
  return description_->records.at(position).text.get<std::string>(algorithm_.get());
}

StepBuilder::StepBuilder() = default;
StepBuilder::~StepBuilder() = default;
void StepBuilder::readStep(const Step& step) { inputs_.emplace_back(step); }
void StepBuilder::readColumn(const std::string& column) { inputs_.emplace_back(column); }
Step StepBuilder::build(const std::string& name, const Description& description) const {
  return {name, description, inputs_};
}

} // namespace lundframe
