#pragma once

// Only the interpreter compiles this, so that no library is linked to correctionlib.
#if __has_include(<correction.h>) && !defined(LUNDFRAME_WITHOUT_ROOT)
#define LUNDFRAME_HAS_CORRECTIONLIB

#include "lundframe/core/Momentum.h"
#include "lundframe/framework/algorithm.h"
#include "lundframe/framework/describe/InputColumn.h"

#include <correction.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <mutex>

namespace lundframe {

struct CorrectionSettings {
  std::string file, correction;
  std::vector<std::string> arguments;

  template <class Schema> static void describe(Schema& s, const char* arguments) {
    s.property("file", &CorrectionSettings::file, "A file of correctionlib, as .json or .json.gz.").namesFile();
    s.property("correction", &CorrectionSettings::correction, "The name of a correction or a compound one in it.")
        .namesNoFile();
    s.property("arguments", &CorrectionSettings::arguments, arguments);
    s.leavesTaggersAlone();
  }
};

/// One correction of a file, with a source for each of its inputs: a constant, a column, or a jet's axis.
class Correction {
public:
  /// With `isOfJets`, an input with a usual name such as JetPt needs no argument.
  Correction(const CorrectionSettings& settings, bool isOfJets)
      : name_(settings.correction), set_(read(settings.file)) {
    find(settings.file);
    std::map<std::string, std::string> given = parsed(settings.arguments);
    for (const correction::Variable& input : inputs()) {
      const auto entry = given.extract(input.name());
      bind(input, entry ? entry.mapped() : isOfJets ? usualSource(input.name()) : "", isOfJets);
    }
    if (!given.empty())
      throw ConfigurationError("arguments has \"" + given.begin()->first + "\", but " + signature() +
                               " has no such input");
  }

  /// The columns that it reads. `evaluate` takes their values in the same order.
  const std::vector<std::string>& columns() const { return columns_; }

  /// Whether its name is that of CMS's first level, or of all levels together.
  bool startsFromRawPt() const { return name_.find("_L1") != name_.npos; }

  /// A column's value at `row`. A column with one value gives that to every row.
  static double valueAt(const Column& column, int row, const std::string& name) {
    if (column.size() != 1 && row >= column.size())
      throw std::length_error("the column \"" + name + "\" has " + std::to_string(column.size()) +
                              " values, but a correction needs one at index " + std::to_string(row));
    return column[column.size() == 1 ? 0 : row];
  }

  double evaluate(const Buffer<Column>& columns, int row, const Momentum& axis = {}) const {
    Values values = constants_;
    for (const VaryingInput& each : varying_) {
      const double value = each.ofAxis ? each.ofAxis(axis) : valueAt(columns[each.column], row, columns_[each.column]);
      if (!std::isfinite(value)) fail(values, "its input " + inputs()[each.input].name() + " is " + toText(value));
      if (std::holds_alternative<double>(values[each.input])) values[each.input] = value;
      else values[each.input] = static_cast<Integer>(value);
    }
    double result = 0;
    try {
      result = single_ ? single_->evaluate(values) : compound_->evaluate(values);
    } catch (const std::exception& error) {
      fail(values, error.what());
    }
    if (!std::isfinite(result)) fail(values, "it gives " + toText(result));
    return result;
  }

private:
  using Values = std::vector<correction::Variable::Type>;
  using Integer = std::variant_alternative_t<0, correction::Variable::Type>;
  using OfAxis = double (*)(const Momentum&);

  /// An input that is not a constant: it comes from a column, or from the jet's axis.
  struct VaryingInput {
    std::size_t input, column;
    OfAxis ofAxis;
  };

  /// A chain may have dozens of uncertainties from one large file, so each version of a file is parsed once.
  static std::shared_ptr<const correction::CorrectionSet> read(const std::string& file) {
    namespace fs = std::filesystem;
    static std::mutex mutex;
    static std::map<std::pair<fs::path, fs::file_time_type>, std::shared_ptr<const correction::CorrectionSet>> known;
    if (std::error_code ignored; !fs::is_regular_file(file, ignored))
      throw ConfigurationError("file is \"" + file + "\", but must be the path of a file of correctionlib");
    const std::lock_guard lock(mutex);
    auto& set = known[{fs::canonical(file), fs::last_write_time(file)}];
    try {
      if (!set) set = correction::CorrectionSet::from_file(file);
    } catch (const std::exception& error) {
      throw ConfigurationError("correctionlib cannot read " + file + ": " + error.what());
    }
    return set;
  }

  void find(const std::string& file) {
    std::vector<std::string> names;
    for (const auto& [name, single] : *set_) {
      if (names.emplace_back(name) == name_) single_ = single;
    }
    for (const auto& [name, compound] : set_->compound()) {
      if (names.emplace_back(name) == name_) compound_ = compound;
    }
    if (single_ || compound_) return;
    constexpr std::size_t mostShown = 8;
    const std::string choice =
        names.size() <= mostShown ? "it has " + joined(names) : "`correction summary FILE` lists those that it has";
    throw ConfigurationError(file + " has no correction \"" + name_ + "\"; " + choice);
  }

  static std::string trimmed(const std::string& text) {
    const std::size_t first = text.find_first_not_of(' ');
    return first == text.npos ? "" : text.substr(first, text.find_last_not_of(' ') - first + 1);
  }

  static std::map<std::string, std::string> parsed(const std::vector<std::string>& arguments) {
    std::map<std::string, std::string> given;
    for (const std::string& argument : arguments) {
      const std::size_t equals = argument.find('=');
      if (equals == argument.npos)
        throw ConfigurationError("arguments has \"" + argument + "\", but each must be written as input=value");
      if (!given.emplace(trimmed(argument.substr(0, equals)), trimmed(argument.substr(equals + 1))).second)
        throw ConfigurationError("arguments has the input of \"" + argument + "\" twice");
    }
    return given;
  }

  static OfAxis ofAxis(const std::string& source) {
    if (source == "axis.pt") return [](const Momentum& axis) { return std::sqrt(axis.pt2()); };
    if (source == "axis.eta") return [](const Momentum& axis) { return axis.eta(); };
    if (source == "axis.abseta") return [](const Momentum& axis) { return std::abs(axis.eta()); };
    if (source == "axis.phi") return [](const Momentum& axis) { return axis.azimuth(); };
    return nullptr;
  }

  /// JetPt, jet_pt and pt all mean axis.pt.
  static std::string usualSource(const std::string& input) {
    std::string word;
    for (const unsigned char letter : input)
      if (letter != '_') word += static_cast<char>(std::tolower(letter));
    const std::string source = "axis." + word.substr(word.rfind("jet", 0) == 0 ? 3 : 0);
    return ofAxis(source) ? source : "";
  }

  void bind(const correction::Variable& input, const std::string& source, bool isOfJets) {
    using Type = correction::Variable::VarType;
    if (source.empty())
      throw ConfigurationError(signature() + " needs a value for its input " + input.name() + "; add \"" +
                               input.name() + (input.type() == Type::string ? "=TEXT" : "=COLUMN") + "\" to arguments");
    if (input.type() == Type::string) {
      constants_.emplace_back(source);
      return;
    }
    char* end = nullptr;
    double number = std::strtod(source.c_str(), &end);
    if (*end != '\0' || !std::isfinite(number)) {
      number = 0;
      varying_.push_back({constants_.size(), columns_.size(), isOfJets ? ofAxis(source) : nullptr});
      if (!varying_.back().ofAxis) columns_.push_back(source);
    }
    if (input.type() == Type::real) constants_.emplace_back(number);
    else constants_.emplace_back(static_cast<Integer>(number));
  }

  const std::vector<correction::Variable>& inputs() const { return single_ ? single_->inputs() : compound_->inputs(); }

  /// The name and the inputs, as in `L2Relative(JetEta, JetPt)`.
  std::string signature() const {
    std::vector<std::string> names;
    for (const correction::Variable& input : inputs()) names.push_back(input.name());
    return name_ + '(' + joined(names) + ')';
  }

  [[noreturn]] void fail(const Values& values, const std::string& cause) const {
    std::vector<std::string> texts;
    for (const auto& value : values) {
      if (const auto* text = std::get_if<std::string>(&value)) texts.push_back('"' + *text + '"');
      else if (const auto* real = std::get_if<double>(&value)) texts.push_back(toText(*real));
      else texts.push_back(std::to_string(std::get<Integer>(value)));
    }
    throw ConfigurationError("the correction " + signature() + " has no value at (" + joined(texts) + "): " + cause);
  }

  std::string name_;
  std::shared_ptr<const correction::CorrectionSet> set_;
  correction::Correction::Ref single_;
  correction::CompoundCorrection::Ref compound_;
  Values constants_; ///< The place of a varying input holds a zero of its type.
  std::vector<VaryingInput> varying_;
  std::vector<std::string> columns_;
};

} // namespace lundframe
#endif
