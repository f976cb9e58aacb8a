#pragma once

#include "lundframe/core/Buffer.h"
#include "lundframe/core/Momentum.h"
#include "lundframe/core/Span.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace lundframe {

/// The most constituents that a jet may have. Central heavy-ion jets have a few thousand.
inline constexpr int maxConstituents = 50000;

enum class Kind : std::int8_t { unknown, charged_hadron, electron, muon, photon, neutral_hadron, neutrino };

struct Particle : Kinematics {
  int index; ///< The position in the input's arrays. It is negative for a particle of an embedded background.
  std::int8_t charge;
  Kind kind;

  /// Its value in a column of the input, unless it was embedded. Throws std::length_error if the column is too short.
  std::optional<int> valueIn(Span<const int> column, const char* contents) const;
};

/// Why a jet has no constituents, if it has none. Outputs store these numbers.
enum class JetStatus {
  good,
  empty,
  not_finite,
  broken_link,
  suspect_links, ///< Another link of the same event leads nowhere.
  wrong_pt,
  wrong_axis,
  too_wide,
  above_pt_limit,
  below_pt_floor
};

/// How a subjet divides into a harder prong a and a softer one b (arXiv:1807.04758, Eq. 1).
struct Splitting {
  double delta; ///< The distance of a and b in rapidity and azimuth.
  double kt;    ///< pt(b) Δ
  double z;     ///< pt(b) / (pt(a) + pt(b))

  static constexpr Splitting none() { return {-1, -1, -1}; }

  /// The same as z, unless a tagged particle has made a of the prong with less pt.
  double balance() const { return std::min(z, 1 - z); }
};

struct Jet {
  Momentum momentum; ///< The sum of the constituents.
  Momentum axis;     ///< The jet as it was read or found, with any calibration. Changes to constituents leave it alone.
  int first;         ///< The position of its first constituent in `Jets::particles`.
  int size;
  int index; ///< The position among the input's jets.
  JetStatus status;
  double closure; ///< pt(constituents as read) / the stored raw pt. It is 0 where the input has none.
  Splitting groomed_at = Splitting::none(); ///< The splitting that a groomer chose.
  double rescaling = 1;                     ///< The factor by which rescaling has changed the pt of `momentum`.
  double reach = -1;                        ///< An algorithm that removes constituents first stores `reachOf` here.
  int parent = -1;                          ///< For a subjet, the row of the jet that it came from.

  double pt() const { return std::sqrt(momentum.pt2()); }

  /// The pt that cuts, bins and models use. It is 0 for a jet that has no axis, and so no direction: one that was
  /// rejected, or of which a subtraction or a calibration has left nothing.
  double axisPt() const { return std::sqrt(axis.pt2()); }
};

/// What a reader counts in one event, beside the statuses of its jets.
struct ReadingCounts {
  int dropped_particles = 0;             ///< These had no pt, weight or energy.
  int stray_links = 0;                   ///< These belong to no stored jet or particle.
  int wholly_not_finite = 0;             ///< These jets have no finite particle at all.
  int closure_low = 0, closure_high = 0; ///< These jets are beyond the closure's tolerance.
  int miscalibrated = 0;                 ///< These jets' calibrated pt is too far from the file's own pt.
  bool has_bad_link = false;
  bool has_only_jet_particles = false; ///< The event should be whole, but has no particle outside the stored jets.
};

/// Whether a collection of particles is a whole event, only its jets, or only a narrow range of rapidity.
enum class Coverage { whole, only_jets, narrow };

/// What the treatment of backgrounds attaches to jets. An algorithm passes it on only if it leaves their areas alone.
struct BackgroundNotes {
  std::shared_ptr<const struct JetGhosts> ghosts; ///< It is null unless the jets have areas.
  Coverage coverage = Coverage::whole;
  double pt_cut = 0; ///< The cut that SoftKiller made, in GeV.
};

/// All jets of one event. Every particle has a finite momentum with positive pt and energy.
struct Jets {
  Buffer<Jet> jets;
  Buffer<Particle> particles;
  ReadingCounts counts;
  BackgroundNotes background;

  auto begin() const { return jets.begin(); }
  auto end() const { return jets.end(); }
  int size() const { return static_cast<int>(jets.size()); }

  Span<const Particle> constituents(const Jet& jet) const { return {particles.data() + jet.first, jet.size}; }

  /// Each jet's position among the input's jets. The framework knows a collection of jets by this member.
  std::vector<int> inputIndices() const;

  /// Makes a jet of the particles that were appended since the last jet. Its axis, index and status are `origin`'s.
  void closeJet(const Jet& origin);

  /// The same for a jet that has no origin, and whose axis is their sum.
  void closeNewJet(JetStatus status = JetStatus::good);

  /// Removes the constituents, the momentum and the axis of one of the jets, which keeps its row and its closure.
  void reject(Jet& jet, JetStatus status);

  /// Rejects every good jet for a fault of the event that they depend on, unless `fault` is itself `good`.
  void rejectAll(JetStatus fault);

  /// The status of the first jet that was rejected, or `good` if none was.
  JetStatus firstFault() const;
};

} // namespace lundframe
