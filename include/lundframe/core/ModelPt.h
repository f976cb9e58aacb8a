#pragma once

#include "lundframe/core/Jets.h"
#include "lundframe/core/Preprocessing.h"

namespace lundframe {

/// The pt that a model's range and bins refer to. A training uses the pt of the axis, as cuts and densities do.
/// The models of release 0.1 use the pt of the constituents that reach the tagger.
enum class ModelPt {
  axis,
  rescaled,    ///< The range is in the axis's pt, and the bins in that times the small change that rescaling made.
  constituents ///< Cuts or grooming had taken away part of the jet's pt.
};

/// The pt of a model of release 0.1 that was trained with this preprocessing.
ModelPt ptOfOlderModel(const Preprocessing& preprocessing);

/// The pt that decides whether a jet is within a model's range, in GeV.
inline double ptForRange(const Jet& jet, ModelPt kind) {
  return kind == ModelPt::constituents ? jet.pt() : jet.axisPt();
}

} // namespace lundframe
