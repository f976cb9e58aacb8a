// Cambridge/Aachen and kt for jets of ordinary size: guess the tree quickly, then prove it.
//
// Merging one pair at a time leaves a processor waiting, since each step needs the last one's result. The guess merges
// all mutual nearest neighbours at once, round after round, and searches in float. That is the true tree unless a sum
// lands closer to a subjet than that one's partner (about one jet in eight), or float cannot tell two distances apart.
//
// For the proof, each merger gets a time: its distance, or just after its prongs were made if that is later. A subjet
// lives from the time that made it to the time that merged it. The tree is the true one if no two subjets that live
// together are closer than the time at which the first of them dies. Otherwise it is true up to the first such pair.

template <class Forest> class Rounds {
public:
  /// Up to this many subjets it is faster than a BlockSearch, whose bounding boxes do little for kt.
  static constexpr int capacity = Forest::weighted || lanes == widestVector ? 512 : 256;

  enum class Outcome { finished, advanced, stuck };

  /// Clusters the `count` subjets that `members` names. Unless it finishes, the forest and the members are left as
  /// they are after the mergers that could be proven.
  static Outcome cluster(Forest& forest, int* members, int& count) {
    Rounds rounds(forest, members, count);
    if (!rounds.flatten()) return Outcome::stuck;
    rounds.guess();
    const Time provenUntil = rounds.firstDoubt();
    if (provenUntil == never) return Outcome::finished;
    const int before = std::exchange(count, rounds.keepMergersUntil(provenUntil));
    return count < before ? Outcome::advanced : Outcome::stuck;
  }

private:
  /// The bits of a float distance, which order as the floats do.
  using Time = std::int32_t;
  static constexpr Time never = std::numeric_limits<Time>::max();
  static constexpr float shrinkage = 1e-4f;
  static constexpr std::uint32_t indexMask = capacity - 1;
  static constexpr int maxNodes = 2 * capacity + floatLanes;

  Rounds(Forest& forest, int* members, int count)
      : forest_(forest), members_(members), leaves_(count), nodes_(count), firstSum_(forest.size),
        originY_(forest.subjets[members[0]].rapidity), originPhi_(forest.subjets[members[0]].phi),
        unit_(largestWeight(forest, members, count)),
        reach_(static_cast<float>(min(forest.distanceMax / unit_, 1e20))) {}

  static double largestWeight(const Forest& forest, const int* members, int count) {
    double largest = Forest::weighted ? 0 : 1;
    for (int i = 0; Forest::weighted && i < count; ++i)
      largest = max(largest, Forest::pointOf(forest.subjets[members[i]]).weight);
    return largest;
  }

  LUNDFRAME_INLINE void place(int node, const Point& point) {
    if constexpr (Forest::weighted) weight_[node] = static_cast<float>(point.weight * (1 / unit_));
    y_[node] = static_cast<float>((point.y - originY_) * (1 - 0.51 * shrinkage));
    phi_[node] = static_cast<float>(wrapped(point.phi - originPhi_) * (1 - 0.51 * shrinkage));
  }

  /// Unrolls the cylinder, unless the jet reaches more than half way round it.
  LUNDFRAME_INLINE bool flatten() {
    float left = 0, right = 0, length = 0;
    for (int node = 0; node < leaves_; ++node) {
      place(node, Forest::pointOf(forest_.subjets[subjet_[node] = members_[node]]));
      left = min(left, phi_[node]), right = max(right, phi_[node]), length = max(length, std::abs(y_[node]));
    }
    extent_ = max(max(right, -left), length);
    return right - left < 3.14f;
  }

  /// The subjets that are left after a round.
  struct Front {
    alignas(64) float y[capacity + floatLanes], phi[capacity + floatLanes], weight[capacity + floatLanes];
    int node[capacity + 1];
  };

  LUNDFRAME_INLINE void enter(Front& front, int position, int node) const {
    front.y[position] = y_[node], front.phi[position] = phi_[node], front.node[position] = node;
    if constexpr (Forest::weighted) front.weight[position] = weight_[node];
  }

  LUNDFRAME_INLINE void guess() {
    Front fronts[2];
    alignas(64) std::int32_t nearest[capacity];
    int pairs[capacity + 1];

    Front *now = fronts, *next = fronts + 1;
    for (int i = 0; i < leaves_; ++i) enter(*now, i, i);
    for (int count = leaves_; count > 1; std::swap(now, next)) {
      findNearest(*now, count, nearest);
      int kept = 0, paired = 0;
      for (int i = 0; i < count; ++i) {
        const bool mutual = nearest[nearest[i]] == i;
        pairs[paired] = i;
        paired += mutual & (i < nearest[i]);
        enter(*next, kept, now->node[i]);
        kept += !mutual;
      }
      if (paired == 0) return;
      for (int pair = 0; pair < paired; ++pair, ++kept) {
        const int a = now->node[pairs[pair]], b = now->node[nearest[pairs[pair]]], sum = nodes_++;
        subjet_[sum] = forest_.size;
        place(sum, forest_.merge(subjet_[a], subjet_[b]));
        prongs_[sum - leaves_][0] = a, prongs_[sum - leaves_][1] = b;
        enter(*next, kept, sum);
      }
      count = kept;
    }
  }

  /// The distances of the points from `first` on from the point `other`, with the squared angles less a margin.
  LUNDFRAME_INLINE static Floats distances(const float* y, const float* phi, const float* weight, int first, int other,
                                           float margin) {
    const Floats dy = vectorAt(y + first) - y[other], dPhi = vectorAt(phi + first) - phi[other];
    const Floats squared = dPhi * dPhi + (dy * dy - margin);
    if constexpr (Forest::weighted) return squared * min(vectorAt(weight + first), weight[other] - Floats{}) - 1e-30f;
    else return squared;
  }

  /// A point with nothing in reach is its own nearest, which ends its part in the guess.
  LUNDFRAME_INLINE void findNearest(const Front& front, int count, std::int32_t* nearest) const {
    Words own{};
    for (int lane = 0; lane < floatLanes; ++lane) own[lane] = lane;
    for (int first = 0; first < count; first += floatLanes, own += floatLanes) {
      Words best = (bitCast<std::uint32_t>(reach_) & ~indexMask) | own, index{};
#pragma GCC unroll 2
      for (int other = 0; other < count; ++other, index += 1) {
        // A point's distance from itself comes out negative, which is large as an unsigned number.
        const Floats keys = distances(front.y, front.phi, front.weight, first, other, Forest::weighted ? 0 : 1e-30f);
        best = min(best, ((Words)keys & ~indexMask) | index);
      }
      vectorAt(nearest + first) = (Ints)(best & indexMask);
    }
  }

  /// Sets the lifetimes, from distances in double, and returns the time just before any merger beyond the limit.
  LUNDFRAME_INLINE Time setLifetimes() {
    for (int first = 0; first < nodes_; first += floatLanes) {
      vectorAt(birth_ + first) = Ints{};
      vectorAt(death_ + first) = bitCast<Time>(reach_) + Ints{};
    }
    Time doubt = never;
    for (int node = 0; node < leaves_; ++node) family_[node] = node;
    for (int sum = leaves_; sum < nodes_; ++sum) {
      const auto [a, b] = prongs_[sum - leaves_];
      const Subjet &first = forest_.subjets[subjet_[a]], &second = forest_.subjets[subjet_[b]];
      const double dy = first.rapidity - second.rapidity, dPhi = wrapped(first.phi - second.phi);
      const double weight = Forest::weighted ? min(Forest::pointOf(first).weight, Forest::pointOf(second).weight) : 1;
      const double distance = weight * (dy * dy + dPhi * dPhi);
      const Time time = max(bitCast<Time>(static_cast<float>(Forest::weighted ? distance * (1 / unit_) : distance)),
                            max(birth_[a], birth_[b]) + 1);
      birth_[sum] = death_[a] = death_[b] = time;
      family_[sum] = sum, family_[b] = family_[a];
      if (distance > forest_.distanceMax) doubt = min(doubt, min(time, bitCast<Time>(reach_)) - 1);
    }
    for (int node = nodes_; node % floatLanes != 0; ++node)
      y_[node] = phi_[node] = weight_[node] = 0, death_[node] = family_[node] = 0;
    return doubt;
  }

  /// The earliest time at which two subjets other than a merger's prongs may be the closest pair.
  LUNDFRAME_INLINE Time firstDoubt() {
    Ints doubt = setLifetimes() + Ints{};

    // Rounding moves a distance d by less than `error`, and (d − error)² is at least d² (1 − s) − error² / s for any s.
    // The coordinates have shrunk by the first part.
    const float error = 2e-7f * extent_, margin = error * error / shrinkage + 1e-30f;
    for (int first = 0; first < nodes_; first += floatLanes) {
      const Ints birth = vectorAt(birth_ + first), death = vectorAt(death_ + first), family = vectorAt(family_ + first);
      for (int other = 0; other < min(first + floatLanes, nodes_) - 1; ++other) {
        const Ints distance = (Ints)distances(y_, phi_, weight_, first, other, margin);
        const Ints from = max(max(birth, birth_[other] + Ints{}), distance), until = min(death, death_[other] + Ints{});
        doubt = min(doubt, ((from < until) & (family != family_[other])) ? from : never + Ints{});
      }
    }
    return lowestLane<Time>(doubt);
  }

  /// Takes back the later mergers, updates the members and returns their number.
  int keepMergersUntil(Time time) {
    forest_.size = firstSum_;
    int count = 0;
    for (int node = 0; node < nodes_; ++node) {
      if (node >= leaves_) {
        if (birth_[node] > time) continue;
        const auto [a, b] = prongs_[node - leaves_];
        subjet_[node] = forest_.size;
        forest_.merge(subjet_[a], subjet_[b]);
      }
      if (death_[node] > time) members_[count++] = subjet_[node];
    }
    return count;
  }

  Forest& forest_;
  int* const members_;
  const int leaves_;
  int nodes_;
  const int firstSum_;
  const double originY_, originPhi_;
  const double unit_; ///< Of weights and distances, so that float can hold them.
  const float reach_;
  float extent_ = 0;

  // By node: the members come first, and then the sums.
  alignas(64) float y_[maxNodes], phi_[maxNodes], weight_[maxNodes];
  alignas(64) Time birth_[maxNodes], death_[maxNodes];
  alignas(64) std::int32_t family_[maxNodes]; ///< Equal for the two prongs of a merger.
  int subjet_[maxNodes];
  int prongs_[capacity][2];
};
