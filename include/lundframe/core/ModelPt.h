#pragma once

#include "lundframe/core/Jets.h"
#include "lundframe/core/Preprocessing.h"

namespace lundframe {

/// The pt that a model's range and bins refer to. Every training now uses that of the axis, as cuts and densities do.
/// Release 0.1 used that of the constituents which reached the tagger, and its models are read accordingly.
enum class ModelPt {
  axis,
  rescaled,    ///< The range is in the axis's pt, and the bins in that times the small change that rescaling made.
  constituents ///< Cuts or grooming had taken away part of the jet's pt.
};

/// For a model of release 0.1 that was trained with this preprocessing.
ModelPt ptOfOlderModel(const Preprocessing& preprocessing);

/// The pt that decides whether a jet is within a model's range, in GeV.
inline double ptForRange(const Jet& jet, ModelPt kind) {
  return kind == ModelPt::constituents ? jet.pt() : std::sqrt(jet.axis.pt2());
}

} // namespace lundframe
