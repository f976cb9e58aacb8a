#pragma once

#include "lundframe/framework/book/Step.h"

namespace lundframe {

/// The sums that a step fills, on one thread: the nominal ones, and those of each variation upstream.
class BookedSums {
public:
  /// `step` must be booked on `node`, and have a `fill`.
  BookedSums(const Step& step, RNode node);

  /// The names of the nominal tables.
  const std::vector<std::string>& names() const { return names_; }

  /// The names of the variations that reach the tables.
  const std::vector<std::string>& variations() const { return variations_; }

  /// After the loop: writes the tables to the file, those of a variation under variations/NAME/.
  void write(const std::string& path);

private:
  std::vector<std::string> names_, variations_;
  ROOT::RDF::RResultPtr<Sums> nominal_;
  std::function<std::map<std::string, const Sums*>()> varied_;
};

} // namespace lundframe
