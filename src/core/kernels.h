#pragma once

#include "lundframe/core/Declustering.h"

/// The loops that are compiled once for each vector width.
namespace lundframe::kernels {

inline constexpr int widestVector = 8;
inline constexpr int batchSize = 128;

/// Stored momenta: (pt, η, φ) or (px, py, pz), and then the mass or the energy.
struct MomentumBatch {
  alignas(64) double components[4][batchSize + widestVector];
  alignas(64) double weight[batchSize + widestVector];
  double unit;
  int size;
  bool cartesian, has_energy;
};

struct Kernels {
  /// Sets the kinematics of `batch.size` particles.
  void (*convert)(const MomentumBatch& batch, Particle* particles);

  /// Appends the mergers of the first `particles` subjets, and returns the number of subjets.
  int (*merge)(Subjet* subjets, int particles, JetAlgorithm algorithm, double distanceMax);

  void (*setPsi)(Span<const Subjet> tree, Span<Emission> emissions);
};

/// The widest kernels that this processor runs and that the environment's LUNDFRAME_VECTOR_BITS allows.
const Kernels& selected();

} // namespace lundframe::kernels
