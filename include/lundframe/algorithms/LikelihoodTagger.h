#pragma once

#include "lundframe/algorithms/jetOutputs.h"
#include "lundframe/algorithms/likelihoodFile.h"

namespace lundframe {

/// Scores each jet by the log-likelihood ratio of its primary Lund plane (arXiv:1807.04758, Eq. 16).
class LikelihoodTagger {
public:
  struct Config {
    std::string model = "w";
    bool terms = false;
    bool allow_other_chain = false;
  };

  struct Result {
    std::vector<LikelihoodModel::Terms> jets;
  };

  template <class Schema> static void describe(Schema& s) {
    s.input("lund", "The declustered jets.");
    s.property("model", &Config::model, "The shipped model \"w\", or the path of a trained one.");
    s.property("terms", &Config::terms, "Whether to write the three terms of the score.");
    s.property("allow_other_chain", &Config::allow_other_chain,
               "Whether to use the model behind other rescaling or cuts than it was trained behind.");

    s.output("score", &each<float, &Terms::total>, "Larger is more like signal; -999 where status is 2 or 3.");
    s.output("status", &each<int, &Terms::status>,
             "0: scored. 1: scored as a jet with no leading emission. 2: outside the model's pt range. 3: empty.");
    const auto term = [&](const char* name, auto getter, const char* doc) {
      s.output(name, getter, doc).onlyWith("terms", s.config().terms);
    };
    term("leading", &each<float, &Terms::leading>,
         "The leading emission's term, Eq. 13; the score where status is not 0.");
    term("others", &each<float, &Terms::others>, "The sum of the other emissions' terms, Eq. 14.");
    term("normalization", &each<float, &Terms::normalization>, "The term for the expected emissions, Eq. 17.");

    s.counter("no_leading_emission", &count<Status::no_leading_emission>, "jets with no leading emission");
    s.counter("outside_range", &count<Status::outside_range>, "jets outside the model's pt range, not scored");
  }

  explicit LikelihoodTagger(const Config& config) : config_(config), stored_(likelihoodFile::read(config.model)) {}

  void connect(const Lineage& lineage) const {
    if (config_.allow_other_chain || lineage.text() == stored_.chain) return;
    throw ConfigurationError("the model \"" + config_.model + "\" was trained behind " + stored_.chain +
                             ", but here follows " + lineage.text() +
                             "; train one for this chain, or set allow_other_chain");
  }

  Result operator()(const Declustering& jets) const {
    Result result;
    result.jets.reserve(jets.size());
    for (const DeclusteredJet& jet : jets) result.jets.push_back(stored_.model(jet, jets.primaryPlane(jet)));
    return result;
  }

private:
  using Terms = LikelihoodModel::Terms;
  using Status = LikelihoodModel::Status;

  template <class T, auto field> static ROOT::RVec<T> each(const Result& result) {
    return tabulate<T>(result.jets, std::mem_fn(field));
  }

  template <Status status> static int count(const Result& result) {
    int jets = 0;
    for (const Terms& terms : result.jets) jets += terms.status == status;
    return jets;
  }

  Config config_;
  likelihoodFile::Stored stored_;
};

LUNDFRAME_PRECOMPILED(CallNode<LikelihoodTagger::Result, Declustering>);
LUNDFRAME_PRECOMPILED(OutputNode<LikelihoodTagger::Result, ROOT::RVecF>);
LUNDFRAME_PRECOMPILED(OutputNode<LikelihoodTagger::Result, ROOT::RVecI>);
LUNDFRAME_PRECOMPILED(CountNode<LikelihoodTagger::Result>);

} // namespace lundframe
