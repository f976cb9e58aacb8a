#pragma once

#include "lundframe/common/jetOutputs.h"
#include "lundframe/core/keptParticles.h"

namespace lundframe {

/// Removes the charged particles that the input marks as coming from a pile-up vertex, which is also called
/// charged-hadron subtraction. Every jet keeps its row and its axis.
class PileupTrackRemover {
public:
  struct Config {
    std::vector<int> pileup_marks{1};
  };
  using Result = Jets;

  template <class Schema> static void describe(Schema& s) {
    s.input("jets", "Jets or a whole event.");
    s.input("marks",
            "A whole number or a flag for each of the input's particles, or at least up to the last charged one.");
    s.property("pileup_marks", &Config::pileup_marks, "The marks that mean a pile-up vertex; a flag that is set is 1.");
    s.keepsJetsOf("jets");
    s.leavesTaggersAlone();
    describeJetOutputs(s);
  }

  explicit PileupTrackRemover(const Config& config) : config_(validated<PileupTrackRemover>(config)) {
    if (config.pileup_marks.empty()) throw ConfigurationError("pileup_marks is empty, but must hold a mark or more");
  }

  void connect(const Lineage& lineage) const { lineage.require(Identification::charges, "it"); }

  Result operator()(const Jets& jets, const Array<int>& marks) const {
    const std::vector<int>& pileup = config_.pileup_marks;
    return keptParticles(jets, [&](const Particle& particle) {
      if (particle.charge == 0) return true;
      const auto mark = particle.valueIn(marks, "marks");
      return !mark || std::find(pileup.begin(), pileup.end(), *mark) == pileup.end();
    });
  }

private:
  Config config_;
};

} // namespace lundframe
