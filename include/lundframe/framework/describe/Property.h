#pragma once

#include "lundframe/framework/describe/Constraint.h"

#include <type_traits>

namespace lundframe {

/// How to reach a member of a Config whose type is not known: a number, an enum, a std::string, or a vector of these.
struct PropertyType {
  const char* name; ///< "bool", "int", "float" or "str".
  double lowest, highest;
  double (*get)(const void*); ///< Null for a std::string.
  void (*set)(void*, double);
  std::size_t (*size)(const void*); ///< Null unless it is a vector.
  void (*resize)(void*, std::size_t);
  void* (*element)(void*, std::size_t);

  template <class T> static constexpr PropertyType of(const std::vector<T>*) {
    static_assert(!std::is_same_v<T, bool>, "a std::vector<bool> cannot be a property");
    PropertyType type = of(static_cast<const T*>(nullptr));
    type.size = [](const void* list) { return static_cast<const std::vector<T>*>(list)->size(); };
    type.resize = [](void* list, std::size_t size) { *static_cast<std::vector<T>*>(list) = std::vector<T>(size); };
    type.element = [](void* list, std::size_t i) -> void* { return static_cast<std::vector<T>*>(list)->data() + i; };
    return type;
  }

  static constexpr PropertyType of(const std::string*) { return {"str", 0, 0, {}, {}, {}, {}, {}}; }

  template <class T> static constexpr PropertyType of(const T*) {
    static_assert(std::is_arithmetic_v<T> || std::is_enum_v<T>,
                  "a property is a bool, a number, an enum, a std::string, or a std::vector of one of these");
    using Number = std::conditional_t<std::is_enum_v<T>, int, T>;
    constexpr bool whole = std::is_integral_v<T>;
    return {std::is_enum_v<T>         ? "str"
            : std::is_same_v<T, bool> ? "bool"
            : whole                   ? "int"
                                      : "float",
            whole ? static_cast<double>(std::numeric_limits<Number>::lowest()) : -unlimited,
            whole ? static_cast<double>(std::numeric_limits<Number>::max()) : unlimited,
            [](const void* value) { return static_cast<double>(static_cast<Number>(*static_cast<const T*>(value))); },
            [](void* value, double number) { *static_cast<T*>(value) = static_cast<T>(static_cast<Number>(number)); },
            {},
            {},
            {}};
  }
};

template <class T> inline constexpr PropertyType propertyType = PropertyType::of(static_cast<const T*>(nullptr));

/// The values that a property may take. Values come and go as lists of words, whatever their type.
struct PropertyRules {
  std::string name, type;
  bool is_list;
  Constraint allowed;
  double lowest, highest; ///< These are the limits of the member's own type.

  /// Throws a ConfigurationError if a word is not allowed.
  void check(const std::vector<std::string>& words) const;

  /// The same for one word. It returns the word's number, which for a choice is its position.
  double checkedNumber(const std::string& word) const;
};

/// A described member of one Config object.
class Property : public PropertyRules {
public:
  /// Turns a property's value into the path of the file that it means, as for the name of a shipped model.
  using PathOf = std::string (*)(const std::string& value);

  std::string doc;
  std::vector<std::string> default_value;
  bool is_preprocessing = true, changes_results = true;
  bool names_file = false, names_no_file = false;
  bool limits_jet_pt = false;

  Property(std::string_view name, std::string_view doc, Constraint allowed, const PropertyType& type, void* member,
           void* memberOfDefaults);

  /// Says that no value of this property can change what a tagger sees, so that models need not match it.
  Property& leavesTaggersAlone();

  /// Says that results can be added or compared even if they were made with different values of this property.
  Property& leavesResultsAlone();

  /// Says that the value names a file that the algorithm reads. Jobs record its content, and take it along to nodes.
  Property& namesFile(PathOf pathOf = nullptr);

  /// Says that the value is plain text, even where a file of that name exists.
  Property& namesNoFile();

  /// Says that jets below this pt, or below the first of these edges, take no part in the algorithm's result.
  Property& limitsJetPt();

  std::vector<std::string> get() const { return wordsOf(member_); }

  /// The paths of the files that the value names.
  std::vector<std::string> paths() const;

  /// Throws a ConfigurationError if a word is not allowed.
  void set(const std::vector<std::string>& words);

private:
  std::vector<std::string> wordsOf(void* member) const;

  PropertyType access_;
  void* member_;
  PathOf pathOf_ = nullptr;
};

} // namespace lundframe
