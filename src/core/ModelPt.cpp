#include "lundframe/core/ModelPt.h"

namespace lundframe {

ModelPt ptOfOlderModel(const Preprocessing& preprocessing) {
  // Of the algorithms of release 0.1, these are the ones that conserve a jet's pt.
  for (const Stage& stage : preprocessing.stages)
    if (stage.algorithm != "Spra" && stage.algorithm != "LundDeclusterer" && stage.algorithm != "TaggedWalk")
      return ModelPt::constituents;
  return ModelPt::rescaled;
}

} // namespace lundframe
