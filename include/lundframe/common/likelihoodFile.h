#pragma once

#include "lundframe/core/LikelihoodModel.h"

#include <string>

/// A likelihood model on disk is the output of LikelihoodTrainer jobs, added with `hadd`.
namespace lundframe::likelihoodFile {

inline constexpr int formatVersion = 2;
inline constexpr const char* sumsName = "likelihood_sums";          ///< A histogram: signal, then background.
inline constexpr const char* headerName = "likelihood_description"; ///< A record for each job.

/// Three lines: the format version, the settings with the pt edges last, and the chain.
std::string header(const LikelihoodSettings& settings, const std::string& chain);

/// Throws a ConfigurationError unless the settings give tables that can be held.
LikelihoodBinning checkedBinning(const LikelihoodSettings& settings);

struct Stored {
  LikelihoodModel model;
  std::string chain, path;
};

/// The file of the shipped model "w", if that is what `model` says. Otherwise it is `model` itself.
std::string pathOf(const std::string& model);

/// Reads the shipped model "w", or that in a file. Failures are ConfigurationErrors.
Stored read(const std::string& model);

} // namespace lundframe::likelihoodFile
