#pragma once

#include <optional>
#include <string>
#include <vector>

namespace lundframe {

/// The bins of a histogram, with the underflows and the overflows, and with the first axis running fastest. A list is
/// empty if the file does not have it.
struct StoredHistogram {
  std::vector<double> sums, squares;
  std::vector<std::vector<double>> edges; ///< The edges of each axis.
};

/// A TF1. Its formula is empty if the file does not have it.
struct StoredFunction {
  std::string formula;
  std::vector<double> parameters, errors;
};

/// The names of the objects to read, with their folders. The highest cycle of each is read.
struct WantedObjects {
  std::string record{}; ///< A job's record, or "" for none.
  std::vector<std::string> histograms{}, functions{};
  std::vector<std::string> numbers{}; ///< Each is a TParameter of float or double.
};

struct StoredObjects {
  std::vector<std::string> records; ///< The text that each job has recorded. It is empty if the file has none.
  std::vector<StoredHistogram> histograms;
  std::vector<StoredFunction> functions;
  std::vector<std::optional<double>> numbers;
};

/// Reads objects from a ROOT file. Jobs define this with ROOT and the array module with uproot, so that an algorithm
/// needs neither. Throws a ConfigurationError if the file cannot be read.
StoredObjects readStoredObjects(const std::string& path, const WantedObjects& wanted);

} // namespace lundframe
