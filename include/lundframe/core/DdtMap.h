#pragma once

#include <string>
#include <vector>

namespace lundframe {

/// The quantiles of a background's score against the jet's mass and pt, with which a designed decorrelated tagger
/// (arXiv:1603.00027) has the same mistag rate everywhere. docs/decorrelation.md describes the text.
class DdtMap {
public:
  /// Parses a map, and throws a ConfigurationError if the text is not one.
  explicit DdtMap(const std::string& text);

  /// Moves each quantile to its fixed score, and interpolates. With one quantile q, the result is score − q(mass, pt).
  double operator()(double score, double mass, double pt) const;

private:
  std::vector<double> scores_, masses_, pts_;
  std::vector<double> quantiles_; ///< The mass runs fastest, and then the pt.
};

} // namespace lundframe
