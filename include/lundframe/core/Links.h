#pragma once

#include "lundframe/core/ParticleTable.h"

namespace lundframe {

/// One event's collection of subjets, to which a jet's references may lead in place of particles.
struct Subjets {
  Column unique_id;
  const std::vector<int>* counts; ///< The number of references of each subjet.
  Column references;              ///< These lie one jet after another.
};

/// Says which particles belong to which jet. Rows count through the particle tables, one table after another.
///
/// There is one function for each way in which files store links. A link that leads nowhere is kept as it is, or as −1,
/// and `collectJets` marks its jet.
struct Links {
  Buffer<int> ends; ///< The position in `rows` at which each jet ends.
  Buffer<int> rows;
  int stray = 0; ///< The number of links that belong to no stored jet or particle.

  /// The jets follow one another in the particle tables, with `counts` particles each.
  static Links fromCounts(const std::vector<int>& counts, int particles);

  /// Each jet is the rows from its `begin` to before its `end`.
  static Links fromRanges(const std::vector<int>& begin, const std::vector<int>& end, int particles);

  /// Each jet has an array of its own, of which only the first `used` rows count.
  static Links fromPartlyUsedArrays(const std::vector<int>& lengths, const std::vector<int>& used, int particles);

  /// Each row names its jet; a negative number means none. With `jets` negative, the rows say how many there are.
  static Links fromJetIndices(const std::vector<int>& jetOfRow, int jets);

  /// Each jet has an equal share of the rows.
  static Links fromEqualShares(int jets, int particles);

  /// Each jet is the particles within `radius` of its axis, in pseudorapidity and azimuth.
  static Links fromCones(const Column& eta, const Column& phi, double radius, Span<const ParticleTable> tables);

  /// Treats the rows as positions in a list of the particles' indices.
  void followIndices(const std::vector<int>& indices);

  /// Treats the rows as TRefArray ids, and replaces that of a subjet by the ids of its own constituents.
  void followSubjets(Span<const Subjets> collections);

  /// Treats the rows as TRefArray ids. Where tables share an id, the earlier table has it.
  void followUniqueIds(Span<const ParticleTable> tables);

  /// Removes the padding at the end of each jet, and then the jets past the first `jets` that are nothing else.
  void dropPadding(const ParticleTable& table, int jets);

  /// Removes the particles that a table's status or pile-up flag excludes.
  void dropUnselected(Span<const ParticleTable> tables);
};

/// Turns positions within collections into rows. `owners` has the id of each position's collection, and `ids` that of
/// each table. A position in any other collection leads nowhere.
std::vector<int> rowsInCollections(std::vector<int> positions, const Column& owners, const std::vector<double>& ids,
                                   Span<const ParticleTable> tables);

/// Builds the jets. Particles with no pt or energy are dropped; a jet with a broken link or a momentum that is not
/// finite keeps its place, with a status and no constituents.
Jets collectJets(Span<const ParticleTable> tables, const Links& links);

} // namespace lundframe
