#pragma once

#include "lundframe/common/Correction.h"
#include "lundframe/common/jetOutputs.h"

#if __has_include(<correction.h>) && defined(LUNDFRAME_HAS_CORRECTIONLIB)
namespace lundframe {

/// A jet energy correction from correctionlib: a factor on each jet's axis, which cuts, bins and models see. The
/// constituents stay as they are.
class JetCorrection {
public:
  struct Config : CorrectionSettings {
    std::string raw_factor;
  };
  using Result = Jets;

  template <class Schema> static void describe(Schema& s) {
    s.input("jets", "The jets to correct.");
    s.keepsJetsOf("jets");
    CorrectionSettings::describe(
        s, "The correction's inputs, each as input=value. A value is a text, a number, a column with a number for the "
           "event or for each stored jet, or one of axis.pt, axis.eta, axis.abseta and axis.phi. Inputs with names "
           "like JetPt or eta need none.");
    s.property("raw_factor", &Config::raw_factor,
               "For jets that were read with calibrated=True: a column r that undoes that first, as pt × (1 − r).");
    s.output("axisPt", &jetBranches::axisPt, "The corrected pt, in GeV.").perJet();
  }

  explicit JetCorrection(const Config& config)
      : correction_(validated<JetCorrection>(config), true), columns_(correction_.columns()),
        isCalibrated_(!config.raw_factor.empty()) {
    if (isCalibrated_) columns_.push_back(config.raw_factor);
  }

  const std::vector<std::string>& columns() const { return columns_; }

  void connect(Lineage& lineage) const {
    if (isCalibrated_ && !lineage.is_calibrated)
      throw ConfigurationError("raw_factor is set, but these jets have their raw pt; read them with calibrated=True");
    if (!isCalibrated_ && lineage.is_calibrated && correction_.startsFromRawPt())
      throw ConfigurationError("these jets are calibrated already, and would be twice; set raw_factor");
    lineage.is_calibrated = lineage.is_calibrated || correction_.startsFromRawPt();
  }

  Result operator()(const InputColumn& last, const Jets& jets) const {
    const Buffer<Column> values = valuesOfList(last);
    Jets corrected = jets;
    for (Jet& jet : corrected.jets) {
      if (jet.axis.pt2() == 0) continue;
      if (isCalibrated_) jet.axis = jet.axis * (1 - Correction::valueAt(values.back(), jet.index, columns_.back()));
      jet.axis = jet.axis * std::max(correction_.evaluate(values, jet.index, jet.axis), 0.0);
    }
    return corrected;
  }

private:
  Correction correction_;
  std::vector<std::string> columns_;
  bool isCalibrated_;
};

} // namespace lundframe
#endif
