#pragma once

#include "lundframe/core/Lineage.h"
#include "lundframe/core/Sums.h"
#include "lundframe/framework/describe/Accessor.h"
#include "lundframe/framework/describe/Property.h"

#include <map>
#include <memory>
#include <typeinfo>

namespace lundframe {

/// Sums over the events of a job, by the names that an algorithm gives them.
using Counts = std::map<std::string, double>;

/// A function that a binding has supplied. Only that binding knows its real type.
using BoundFunction = void (*)();

/// The name of a type, as C++ spells it.
std::string typeName(const std::type_info& type);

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
  void (*call)(); ///< Its real type is Result(const void* algorithm, const Parameters&...).
  BoundFunction bound_call;
  bool varies;

  // These are null where the algorithm has no such member.
  void (*connect)(void* algorithm, Lineage& lineage);
  void (*review)(const void* algorithm, const Counts& counts);
  void (*reviewFile)(const void* algorithm, const Counts& counts);
  const std::vector<std::string>& (*columns)(const void* algorithm); ///< Only a reader names its own columns.
  Sums (*sums)(const void* algorithm, bool nominal);
  void (*fill)(const void* algorithm, const void* result, Sums& sums);
  BoundFunction bound_address; ///< With `fill`, this binds an output that is the result's address.
};

/// A column that is derived from an algorithm's result, when something asks for it.
struct Output {
  std::string name, type, doc;
  Accessor getter;
  BoundFunction bound;
  bool enabled = true;
  std::string condition{}; ///< What enables it, in words. It is empty if the output is always there.
  bool per_jet = false;
  int row_size = 0; ///< It is 0 unless the output is a matrix.

  /// Makes the output optional.
  Output& onlyWith(std::string_view description, bool holds);

  /// Says that the output has exactly one value per jet, so that a reader can count the jets by it.
  Output& perJet();

  /// Says that the output is a matrix with rows of this size, so that its length is not that of the other outputs.
  Output& inRowsOf(int size);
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
    bool counts_faults = false, only_for_checks = false;

    /// Says that a reader counts jets that a wrong reading would give, so that a job prefers a reading with fewer.
    void countsFaults() { counts_faults = true; }
    /// Says that the count means nothing to a user by itself, so that a job's summary leaves it out.
    void onlyForChecks() { only_for_checks = true; }
  };
  struct Record {
    std::string name;
    Accessor text; ///< It takes the algorithm.
  };

  /// Copies `config`. Null gives the default values.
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
  BoundFunction bound_counters = nullptr;

  bool is_preprocessing = true;
  bool draws_random_numbers = false, treats_jets_alone = false;
  bool renumbers_jets = false, finds_jets = false;
  int jets_input = 0; ///< Unless it renumbers jets, this is the input whose jets the result refers to.

  /// The digest of a user's header, where Python has loaded one.
  std::string code;

  const void* config() const { return config_.get(); }

  /// Throws a ConfigurationError if there is no property of that name.
  Property& property(const std::string& name);

  /// Changes a value, but not what was described with the old one. For that, make a copy.
  void set(const std::string& property, const std::vector<std::string>& words);

  void validate() const;

  /// The algorithm as a stage of a model's preprocessing, with every property and the content of every file.
  Stage stage() const;

  /// Whether the result is a new collection of jets, and no branch has one value per jet by which to count them.
  bool needsIndexOutput() const;

  // Schema calls these.
  void addInput(std::string_view name, std::string_view doc);
  Property& addProperty(std::string_view name, std::string_view doc, const Constraint* allowed,
                        const PropertyType& type, void* member, void* memberOfDefaults);
  Output& addOutput(std::string_view name, std::string_view doc, const std::type_info& type, const Accessor& getter,
                    BoundFunction bound);
  Counter& addCounter(std::string_view name, std::string_view doc, const Accessor& getter);
  void addRecord(std::string_view name, const Accessor& text);
  void keepJetsOf(std::string_view input);

private:
  std::shared_ptr<void> config_;
};

} // namespace lundframe
