#pragma once

#include "lundframe/common/Correction.h"

#if __has_include(<correction.h>) && defined(LUNDFRAME_HAS_CORRECTIONLIB)
namespace lundframe {

/// A factor on the event weight from correctionlib, for a job's scale_factors. Where the correction reads arrays, it
/// is the product over their elements, and 1 if they are empty.
class ScaleFactor {
public:
  enum class Samples { simulation, data };

  struct Config : CorrectionSettings {
    Samples only = Samples::simulation;
  };
  using Result = double;

  template <class Schema> static void describe(Schema& s) {
    CorrectionSettings::describe(
        s, "The correction's inputs, each as input=value. A value is a text, a number, or a column of the input or of "
           "an earlier step.");
    s.property("only", &Config::only, oneOf({"simulation", "data"}),
               "In a job with samples, the one kind of sample that runs it.")
        .leavesResultsAlone();
    s.output("factor", &ScaleFactor::itself, "The factor.");
  }

  explicit ScaleFactor(const Config& config) : correction_(validated<ScaleFactor>(config), false) {}

  const std::vector<std::string>& columns() const { return correction_.columns(); }

  Result operator()(const InputColumn& last) const {
    const Buffer<Column> values = valuesOfList(last);
    int rows = 1;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (values[i].size() == 1) continue;
      if (rows != 1 && rows != values[i].size())
        throw ConfigurationError("the columns " + joined(columns()) + " of a scale factor have different lengths");
      rows = values[i].size();
    }
    double product = 1;
    for (int row = 0; row < rows; ++row) product *= correction_.evaluate(values, row);
    return product;
  }

private:
  static double itself(const double& factor) { return factor; }

  Correction correction_;
};

} // namespace lundframe
#endif
