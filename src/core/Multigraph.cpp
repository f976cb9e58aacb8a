#include "Multigraph.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace lundframe {
namespace {

using GraphEdges = std::vector<std::pair<int, int>>;

/// The edges after the vertex `order[i]` has become the vertex i.
GraphEdges renumberedEdges(const GraphEdges& edges, const std::vector<int>& order) {
  std::vector<int> numbers(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) numbers[order[i]] = static_cast<int>(i);
  GraphEdges renumbered;
  for (const auto& [a, b] : edges) renumbered.push_back(std::minmax(numbers[a], numbers[b]));
  std::sort(renumbered.begin(), renumbered.end());
  return renumbered;
}

/// A form that isomorphic graphs share: the lowest list of edges in which the vertices are sorted by falling valency.
GraphEdges canonicalEdges(int vertices, const GraphEdges& edges) {
  std::vector<int> valency(vertices), order(vertices);
  for (const auto& [a, b] : edges) ++valency[a], ++valency[b];
  const auto isBusier = [&](int a, int b) { return valency[a] > valency[b]; };
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), isBusier);
  const auto nextOrder = [&] { // each run of equal valencies is a digit of an odometer
    for (auto run = order.begin(); run != order.end();) {
      const auto end = std::upper_bound(run, order.end(), *run, isBusier);
      if (std::next_permutation(std::exchange(run, end), end)) return true;
    }
    return false;
  };
  GraphEdges lowest = renumberedEdges(edges, order);
  while (nextOrder()) lowest = std::min(lowest, renumberedEdges(edges, order));
  return lowest;
}

} // namespace

std::string Multigraph::name() const {
  std::string text;
  for (const auto& [a, b] : edges) text += {'_', static_cast<char>('a' + a), static_cast<char>('a' + b)};
  return edges.empty() ? "a" : text.substr(1);
}

Multigraph Multigraph::beside(const Multigraph& other) const {
  Multigraph both{vertices + other.vertices, edges};
  for (const auto& [a, b] : other.edges) both.edges.emplace_back(vertices + a, vertices + b);
  return both;
}

std::vector<Multigraph> connectedMultigraphs(int degree) {
  // Any connected graph comes from a smaller one by an edge between two of its vertices, or to a new vertex.
  std::vector<Multigraph> graphs(1);
  for (std::size_t first = 0; graphs.back().degree() < degree;) {
    std::set<std::pair<int, GraphEdges>> larger;
    for (; first < graphs.size(); ++first) {
      for (int b = 1; b <= graphs[first].vertices; ++b) {
        for (int a = 0; a < b; ++a) {
          GraphEdges edges = graphs[first].edges;
          edges.emplace_back(a, b);
          const int vertices = std::max(graphs[first].vertices, b + 1);
          larger.emplace(vertices, canonicalEdges(vertices, edges));
        }
      }
    }
    for (const auto& [vertices, edges] : larger) graphs.push_back({vertices, edges});
  }
  return graphs;
}

} // namespace lundframe
