// Cambridge/Aachen and kt for jets of ordinary size: guess the tree quickly, make its sums in double, then prove it.
//
// For the proof, each merger gets a time: its distance, or just after its prongs were made if that is later. A subjet
// lives from the time that made it to the time that merged it. The tree is the true one if no two subjets that live
// together are closer than the time at which the first of them dies. Otherwise it is true up to the first such pair.

template <class Forest> class Rounds {
public:
  /// Up to this many subjets it is faster than a BlockSearch.
  static constexpr int capacity = lanes == widestVector ? 512 : 256;

  enum class Outcome { finished, advanced, stuck };

  /// Clusters the `count` subjets that `members` names. Unless it finishes, the forest and the members are left as
  /// they are after the mergers that could be proven.
  static Outcome cluster(Forest& forest, int* members, int& count) {
    Rounds rounds(forest, members, count);
    if (!rounds.guess()) return Outcome::stuck;
    rounds.build();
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
  static constexpr int maxNodes = 2 * capacity + floatLanes;
  static constexpr int bunch = 4; ///< The proof compares a vector of nodes with this many others at a time.
  static_assert(floatLanes % bunch == 0);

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

  /// Charts a vector of nodes from `first` on.
  LUNDFRAME_INLINE void place(int first, const KinematicsLanes& nodes) {
    const Doubles y = nodes.rapidity - originY_, phi = wrapped(nodes.phi - originPhi_);
    store(y_ + first, y), store(phi_ + first, phi), store(pt_ + first, nodes.pt);
    store(chart_.y + first, narrowed(y * (1 - 0.51 * shrinkage)));
    store(chart_.phi + first, narrowed(phi * (1 - 0.51 * shrinkage)));
    if constexpr (Forest::weighted) store(chart_.weight + first, narrowed(Forest::weightOf(nodes.pt) * (1 / unit_)));
  }

  /// Fails if the jet reaches more than half way round the cylinder, which then cannot be unrolled.
  LUNDFRAME_INLINE bool guess() {
    Guess<Forest::weighted, capacity> quick(forest_.recombination, reach_);
    const double scale = Forest::weighted ? 1 / __builtin_sqrt(unit_) : 1;
    Doubles left{}, right{}, length{};
    for (int first = 0; first < leaves_; first += lanes) {
      const auto leaf = KinematicsLanes::of([&](int lane) LUNDFRAME_INLINE_LAMBDA -> auto& {
        const int node = first + lane;
        return forest_.subjets[subjet_[node] = members_[min(node, leaves_ - 1)]];
      });
      place(first, leaf);
      const Doubles y = vectorAt(y_ + first), phi = vectorAt(phi_ + first);
      left = min(left, phi), right = max(right, phi), length = max(length, abs(y));
      const Doubles mt = sqrt(max(leaf.pt * leaf.pt, (leaf.e + leaf.pz) * (leaf.e - leaf.pz)));
      quick.template set<HalfFloats>(first,
                                     {narrowed(y), narrowed(phi), narrowed(mt * scale), narrowed(leaf.pt * scale)});
    }
    extent_ = static_cast<float>(highestLane(max(max(right, -left), length)));
    if (highestLane(right) - lowestLane(left) >= 3.14) return false;
    nodes_ += quick.merge(leaves_, prongs_);
    return true;
  }

  /// Appends the guessed sums to the forest. Nothing waits for one sum's place, so those are found a vector at a time.
  LUNDFRAME_INLINE void build() {
    const int count = nodes_ - leaves_;
    const bool added = forest_.recombination == Recombination::e_scheme;
    Subjet *const subjets = forest_.subjets, *const sums = subjets + firstSum_;
    for (int i = 0; i < count; ++i) {
      const int a = subjet_[prongs_[i].first], b = subjet_[prongs_[i].second];
      subjet_[leaves_ + i] = firstSum_ + i;
      if (added) static_cast<Momentum&>(sums[i]) = subjets[a] + subjets[b];
      else forest_.absorb(a, b);
    }
    forest_.size = firstSum_ + count;
    for (int first = 0; first < count; first += lanes) {
      const auto sum = [&](int lane) LUNDFRAME_INLINE_LAMBDA -> auto& { return sums[min(first + lane, count - 1)]; };
      if (added) {
        const KinematicsLanes found = KinematicsLanes::fromMomenta(sum);
        found.storeTo(sum);
        place(leaves_ + first, found);
      } else {
        place(leaves_ + first, KinematicsLanes::of(sum));
      }
    }
    store(chart_.y + nodes_, Floats{}), store(chart_.phi + nodes_, Floats{}); // for the lanes past the end
    if constexpr (Forest::weighted) store(chart_.weight + nodes_, Floats{});
  }

  /// Names a sum's prongs, the harder first.
  LUNDFRAME_INLINE void link(int sum) {
    const auto [a, b] = prongs_[sum - leaves_];
    const Prongs prongs = Prongs{subjet_[a], subjet_[b]}.exchangedIf(pt_[a] < pt_[b]);
    forest_.subjets[subjet_[sum]].harder = prongs.first, forest_.subjets[subjet_[sum]].softer = prongs.second;
  }

  /// Sets the lifetimes, from distances in double, and returns the time just before any merger beyond the limit.
  LUNDFRAME_INLINE Time setLifetimes() {
    for (int first = 0; first < nodes_; first += floatLanes) {
      const Ints node = laneNumbers<Ints>() + first;
      vectorAt(birth_ + first) = Ints{}, vectorAt(partner_ + first) = maxNodes + Ints{};
      vectorAt(death_ + first) = node < nodes_ ? bitCast<Time>(reach_) + Ints{} : Ints{};
    }
    Time doubt = never;
    for (int sum = leaves_; sum < nodes_; ++sum) {
      link(sum);
      const auto [a, b] = prongs_[sum - leaves_];
      const double dy = y_[a] - y_[b], dPhi = phi_[a] - phi_[b];
      const double distance = (Forest::weighted ? Forest::weightOf(min(pt_[a], pt_[b])) : 1) * (dy * dy + dPhi * dPhi);
      const Time time = max(bitCast<Time>(static_cast<float>(Forest::weighted ? distance * (1 / unit_) : distance)),
                            max(birth_[a], birth_[b]) + 1);
      birth_[sum] = death_[a] = death_[b] = time;
      partner_[a] = b, partner_[b] = a;
      if (distance > forest_.distanceMax) doubt = min(doubt, min(time, bitCast<Time>(reach_)) - 1);
    }
    return doubt;
  }

  /// The earliest time at which two subjets other than a merger's prongs may be the closest pair.
  LUNDFRAME_INLINE Time firstDoubt() {
    Ints doubt = setLifetimes() + Ints{};

    // Rounding moves a distance d by less than `error`, and (d − error)² is at least d² (1 − s) − error² / s for any s.
    // The coordinates have shrunk by the first part.
    const float error = 2e-7f * extent_, margin = error * error / shrinkage + 1e-30f;
    for (int first = 0; first < nodes_; first += floatLanes) {
      const Ints birth = vectorAt(birth_ + first), death = vectorAt(death_ + first);
      const int end = min(first + floatLanes, nodes_);
      // Calls `use` for each node so far, with its place in its bunch, and the times from which and until which the
      // lanes are too close to it. A bunch may reach past the last node, where nothing lives.
      const auto compare = [&](auto use) LUNDFRAME_INLINE_LAMBDA {
        const auto with = [&](int begin, int stop, auto afterBirths) LUNDFRAME_INLINE_LAMBDA {
#pragma GCC unroll 1
          for (int start = begin; start < stop; start += bunch)
#pragma GCC unroll 4
            for (int place = 0; place < bunch; ++place) {
              const int other = start + place;
              use(other, place, afterBirths((Ints)chart_.distances(first, other, margin), other),
                  min(death, death_[other] + Ints{}));
            }
        };
        if (first + floatLanes <= leaves_) { // leaves have no birth to wait for
          with(0, end, [&](Ints time, int) LUNDFRAME_INLINE_LAMBDA { return time; });
        } else {
          const int onlyLeaves = leaves_ - leaves_ % bunch;
          with(0, onlyLeaves, [&](Ints time, int) LUNDFRAME_INLINE_LAMBDA { return max(time, birth); });
          with(onlyLeaves, end, [&](Ints time, int other) LUNDFRAME_INLINE_LAMBDA {
            return max(time, max(birth, birth_[other] + Ints{}));
          });
        }
      };

      // A node that lives at all is too close to itself, and to its partner. Counting is the quick way to find no more.
      // There are two counts, since each addition waits for the last.
      const Ints own = laneNumbers<Ints>() + first, partner = vectorAt(partner_ + first);
      Ints surplus[2] = {birth < death, partner < end};
      compare([&](int, int place, Ints from, Ints until)
                  LUNDFRAME_INLINE_LAMBDA { surplus[place % 2] = counted(surplus[place % 2], from, until); });
      if (signsOf(surplus[0] + surplus[1] != 0) == 0) continue;
      compare([&](int other, int, Ints from, Ints until) LUNDFRAME_INLINE_LAMBDA {
        doubt = min(doubt, ((from < until) & (own != other) & (partner != other)) ? from : never + Ints{});
      });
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
        forest_.subjets[forest_.size] = forest_.subjets[subjet_[node]];
        subjet_[node] = forest_.size++;
        link(node);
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
  alignas(64) double y_[maxNodes], phi_[maxNodes], pt_[maxNodes];
  Chart<Forest::weighted, maxNodes> chart_;
  alignas(64) Time birth_[maxNodes], death_[maxNodes];
  alignas(64) std::int32_t partner_[maxNodes]; ///< The other prong of its merger.
  int subjet_[maxNodes];
  Prongs prongs_[capacity];
};
