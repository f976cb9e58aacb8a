#pragma once

#include "lundframe/core/Grid.h"
#include "lundframe/core/Jets.h"

namespace lundframe {

/// Pairs particles with ghosts, as constituent subtraction does. Each cell of a grid has at most one ghost.
///
/// It gives the result of sorting all pairs, but never lists them. Each particle waits in a queue with its nearest
/// ghost that has anything left. Ghosts only run out, so a particle's key only rises, and is renewed when its turn
/// comes.
class GhostExchange {
public:
  struct Place {
    double rapidity, phi;
  };

  /// `places` has the ghosts by cell. If they are `centred` in their cells, fewer cells need to be searched.
  GhostExchange(const Grid& grid, const std::vector<Place>& places, bool centred, double distanceMax);

  /// Takes the pairs by rising `weights` × Δ², and lowers both members' amounts by the smaller. Ghosts go by cell.
  void run(const Buffer<Particle>& particles, const std::vector<double>& weights, std::vector<double>& ofParticles,
           std::vector<double>& ofGhosts) const;

private:
  /// One particle's search for its nearest ghost. The cells of the steps before `first` have no ghost left.
  struct Search {
    Place place;
    int row, column, first, ghost;
  };

  /// Sets the search's ghost and returns its Δ², or returns infinity if none is left within reach.
  double findNearest(Search& search, const double* ofGhosts) const;

  const Grid& grid_;
  const std::vector<Place>& places_;
  double squaredMax_;
  std::vector<Grid::Step> steps_;
};

} // namespace lundframe
