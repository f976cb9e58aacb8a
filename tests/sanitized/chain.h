#pragma once

#include "lundframe/algorithms/Angularities.h"
#include "lundframe/algorithms/Charge.h"
#include "lundframe/algorithms/ChargeMultiplicityTagger.h"
#include "lundframe/algorithms/ColourFlowTagger.h"
#include "lundframe/algorithms/ConeConstituents.h"
#include "lundframe/algorithms/Constituents.h"
#include "lundframe/algorithms/Ecf.h"
#include "lundframe/algorithms/HadronMultiplicityTagger.h"
#include "lundframe/algorithms/HardestSplitting.h"
#include "lundframe/algorithms/IteratedSoftDrop.h"
#include "lundframe/algorithms/JetReader.h"
#include "lundframe/algorithms/JetSelection.h"
#include "lundframe/algorithms/LikelihoodTagger.h"
#include "lundframe/algorithms/LundDeclusterer.h"
#include "lundframe/algorithms/LundMultiplicity.h"
#include "lundframe/algorithms/LundMultiplicityTagger.h"
#include "lundframe/algorithms/NSubjettiness.h"
#include "lundframe/algorithms/ParticleSelection.h"
#include "lundframe/algorithms/ScoreFilter.h"
#include "lundframe/algorithms/SoftDrop.h"
#include "lundframe/algorithms/Spra.h"
#include "lundframe/algorithms/TaggedWalk.h"
#include "lundframe/algorithms/TaggerFeatures.h"
#include "lundframe/algorithms/UpDownTagger.h"

#include <deque>
#include <sstream>

namespace lundframe {

/// Steps that are configured as Python configures them.
struct Chain {
  /// `settings` is as in "kt_min=1,5 prongs=true".
  template <class Algorithm>
  const Step& add(const char* name, const std::vector<Input>& inputs, const std::string& settings = "") {
    return add(algorithmType<Algorithm>(), name, inputs, settings);
  }

  const Step& add(const AlgorithmType& type, const char* name, const std::vector<Input>& inputs,
                  const std::string& settings) {
    Description description(type);
    std::istringstream text(settings);
    for (std::string setting, property; text >> setting;) {
      std::istringstream parts(setting);
      std::getline(parts, property, '=');
      std::vector<std::string> words;
      for (std::string word; std::getline(parts, word, ',');) words.push_back(word);
      description.set(property, words);
    }
    return steps.emplace_back(name, description, inputs);
  }

  /// Every algorithm that fills no sums and needs no further library. It reads the column `tags`.
  void addAnalysis(const Step& jets) {
    const Step& chosen = add<JetSelection>("Chosen", {jets}, "pt_min=50");
    const Step& rescaled = add<Spra>("Spra", {chosen});
    const Step& lund = add<LundDeclusterer>("Lund", {rescaled}, "planes=all prongs=true");
    add<Constituents>("Tracks", {add<ParticleSelection>("Charged", {chosen}, "charged_only=true")});
    add<ConeConstituents>("Cones", {jets, chosen});
    add<TaggedWalk>("Walk", {lund, "tags"});
    add<Ecf>("Ecf", {add<SoftDrop>("SoftDrop", {lund})});
    add<IteratedSoftDrop>("Iterated", {lund});
    add<LundMultiplicity>("Multiplicity", {lund});
    add<HardestSplitting>("Hardest", {lund});
    add<Angularities>("Angularities", {jets});
    add<NSubjettiness>("Tau", {jets});
    add<Charge>("Charge", {jets});
    add<LundMultiplicityTagger>("ByEmissions", {lund});
    add<HadronMultiplicityTagger>("ByHadrons", {jets});
    add<ChargeMultiplicityTagger>("ByCharge", {jets});
    add<UpDownTagger>("UpDown", {jets});
    add<ColourFlowTagger>("Colour", {lund});
    add<TaggerFeatures>("Features", {lund}, "features=tree");
    add<ScoreFilter>("Scored",
                     {add<LikelihoodTagger>("WTag", {lund}, "terms=true contributions=true extrapolate=true")},
                     "score_min=-100");
  }

  std::deque<Step> steps;
};

} // namespace lundframe
