#pragma once

#include "lundframe/common/BackgroundFile.h"
#include "lundframe/common/jetOutputs.h"

namespace lundframe {

/// Lays pile-up or heavy-ion events from another file over each event. The input stays as it is, and so is the truth.
/// The signal's particles keep their indices, and those of the background have negative ones.
class Embedding {
public:
  struct Config : BackgroundFile, EmbeddingRules {};
  using Result = Jets;

  template <class Schema> static void describe(Schema& s) {
    s.input("particles", "The signal: usually a whole event. The constituents of several jets are pooled.");
    s.input("seed", "A number that identifies the event; in a job, the column Input_seed.");
    BackgroundFile::describe(s);
    s.property("events", &Config::events, between(0, 10000), "The number of background events to add.");
    s.property("poisson", &Config::poisson,
               "Whether that number is the mean of a Poisson distribution, as for pile-up.");
    s.property("rotate", &Config::rotate, "Whether each background event is turned by a random angle about the beam.");
    s.property("tracker_eta_max", &Config::tracker_eta_max, atLeast(0),
               "Leave out charged background particles with |η| below this, as a perfect vertexing would.");
    s.findsJets();
    s.leavesTaggersAlone();
    s.drawsRandomNumbers(true);
    describeJetOutputs(s);
  }

  explicit Embedding(const Config& config) : config_(validated<Embedding>(config)) {
    if (!config.poisson && config.events != std::floor(config.events))
      throw ConfigurationError("events is " + toText(config.events) + ", but must be whole unless poisson is set");
    if (config.tracker_eta_max > 0 && config.identification() == Identification::none)
      throw ConfigurationError("tracker_eta_max needs the background's charges: set charge or pdg_id");
    background_ = config.read();
  }

  void connect(Lineage& lineage) const {
    lineage.setNewJets(0);
    lineage.is_weighted = false; // the background has no weights, whatever the signal has
    lineage.identification = std::min(lineage.identification, config_.identification());
  }

  Result operator()(const Jets& signal, double seed) const { return embed(signal, background_, config_, seed); }

private:
  Config config_;
  BackgroundEvents background_;
};

} // namespace lundframe
