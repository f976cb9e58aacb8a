#pragma once

#include "lundframe/core/Sums.h"
#include "lundframe/framework/Lineage.h"
#include "lundframe/framework/Property.h"
#include "lundframe/framework/nodes.h"

#include <map>

namespace lundframe {

/// Sums over the entries of a job, by the names that an algorithm gives them.
using Counts = std::map<std::string, double>;

/// All that the framework does with an algorithm's types, as plain functions, so that the rest of it is no template.
struct AlgorithmType {
  const std::type_info *algorithm, *result;
  const std::type_info* const* parameters;
  int parameter_count;

  /// Makes a copy of a Config, or the default one from null.
  void* (*newConfig)(const void* config);
  void (*deleteConfig)(void* config);
  void (*describe)(class Description& description, void* config, void* defaults);
  void* (*construct)(const void* config);
  void (*destroy)(void* algorithm);
  void (*call)();
  decltype(&CallNode<bool>::book) bookCall;
  bool varies;

  // These are null where the algorithm has no such member.
  void (*connect)(void* algorithm, Lineage& lineage);
  void (*review)(const void* algorithm, const Counts& counts);
  const std::vector<std::string>& (*columns)(const void* algorithm);
  void (*watchedCall)(); ///< With `columns` and `review`: as `call`, but on a Watcher.
  Sums (*sums)(const void* algorithm, bool nominal);
  void (*fill)(const void* algorithm, const void* result, Sums& sums);
  void (*bookAddress)(RNode& node, const std::string& name, const std::string& result);
};

/// An algorithm, and what is shown each of its results.
struct Watcher {
  const void* algorithm;
  std::function<void(const void* result)> observe;
};

/// A column that is derived from an algorithm's result, when something asks for it.
struct Output {
  std::string name, type, doc;
  Accessor getter;
  decltype(&OutputNode<bool, bool>::book) book;
  bool enabled = true;
  std::string condition{}; ///< What enables it, in words; empty if it is always there.

  void onlyWith(std::string_view description, bool holds);
};

/// An algorithm with the values of its properties, and all that its `describe` says of it with those values.
class Description {
public:
  struct Parameter {
    std::string name, type, doc;
  };
  struct Counter {
    std::string name, doc;
    Accessor getter;
  };
  struct Record {
    std::string name;
    Accessor text; ///< From the algorithm.
  };

  /// Copies `config`; null gives the default values.
  explicit Description(const AlgorithmType& type, const void* config = nullptr);
  Description(const Description& other);
  ~Description();

  const AlgorithmType& type;
  std::string algorithm, result_type;
  std::vector<Parameter> inputs;
  std::vector<Property> properties;
  std::vector<Output> outputs;
  std::vector<Counter> counters;
  std::vector<Record> records;
  decltype(&CountNode<bool>::book) bookCounters = nullptr;
  bool in_history = true;

  const void* config() const { return config_.get(); }

  /// Changes a value, but not what was described with the old one: for that, make a copy.
  void set(const std::string& property, const std::vector<std::string>& words);

  void validate() const;

  /// As in `Spra(variant=spra2)`.
  std::string historyEntry() const;

  // For Schema.
  void addInput(std::string_view name, std::string_view doc);
  Property& addProperty(std::string_view name, std::string_view doc, const Constraint* allowed,
                        const PropertyType& type, void* member, void* memberOfDefaults);
  Output& addOutput(std::string_view name, std::string_view doc, const std::type_info& type, const Accessor& getter,
                    decltype(Output::book) book);
  void addCounter(std::string_view name, std::string_view doc, const Accessor& getter);
  void addRecord(std::string_view name, const Accessor& text);

private:
  std::shared_ptr<void> config_;
};

} // namespace lundframe
