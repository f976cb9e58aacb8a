#pragma once

#include "lundframe/core/Column.h"
#include "lundframe/core/Jets.h"

namespace lundframe {

/// One event's collection of particles, as the input stores it. Most columns may be missing.
struct ParticleTable {
  Column pt, eta, phi; ///< A table has either these three columns or the next three.
  Column px, py, pz;
  Column p, q_over_p;  ///< Either of these may take the place of `pt`.
  Column theta;        ///< This may take the place of `eta`.
  Column energy, mass; ///< A table with neither of these uses `assumed_mass`.
  Column weight;       ///< This scales the four-momentum.
  Column charge, id, is_photon, is_electron, is_muon;
  Column status, is_pileup;
  Column unique_id; ///< The id by which a TRefArray refers to each particle.

  double assumed_mass = 0;
  double unit = 1;                   ///< The unit of momenta, in GeV.
  double charge_unit = 1;            ///< The stored charge of a proton.
  int assumed_charge = 0;            ///< The charge of a particle, if no column gives it.
  Kind neutral_kind = Kind::unknown; ///< The kind of a neutral particle, if no column gives it.
  Span<const int> photon_ids{nullptr, 0};

  /// The length of the momentum columns.
  int size() const { return firstComponent().size(); }

  /// Whether all columns have that length.
  bool isRectangular() const;

  /// The three columns that give the momentum, in the order (pt, η, φ) or (px, py, pz).
  const Column& firstComponent() const { return pt ? pt : px ? px : p ? p : q_over_p; }
  const Column& secondComponent() const { return eta ? eta : py ? py : theta; }
  const Column& thirdComponent() const { return phi ? phi : pz; }

  /// Whether a row only fills up an array of fixed length. The table must be rectangular.
  bool isPadding(int row) const;

  /// Appends a flag for each particle, which is set unless `status` or `is_pileup` removes it.
  void appendSelection(std::vector<char>& selected) const;

  /// Writes the particles at `rows`, which must exist. A particle whose momentum is zero, negative, not finite or too
  /// large for a float gets NaN for its rapidity.
  void read(Span<const int> rows, Particle* particles) const;
};

/// The number of particles in all tables.
int totalSize(Span<const ParticleTable> tables);

/// Appends the particles at `rows`, which count through one table after another. Returns false if one does not exist.
bool appendParticles(Span<const ParticleTable> tables, Span<const int> rows, Buffer<Particle>& particles);

/// The charge of a lepton, hadron or nucleus, from the digits of its PDG id; 0 for anything else.
int chargeOfPdgId(int id);

} // namespace lundframe
