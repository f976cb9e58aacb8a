#pragma once

#include "lundframe/framework/Step.h"

namespace lundframe {

/// The sums that a step fills, on one thread: the nominal ones, and those of each variation upstream.
class BookedSums {
public:
  /// `step` must be booked on `node`, and have a `fill`.
  BookedSums(const Step& step, RNode node);

  /// The names of the nominal tables.
  const std::vector<std::string>& names() const { return names_; }

  /// After the loop: writes the tables to the file, those of a variation under variations/NAME/.
  void write(const std::string& path);

private:
  std::vector<std::string> names_;
  ROOT::RDF::RResultPtr<Sums> nominal_;
  std::function<std::map<std::string, const Sums*>()> varied_;
};

} // namespace lundframe
