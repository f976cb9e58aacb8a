#pragma once

#include "lundframe/core/Grid.h"
#include "lundframe/core/findJets.h"

// Active areas (arXiv:0802.1188): a jet's area is that of the infinitely soft particles, or ghosts, which it takes in.
namespace lundframe {

/// The four-vector area A^μ, the sum over ghosts of their area times p^μ / pt, and the scalar area.
struct Area {
  Momentum vector{};
  double scalar = 0;

  Area operator+(const Area& other) const { return {vector + other.vector, scalar + other.scalar}; }
};

/// A ghost at a random place in each cell of a grid. The ghosts are the same for every event, so areas need no seed.
class GhostField {
public:
  GhostField(double rapidityMax, double ghostArea);

  const Grid grid;

  /// The ghosts by cell. Each has its cell as its `index`.
  const std::vector<Particle>& ghosts() const { return ghosts_; }

  Area areaOf(int cell) const { return {ghosts_[cell] * (grid.cellArea() / ghosts_[cell].pt), grid.cellArea()}; }

private:
  std::vector<Particle> ghosts_;
};

/// The ghosts in each of an event's jets.
struct JetGhosts {
  std::shared_ptr<const GhostField> field;
  std::vector<std::vector<int>> cells; ///< For each `Jet::index`, the cells of that jet's ghosts.
  /// For each `Jet::index`, pt(axis) / pt(constituents) as it would be without any calibration or variation.
  std::vector<double> axis_ratios;
  int unmatched = 0; ///< The number of jets that the clustering with ghosts did not find again.

  Area areaOf(const Jet& jet) const;

  /// The factor that calibrations and variations have put on the jet's axis, which a subtraction has to keep.
  double axisFactorOf(const Jet& jet) const;
};

/// Clusters the event with the ghosts, and returns `jets` with the ghosts that end up with each one's hardest particle.
/// The two inputs must number their particles alike. If the event could not be read, the jets are rejected.
Jets withAreas(const Jets& jets, const Jets& event, JetDefinition definition, std::shared_ptr<const GhostField> field);

/// Gives each ghost of `jets`, if they have any, to the one of its `subjets` that has the particle nearest to it.
void shareGhosts(const Jets& jets, Jets& subjets);

/// Returns the jets' ghosts, or throws a ConfigurationError if they have none.
const JetGhosts& ghostsOf(const Jets& jets);

} // namespace lundframe
