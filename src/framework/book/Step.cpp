#include "lundframe/framework/book/Step.h"

#include "lundframe/framework/book/columns.h"
#include "lundframe/framework/book/fileReview.h"
#include "lundframe/framework/book/misreadMembers.h"

#include <TClassEdit.h>

namespace lundframe {
namespace {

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

/// Checks a column's type. It converts any number for a parameter that is a double, any integers for an RVecI, and any
/// array of numbers for an RVecF.
std::string fitted(RNode& node, const std::string& column, const std::string& wanted, const std::string& spareName) {
  const std::string type = columnType(node, column);
  if (type == wanted || normalized(type) == normalized(wanted)) return column;
  if (wanted == typeName(typeid(ROOT::RVecI)) && holdsIntegerArray(type)) {
    defineIntegers(node, spareName, column);
    return spareName;
  }
  if (wanted == typeName(typeid(ROOT::RVecF)) && holdsNumbers(type, 1) && !holdsNumbers(type, 0)) {
    defineFloats(node, spareName, column);
    return spareName;
  }
  if (wanted != "double" || !holdsNumbers(type, 0))
    throw ConfigurationError("the column \"" + column + "\" is a " + type + ", but must be a " + wanted);
  defineProduct(node, spareName, {column});
  return spareName;
}

/// A result may take the name of such a column, as that of Delphes's branch Event. Its members keep their own.
bool isStoredObject(RNode& node, const std::string& column) {
  const std::vector<std::string> defined = node.GetDefinedColumnNames();
  return node.HasColumn(column) && std::count(defined.begin(), defined.end(), column) == 0 &&
         numberType(node, column).empty();
}

/// RDataFrame itself would look at the expression's type only as the loop starts.
RNode filterByExpression(RNode node, const std::string& name, const std::string& expression) {
  const std::string column = name + "__passes";
  node = node.Define(column, expression);
  const std::string type = columnType(node, column);
  if (!holdsNumbers(type, 0)) throw ConfigurationError("the expression is a " + type + ", but must be a bool");
  // Before ROOT 6.40, a filter that is given as text is compiled again for each event loop.
  if (type == "bool") return node.Filter([](bool passes) { return passes; }, {column}, name);
  return node.Filter(column + " != 0", name);
}

} // namespace

Step::Step(std::string stepName, const Description& description, const std::vector<Input>& inputs)
    : ConfiguredStep(std::move(stepName), description, inputs) {}

Step::Step(std::string stepName, std::string expression, bool isFilter)
    : ConfiguredStep(std::move(stepName), isFilter), expression_(std::move(expression)) {}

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
    refuseMisreadMembers(node, columnsIn(node, expression_), tree);
    return is_filter ? filterByExpression(node, name, expression_) : RNode(node.Define(name, expression_));
  }
  onBehalfOf(owner_, [&] {
    std::vector<std::string> taken = branches;
    if (!is_filter && !is_variation && !isStoredObject(node, name)) taken.push_back(name);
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

} // namespace lundframe
