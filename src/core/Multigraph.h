#pragma once

#include <string>
#include <utility>
#include <vector>

namespace lundframe {

/// A graph without loops, in which two vertices may share several edges.
struct Multigraph {
  int vertices = 1;
  std::vector<std::pair<int, int>> edges{}; ///< Each has its lower vertex first, and they are sorted.

  int degree() const { return static_cast<int>(edges.size()); }

  /// The edges, with letters for the vertices, as in ab_ac_bc for a triangle. A lone vertex is a.
  std::string name() const;

  /// The disjoint union of the two graphs.
  Multigraph beside(const Multigraph& other) const;
};

/// One of each connected multigraph with up to `degree` edges, in the order of their numbers of edges and vertices.
std::vector<Multigraph> connectedMultigraphs(int degree);

} // namespace lundframe
