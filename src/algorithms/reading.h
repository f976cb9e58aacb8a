#pragma once

// These are the stages of JetReader: it links particles to jets, checks each jet, and judges a file by its counts.

#include "lundframe/common/ReaderConfig.h"
#include "lundframe/core/Links.h"
#include "lundframe/framework/describe/Description.h"
#include "lundframe/framework/describe/InputColumn.h"

namespace lundframe {

/// One event's columns, other than those of the particles. A pointer is null where the reader has no such column.
struct JetColumns {
  const InputColumn *jet_index{}, *counts{}, *begin{}, *end{}, *particle_index{}, *references{};
  const InputColumn* particle_collection{};
  const InputColumn *closure_pt{}, *pt{}, *px{}, *py{}, *pz{}, *raw_factor{}, *eta{}, *phi{};
  std::vector<const InputColumn*> in_jets_indices, in_jets_counts, subjet_references, subjet_unique_id;
  const InputColumn* first_of_particles{};
  bool same_nesting = true; ///< Whether all of the particles' columns have the same inner lengths.

  /// The number of stored jets. It is negative if no column gives it.
  int jetCount() const {
    const InputColumn* const column = closure_pt ? closure_pt : pt ? pt : px;
    return column ? column->values.size() : -1;
  }
};

/// Whether the columns are flat and have no link, and so hold one jet or a whole event.
bool isUndivided(const ReaderConfig& config, const JetColumns& stored);

/// Finds each jet's particles, by whichever link the properties name.
Links linkParticles(const ReaderConfig& config, Span<const ParticleTable> tables, const JetColumns& stored);

/// Whether an event that should be whole has no particle outside its stored jets.
bool hasOnlyJetParticles(int particles, const JetColumns& stored);

/// Gives each jet its closure and its axis, and rejects those that fail a check. `unit` is the file's, in GeV.
void checkJets(Jets& jets, const ReaderConfig& config, JetLimits limits, const JetColumns& stored, double unit);

/// This is JetReader::reviewFile.
void reviewReading(const ReaderConfig& config, const Counts& counts);

} // namespace lundframe
