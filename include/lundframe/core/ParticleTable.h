#pragma once

#include "lundframe/core/Column.h"
#include "lundframe/core/Jets.h"

namespace lundframe {

/// One entry of a collection of particles, as the input stores it. Most columns may be missing.
struct ParticleTable {
  Column pt, eta, phi; ///< Either these three
  Column px, py, pz;   ///< or these,
  Column energy, mass; ///< with one of these, or else `assumed_mass`.
  Column weight;       ///< Scales the four-momentum.
  Column charge, id, is_photon, is_electron, is_muon;
  Column unique_id; ///< What a TRefArray calls each particle.

  double assumed_mass = 0;
  double unit = 1;                   ///< The unit of momenta, in GeV.
  double charge_unit = 1;            ///< The stored charge of a proton.
  Kind neutral_kind = Kind::unknown; ///< What a neutral particle is if no column says.
  Span<const int> photon_ids{nullptr, 0};

  /// The length of the momentum columns.
  int size() const { return pt ? pt.size() : px.size(); }

  /// Whether all columns have that length.
  bool isRectangular() const;

  /// Writes the particles at `rows`, which must exist, as they are. One whose momentum is zero, negative, not finite
  /// or absurdly large gets NaN for its rapidity.
  void read(Span<const int> rows, Particle* particles) const;
};

/// The charge of a lepton, hadron or nucleus, from the digits of its PDG id; 0 for anything else.
int chargeOfPdgId(int id);

} // namespace lundframe
