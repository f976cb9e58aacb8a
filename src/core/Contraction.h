#pragma once

#include "Cloud.h"
#include "Multigraph.h"

#include <map>

namespace lundframe {

/// The steps that sum many graphs over a jet's particles, with z at each vertex and θ on each edge.
///
/// The vertices are summed over one at a time. One with a single neighbour takes a product of a vector and a matrix,
/// and one with two takes a product of matrices. With up to 7 edges, only a tetrahedron can be left. A step that
/// several graphs have in common is made once.
class Contraction {
public:
  /// Plans the steps. Each graph must be connected.
  explicit Contraction(const std::vector<Multigraph>& graphs);

  /// The sum of each graph, with z^κ and θ = Δ^β.
  Buffer<double> operator()(const Cloud& cloud, double kappa, double beta) const;

private:
  enum class Operation {
    shares,      ///< The vector z.
    distances,   ///< The matrix θ.
    entrywise,   ///< Two vectors or two matrices, multiplied entry by entry.
    transpose,   ///< The transpose of a matrix.
    leaf,        ///< Σ_j w_j A_jk, from w and A.
    chain,       ///< Σ_j A_ij w_j B_jk, from A, w and B.
    total,       ///< Σ_j w_j.
    tetrahedron, ///< The sum for the vectors of the vertices a to d, and the matrices ab, ac, ad, bc, bd and dc.
  };

  struct Step {
    Operation operation;
    std::vector<int> operands; ///< Earlier steps.
    int degree;                ///< The number of edges that it takes in.
    bool is_symmetric;
    bool is_needed = false;
    int last_use = -1; ///< The step after which its values can go.
  };

  class Graph;

  int step(Operation operation, const std::vector<int>& operands, bool isSymmetric = false);
  int entrywise(int a, int b);
  int transposed(int matrix);
  int chain(int left, int weights, int right);
  void require(int needed);

  std::vector<Step> steps_;
  std::map<std::pair<Operation, std::vector<int>>, int> known_;
  std::vector<int> results_;
};

} // namespace lundframe
