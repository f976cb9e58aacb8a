#include "lundframe/framework/Description.h"

#include "lundframe/framework/columns.h"

namespace lundframe {

void Output::onlyWith(std::string_view description, bool holds) {
  condition = description;
  enabled = holds;
}

Description::Description(const AlgorithmType& algorithmType, const void* config)
    : type(algorithmType), algorithm(typeName(*type.algorithm)), result_type(typeName(*type.result)),
      config_(type.newConfig(config), type.deleteConfig) {
  algorithm.erase(0, algorithm.rfind(':') + 1);
  const std::shared_ptr<void> defaults(type.newConfig(nullptr), type.deleteConfig);
  type.describe(*this, config_.get(), defaults.get());
  inputs.resize(type.columns ? 0 : type.parameter_count);
  for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i].type = typeName(*type.parameters[i]);
}

Description::Description(const Description& other) : Description(other.type, other.config()) {}

Description::~Description() = default;

void Description::set(const std::string& name, const std::vector<std::string>& words) {
  for (Property& property : properties)
    if (property.name == name) return property.set(words);
  throw ConfigurationError("it has no property \"" + name + '"');
}

void Description::validate() const {
  for (const Property& property : properties) property.validate();
}

std::string Description::historyEntry() const {
  std::vector<std::string> changed;
  for (const Property& property : properties)
    if (property.in_history && property.get() != property.default_value)
      changed.push_back(property.name + "=" + joined(property.get(), " "));
  return algorithm + "(" + joined(changed) + ")";
}

void Description::addInput(std::string_view name, std::string_view doc) {
  inputs.push_back({std::string(name), "", std::string(doc)});
}

Property& Description::addProperty(std::string_view name, std::string_view doc, const Constraint* allowed,
                                   const PropertyType& access, void* member, void* memberOfDefaults) {
  return properties.emplace_back(name, doc, allowed ? *allowed : Constraint{}, access, member, memberOfDefaults);
}

Output& Description::addOutput(std::string_view name, std::string_view doc, const std::type_info& valueType,
                               const Accessor& getter, decltype(Output::book) book) {
  outputs.push_back({std::string(name), typeName(valueType), std::string(doc), getter, book});
  return outputs.back();
}

void Description::addCounter(std::string_view name, std::string_view doc, const Accessor& getter) {
  counters.push_back({std::string(name), std::string(doc), getter});
}

void Description::addRecord(std::string_view name, const Accessor& text) {
  records.push_back({std::string(name), text});
}

} // namespace lundframe
