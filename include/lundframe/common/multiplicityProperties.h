#pragma once

#include "lundframe/common/valueOutputs.h"
#include "lundframe/core/analyticScores.h"

namespace lundframe {

/// Declares the properties and the branch that HadronMultiplicityTagger and ChargeMultiplicityTagger share.
template <class Schema> void describeHadronMultiplicity(Schema& s) {
  using Model = HadronMultiplicityModel;
  s.property("quark_mean", &Model::quark_mean, between(1, maxConstituents),
             "The mean number of constituents of quark jets; by default, for particle flow above 500 GeV.");
  s.property("gluon_mean", &Model::gluon_mean, between(1, maxConstituents),
             "The mean number of constituents of gluon jets.");
  s.property("k", &Model::k, between(1, 1000), "The shape of both distributions: k = mean^2 / variance.");
  s.output("score", floats(0), "ln(p_quark / p_gluon); -999 for an empty jet.");
}

} // namespace lundframe
