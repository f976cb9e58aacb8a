#include "lundframe/framework/describe/Description.h"

#include <cxxabi.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iterator>

namespace lundframe {
namespace {

/// The 64-bit FNV-1a hash of the files, which is the same on every machine.
std::string hashOfFiles(const std::vector<std::string>& paths) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const std::string& path : paths) {
    std::ifstream file(path, std::ios::binary);
    for (std::istreambuf_iterator<char> byte(file), end; byte != end; ++byte)
      hash = (hash ^ static_cast<unsigned char>(*byte)) * 0x100000001b3;
  }
  return std::to_string(hash);
}

} // namespace

std::string typeName(const std::type_info& type) {
  const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr),
                                                    std::free);
  return name.get();
}

Output& Output::onlyWith(std::string_view description, bool holds) {
  condition = description;
  enabled = holds;
  return *this;
}

Output& Output::perJet() {
  per_jet = true;
  return *this;
}

Output& Output::inRowsOf(int size) {
  row_size = size;
  return *this;
}

Description::Description(const AlgorithmType& algorithmType, const void* config)
    : type(algorithmType), algorithm(typeName(*type.algorithm)), result_type(typeName(*type.result)),
      config_(type.newConfig(config), type.deleteConfig) {
  algorithm.erase(0, algorithm.rfind(':') + 1);
  const std::shared_ptr<void> defaults(type.newConfig(nullptr), type.deleteConfig);
  type.describe(*this, config_.get(), defaults.get());
  const std::size_t first = type.columns ? 1 : 0; // the list of columns is no input
  inputs.resize(type.parameter_count - first);
  for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i].type = typeName(*type.parameters[first + i]);
}

Description::Description(const Description& other) : Description(other.type, other.config()) {
  code = other.code;
  for (const Property& original : other.properties)
    if (original.names_file) property(original.name).names_file = true;
}

Description::~Description() = default;

Property& Description::property(const std::string& name) {
  for (Property& candidate : properties)
    if (candidate.name == name) return candidate;
  throw ConfigurationError("it has no property \"" + name + '"');
}

void Description::set(const std::string& name, const std::vector<std::string>& words) { property(name).set(words); }

void Description::validate() const {
  for (const Property& each : properties) each.check(each.get());
}

Stage Description::stage() const {
  Stage described{algorithm, {}};
  for (const Property& each : properties) {
    if (!each.is_preprocessing) continue;
    described.settings.push_back({each.name, joined(each.get(), " "), each.get() == each.default_value});
    if (each.names_file) described.settings.push_back({each.name + ".content", hashOfFiles(each.paths()), true});
  }
  if (!code.empty()) described.settings.push_back({"header.content", code, true});
  return described;
}

bool Description::needsIndexOutput() const {
  return renumbers_jets && !type.varies && std::none_of(outputs.begin(), outputs.end(), [](const Output& output) {
           return output.per_jet || output.name == "index" || output.name == "jetIdx";
         });
}

void Description::addInput(std::string_view name, std::string_view doc) {
  inputs.push_back({std::string(name), "", std::string(doc)});
}

Property& Description::addProperty(std::string_view name, std::string_view doc, const Constraint* allowed,
                                   const PropertyType& access, void* member, void* memberOfDefaults) {
  return properties.emplace_back(name, doc, allowed ? *allowed : Constraint{}, access, member, memberOfDefaults);
}

Output& Description::addOutput(std::string_view name, std::string_view doc, const std::type_info& valueType,
                               const Accessor& getter, BoundFunction bound) {
  outputs.push_back({std::string(name), typeName(valueType), std::string(doc), getter, bound});
  return outputs.back();
}

Description::Counter& Description::addCounter(std::string_view name, std::string_view doc, const Accessor& getter) {
  return counters.emplace_back(Counter{std::string(name), std::string(doc), getter});
}

void Description::addRecord(std::string_view name, const Accessor& text) {
  records.push_back({std::string(name), text});
}

void Description::keepJetsOf(std::string_view input) {
  const auto found = std::find_if(inputs.begin(), inputs.end(), [&](const Parameter& p) { return p.name == input; });
  if (found == inputs.end())
    throw ConfigurationError("keepsJetsOf names \"" + std::string(input) + "\", but no such input comes before it");
  renumbers_jets = false;
  jets_input = static_cast<int>(found - inputs.begin());
}

} // namespace lundframe
