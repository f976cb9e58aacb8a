#pragma once

#include "lundframe/core/Momentum.h"
#include "lundframe/core/Preprocessing.h"

#include <optional>

namespace lundframe {

enum class JetAlgorithm;

/// How much the input says about what each particle is.
enum class Identification { none, charges, kinds };

/// What is known of an algorithm's result before any event is read: where its jets came from, and how they changed.
struct Lineage {
  Preprocessing preprocessing;
  Identification identification = Identification::kinds;
  bool is_weighted = false;                ///< Whether the particles were read with weights, such as PUPPI's.
  bool has_secondary_planes = true;        ///< This is false if the last declusterer is known not to list them.
  double radius = 0;                       ///< The radius with which the jets were found, or 0 if nothing states it.
  std::optional<JetAlgorithm> algorithm{}; ///< The algorithm that found them, if a JetFinder did.
  Geometry kinematics = Geometry::pp;      ///< How the last declusterer measured the splittings.
  bool is_calibrated = false;              ///< Whether the jets' axes have a jet energy correction.
  bool has_angular_tree = true; ///< This is false if the last declusterer is known not to use Cambridge/Aachen.

  /// An algorithm's `connect` gets the lineage of its first input, and finds those of its other inputs here. An input
  /// that is not an algorithm has none.
  std::vector<Lineage> other_inputs{};

  /// Says that the result has new jets, whose axes are the plain sums of their constituents.
  void setNewJets(double newRadius, std::optional<JetAlgorithm> newAlgorithm = std::nullopt) {
    radius = newRadius, algorithm = newAlgorithm, is_calibrated = false;
  }

  std::string text() const { return preprocessing.text(); }

  /// Throws a ConfigurationError unless the particles are identified this well. `remedy` is for charges alone.
  void require(Identification needed, const char* subject, const char* remedy = "") const;

  /// Throws a ConfigurationError if the jets were declustered in e+e- variables.
  void requireProtonKinematics(const char* subject) const;
};

} // namespace lundframe
