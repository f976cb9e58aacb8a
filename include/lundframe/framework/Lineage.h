#pragma once

#include <string>
#include <vector>

namespace lundframe {

/// How much the input says about what each particle is.
enum class Identification { none, charges, kinds };

/// What is known of a column before any entry is read.
struct Lineage {
  /// The algorithms that shaped it, with their properties that differ from the defaults.
  std::vector<std::string> history;
  Identification identification = Identification::kinds;
  bool has_secondary_planes = true; ///< False if any input is known to lack them.

  /// As in `Spra(variant=spra2) > LundDeclusterer()`.
  std::string text() const;

  /// Throws a ConfigurationError unless the particles are known this well. `remedy` is for inputs with charges alone.
  void require(Identification needed, const char* subject, const char* remedy = "") const;
};

} // namespace lundframe
