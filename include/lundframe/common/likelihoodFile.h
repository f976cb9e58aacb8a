#pragma once

#include "lundframe/core/JetRadii.h"
#include "lundframe/core/LikelihoodModel.h"
#include "lundframe/core/Lineage.h"

#include <string>

/// A likelihood model on disk is the output of LikelihoodTrainer jobs, added with `hadd`.
namespace lundframe::likelihoodFile {

inline constexpr int formatVersion = 3;
inline constexpr const char* sumsName = "likelihood_sums";   ///< A histogram with the signal's cells first.
inline constexpr const char* reachName = "likelihood_reach"; ///< The same for the histograms of a TrainingRadius.
inline constexpr const char* headerName = "likelihood_description"; ///< A record for each job.

/// The settings as one line of a header. Two trainings have the same tables if these lines are equal.
std::string settingsLine(const LikelihoodSettings& settings);

/// A header has four lines: the format version, the settings, the jets' radius with the kind of pt, and the
/// preprocessing.
std::string header(const LikelihoodSettings& settings, const Lineage& jets);

/// Throws a ConfigurationError unless the settings give tables that can be held.
LikelihoodBinning checkedBinning(const LikelihoodSettings& settings);

struct Stored {
  LikelihoodModel model;
  std::string chain, path; ///< `chain` is the text of the preprocessing.
  JetRadii radii;
};

/// The file of the shipped model "w", if that is what `model` says. Otherwise it is `model` itself.
std::string pathOf(const std::string& model);

/// Reads the shipped model "w", or the one in a file, even if it lacks a class. Failures are ConfigurationErrors.
Stored readTables(const std::string& model);

/// The same, but it also refuses a model in which no bin of pt has both classes.
Stored read(const std::string& model);

} // namespace lundframe::likelihoodFile
