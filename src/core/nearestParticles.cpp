#include "nearestParticles.h"

namespace lundframe {
namespace {

/// The ghosts of neighbouring cells. Their places are random, so float is precise enough.
struct GhostLanes {
  static constexpr int size = 4;
  using Floats = float __attribute__((vector_size(4 * size)));
  using Ints = int __attribute__((vector_size(4 * size)));

  Floats rapidity, phi; ///< The azimuths run from 0 to 2π, as the grid's columns do.
  Floats nearest;       ///< The least Δ² so far.
  Ints owner;

  void offer(float particleRapidity, float particlePhi, int position) {
    const Floats dy = rapidity - particleRapidity, dPhi = phi - particlePhi, squared = dy * dy + dPhi * dPhi;
    const Ints isNearer = squared < nearest;
    owner = isNearer ? Ints{} + position : owner;
    nearest = isNearer ? squared : nearest;
  }
};

double fromZero(double phi) { return phi + 2 * pi * (phi < 0); }

/// Compares each particle with all ghosts in a square around it. Unlike a search, that has no branch to mispredict.
std::vector<int> nearestWithin(Span<const Particle> particles, const GhostField& field, double radius) {
  constexpr int lanes = GhostLanes::size;
  const Grid grid = field.grid;
  GhostLanes unclaimed{};
  unclaimed.nearest += static_cast<float>(radius * radius), unclaimed.owner -= 1;
  Buffer<GhostLanes> ghosts(grid.size() / lanes + 1, unclaimed);
  for (int cell = 0; cell < grid.size(); ++cell) {
    ghosts[cell / lanes].rapidity[cell % lanes] = static_cast<float>(field.ghosts()[cell].rapidity);
    ghosts[cell / lanes].phi[cell % lanes] = static_cast<float>(fromZero(field.ghosts()[cell].phi));
  }

  for (int i = 0; i < particles.size(); ++i) {
    const double rapidity = particles[i].rapidity, phi = fromZero(particles[i].phi);
    const int firstRow = grid.rowOf(rapidity - radius), lastRow = grid.rowOf(rapidity + radius);
    const auto offerAt = [&](double image) {
      const int first = grid.columnOf(std::max(image - radius, 0.0)), last = grid.columnOf(image + radius);
      for (int start = firstRow * grid.columns; start <= lastRow * grid.columns; start += grid.columns)
        for (int block = (start + first) / lanes; block <= (start + last) / lanes; ++block)
          ghosts[block].offer(static_cast<float>(rapidity), static_cast<float>(image), i);
    };
    offerAt(phi);
    if (phi < radius) offerAt(phi + 2 * pi);
    if (phi > 2 * pi - radius) offerAt(phi - 2 * pi);
  }

  std::vector<int> owners(grid.size());
  for (int cell = 0; cell < grid.size(); ++cell) owners[cell] = ghosts[cell / lanes].owner[cell % lanes];
  return owners;
}

} // namespace

std::vector<int> nearestParticles(Span<const Particle> particles, const GhostField& field, double radius) {
  // In a dense event, a circle that holds 20 particles on average is nearly sure to have one, around every ghost.
  const double area = 4 * pi * field.grid.rapidity_max, likely = std::sqrt(20 * area / (pi * (particles.size() + 1)));
  if (likely < radius / 2)
    if (auto owners = nearestWithin(particles, field, likely); std::count(owners.begin(), owners.end(), -1) == 0)
      return owners;
  return nearestWithin(particles, field, radius);
}

} // namespace lundframe
