#include "Contraction.h"

#include "kernels.h"

#include <numeric>
#include <tuple>

namespace lundframe {
namespace {

/// The arithmetic on one jet's vectors and matrices. Rows are padded like the cloud, and vectors with zeros.
class JetAlgebra {
public:
  using Values = Buffer<double>;

  explicit JetAlgebra(const Cloud& cloud) : cloud_(cloud), size_(cloud.size()), stride_(cloud.paddedSize()) {}

  Values distances(double beta) const {
    Values matrix(size_ * stride_);
    kernels_.setDistances(cloud_, beta, matrix.data());
    return matrix;
  }

  static Values entrywise(const Values& a, const Values& b) {
    Values product(a.size());
    std::transform(a.begin(), a.end(), b.begin(), product.begin(), std::multiplies<>());
    return product;
  }

  Values transposed(const Values& matrix) const {
    Values turned(matrix.size(), 0.0);
    for (int i = 0; i < size_; ++i)
      for (int j = 0; j < size_; ++j) turned[i * stride_ + j] = matrix[j * stride_ + i];
    return turned;
  }

  /// `left` is a vector or a matrix.
  Values product(const Values& left, const Values& right) const {
    Values result(left.size());
    kernels_.multiply(left.data(), static_cast<int>(left.size()) / stride_, right.data(), cloud_, result.data());
    return result;
  }

  /// A_ij w_j.
  Values weighted(const Values& matrix, const Values& weights) const {
    Values result(matrix.size());
    for (int first = 0; first < size_ * stride_; first += stride_)
      std::transform(weights.begin(), weights.end(), &matrix[first], &result[first], std::multiplies<>());
    return result;
  }

  /// `of` gives the operands, in the order of Operation::tetrahedron.
  template <class Operands> double tetrahedron(Operands of) const {
    const Values &a = of(0), ab = weighted(of(4), of(1)), ac = weighted(of(5), of(2)), ad = weighted(of(6), of(3));
    const Values &bc = of(7), &bd = of(8), &dc = of(9);
    double sum = 0;
    for (int i = 0; i < size_; ++i) {
      const auto row = [&](const Values& matrix) {
        return Values(&matrix[i * stride_], &matrix[i * stride_] + stride_);
      };
      const Values ofC = product(row(ab), entrywise(bc, product(weighted(bd, row(ad)), dc)));
      sum += a[i] * std::inner_product(ofC.begin(), ofC.end(), &ac[i * stride_], 0.0);
    }
    return sum;
  }

private:
  const kernels::Kernels& kernels_ = kernels::selected();
  const Cloud& cloud_;
  int size_, stride_;
};

} // namespace

/// What is left of a graph: the step that gives each vertex's vector, and those of the matrices to its neighbours.
class Contraction::Graph {
public:
  Graph(Contraction& plan, const Multigraph& graph) : plan_(plan) {
    for (int vertex = 0; vertex < graph.vertices; ++vertex)
      vertices_[vertex].weights = plan.step(Operation::shares, {});
    for (const auto& [a, b] : graph.edges) join(a, b, plan.step(Operation::distances, {}, true));
  }

  /// The step that gives the whole sum.
  int sum() {
    while (vertices_.size() > 1)
      if (!sumOverCheapestVertex()) return tetrahedron();
    return plan_.step(Operation::total, {vertices_.begin()->second.weights});
  }

private:
  struct Vertex {
    int weights;
    std::map<int, int> matrices; ///< For each neighbour, the matrix that has this vertex's particles as its rows.
  };

  void join(int a, int b, int matrix) {
    const auto [edge, isNew] = vertices_[a].matrices.emplace(b, matrix);
    if (!isNew) edge->second = plan_.entrywise(edge->second, matrix);
    vertices_[b].matrices[a] = plan_.transposed(edge->second);
  }

  int sumOver(const Vertex& vertex) {
    const int first = vertex.matrices.begin()->second, last = vertex.matrices.rbegin()->second;
    return vertex.matrices.size() == 1 ? plan_.step(Operation::leaf, {vertex.weights, first})
                                       : plan_.chain(plan_.transposed(first), vertex.weights, last);
  }

  /// Leaves come first, then steps that are made anyway, and then small ones, which other graphs are likely to share.
  bool sumOverCheapestVertex() {
    std::vector<std::tuple<std::size_t, bool, int, int, int>> choices;
    for (const auto& [number, vertex] : vertices_) {
      if (vertex.matrices.size() > 2) continue;
      const int made = sumOver(vertex);
      const Step& step = plan_.steps_[made];
      const bool isNew = !(step.operation == Operation::transpose ? plan_.steps_[step.operands[0]] : step).is_needed;
      choices.emplace_back(vertex.matrices.size(), isNew, step.degree, number, made);
    }
    if (choices.empty()) return false;
    const auto [neighbours, isNew, degree, number, made] = *std::min_element(choices.begin(), choices.end());
    const int a = vertices_[number].matrices.begin()->first, b = vertices_[number].matrices.rbegin()->first;
    vertices_.erase(number);
    vertices_[a].matrices.erase(number), vertices_[b].matrices.erase(number);
    if (neighbours == 1) vertices_[a].weights = plan_.entrywise(vertices_[a].weights, made);
    else join(a, b, made);
    plan_.require(made);
    return true;
  }

  int tetrahedron() {
    std::vector<int> operands, numbers;
    for (const auto& [number, vertex] : vertices_) operands.push_back(vertex.weights), numbers.push_back(number);
    for (const auto& [from, to] : {std::pair{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {3, 2}})
      operands.push_back(vertices_[numbers[from]].matrices.at(numbers[to]));
    return plan_.step(Operation::tetrahedron, operands);
  }

  Contraction& plan_;
  std::map<int, Vertex> vertices_;
};

int Contraction::step(Operation operation, const std::vector<int>& operands, bool isSymmetric) {
  const auto [found, isNew] = known_.emplace(std::pair{operation, operands}, static_cast<int>(steps_.size()));
  if (isNew) {
    int degree = operation == Operation::distances;
    for (const int operand : operands) degree += steps_[operand].degree;
    steps_.push_back({operation, operands, degree, isSymmetric});
  }
  return found->second;
}

int Contraction::entrywise(int a, int b) {
  return step(Operation::entrywise, {std::min(a, b), std::max(a, b)}, steps_[a].is_symmetric && steps_[b].is_symmetric);
}

int Contraction::transposed(int matrix) {
  if (steps_[matrix].is_symmetric) return matrix;
  return steps_[matrix].operation == Operation::transpose ? steps_[matrix].operands[0]
                                                          : step(Operation::transpose, {matrix});
}

/// A product of matrices and its reverse are each other's transpose, so only one of them is computed.
int Contraction::chain(int left, int weights, int right) {
  const std::vector<int> forward{left, weights, right}, backward{transposed(right), weights, transposed(left)};
  const int made = step(Operation::chain, std::min(forward, backward), forward == backward);
  return forward <= backward ? made : transposed(made);
}

void Contraction::require(int needed) {
  if (std::exchange(steps_[needed].is_needed, true)) return;
  for (const int operand : steps_[needed].operands) {
    require(operand);
    steps_[operand].last_use = std::max(steps_[operand].last_use, needed);
  }
}

Contraction::Contraction(const std::vector<Multigraph>& graphs) {
  for (const Multigraph& graph : graphs) require(results_.emplace_back(Graph(*this, graph).sum()));
  known_.clear();
}

Buffer<double> Contraction::operator()(const Cloud& cloud, double kappa, double beta) const {
  const JetAlgebra algebra(cloud);
  std::vector<JetAlgebra::Values> values(steps_.size());
  Buffer<double> totals(steps_.size());
  for (int number = 0; number < static_cast<int>(steps_.size()); ++number) {
    const Step& current = steps_[number];
    if (!current.is_needed) continue;
    const auto of = [&](int operand) -> const JetAlgebra::Values& { return values[current.operands[operand]]; };
    JetAlgebra::Values& result = values[number];
    switch (current.operation) {
    case Operation::shares:
      result = cloud.weights(kappa);
      break;
    case Operation::distances:
      result = algebra.distances(beta);
      break;
    case Operation::entrywise:
      result = JetAlgebra::entrywise(of(0), of(1));
      break;
    case Operation::transpose:
      result = algebra.transposed(of(0));
      break;
    case Operation::leaf:
      result = algebra.product(of(0), of(1));
      break;
    case Operation::chain:
      result = algebra.product(algebra.weighted(of(0), of(1)), of(2));
      break;
    case Operation::total:
      totals[number] = std::accumulate(of(0).begin(), of(0).end(), 0.0);
      break;
    case Operation::tetrahedron:
      totals[number] = algebra.tetrahedron(of);
      break;
    }
    for (const int operand : current.operands)
      if (steps_[operand].last_use == number) values[operand] = JetAlgebra::Values();
  }
  Buffer<double> sums;
  for (const int result : results_) sums.push_back(totals[result]);
  return sums;
}

} // namespace lundframe
