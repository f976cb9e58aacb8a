#include "tally.h"

#include "lundframe/core/random.h"

namespace lundframe {
namespace {

/// A Poisson number of mean 1, as the number of values of its distribution function that `uniform` exceeds.
double poissonOfOne(double uniform) {
  double count = 0, term = 0.36787944117144233, sum = 0;
  for (int k = 1; k <= 12; ++k) {
    sum += term, term /= k;
    count += uniform > sum;
  }
  return count;
}

} // namespace

std::vector<Multiplicity> multiplicities(std::vector<int> cells) {
  std::sort(cells.begin(), cells.end());
  std::vector<Multiplicity> found;
  found.reserve(cells.size());
  for (const int cell : cells) {
    if (found.empty() || found.back().cell != cell) found.push_back({cell, 0});
    ++found.back().count;
  }
  return found;
}

Bootstrap::Bootstrap(EventWeight event, int replicas) : weight_(event.weight), replicaWeights_(replicas) {
  const std::uint64_t key = keyed::keyOf(event.seed);
  for (int replica = 0; replica < replicas; ++replica)
    replicaWeights_[replica] = weight_ * poissonOfOne(keyed::uniform(keyed::draw(key, replica)));
}

void Bootstrap::add(const std::vector<Multiplicity>& cells, SumTable& table, SumTable& replicas) const {
  for (const auto [cell, count] : cells) {
    table.add(cell, count * weight_);
    if (replicaWeights_.empty()) continue;
    double* const row = replicas.row(cell);
    for (std::size_t replica = 0; replica < replicaWeights_.size(); ++replica)
      row[replica] += count * replicaWeights_[replica];
  }
}

} // namespace lundframe
