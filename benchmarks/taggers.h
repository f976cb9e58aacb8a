#pragma once

#include "lundframe/algorithms/LikelihoodTagger.h"
#include "lundframe/algorithms/OnnxTagger.h"

#include <chrono>

/// The best of five passes over the column Lund, in microseconds a jet.
template <class Tagger> double timeTagger(ROOT::RDF::RNode frame, const std::string& model) {
  const Tagger tagger({model});
  const std::vector<lundframe::Declustering> entries = *frame.Take<lundframe::Declustering>("Lund");
  double best = lundframe::unlimited;
  for (int pass = 0; pass < 5; ++pass) {
    int jets = 0;
    const auto start = std::chrono::steady_clock::now();
    for (const lundframe::Declustering& entry : entries) tagger(entry), jets += entry.size();
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    best = std::min(best, time.count() / jets);
  }
  return best;
}

inline double timeLikelihoodTagger(ROOT::RDF::RNode frame, const std::string& model) {
  return timeTagger<lundframe::LikelihoodTagger>(frame, model);
}

inline double timeOnnxTagger(ROOT::RDF::RNode frame, const std::string& model) {
  return timeTagger<lundframe::OnnxTagger>(frame, model);
}
