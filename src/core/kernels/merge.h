// Sequential recombination, by the fastest method that applies to the subjets that are left.

template <JetAlgorithm algorithm> int mergeBy(Subjet* subjets, int count, Recombination scheme, double distanceMax) {
  using Guess = Rounds<Forest<algorithm>>;
  Forest<algorithm> forest{subjets, count, distanceMax, scheme};
  if (count == 2 && distanceMax == HUGE_VAL) return forest.merge(0, 1), forest.size;
  int few[Guess::capacity];
  Buffer<int> many(count > Guess::capacity ? count : 0);
  int* const members = many.empty() ? few : many.data();
  std::iota(members, members + count, 0);

  while (count > 1) {
    if constexpr (algorithm != JetAlgorithm::antikt) { // whose hardest subjet takes all others, one a round
      const auto outcome = count <= Guess::capacity ? Guess::cluster(forest, members, count) : Guess::Outcome::stuck;
      if (outcome == Guess::Outcome::finished) break;
      if (outcome == Guess::Outcome::advanced) continue;
    }
    // A search slows down as its blocks empty, and the rounds may get further once a doubt is settled.
    const int left = algorithm == JetAlgorithm::antikt && count <= blockSize ? 1 : count / 2;
    BlockSearch search(forest, members, count);
    if (!search.merge(count - left)) break;
    count = search.survivors(members);
  }
  return forest.size;
}

inline int merge(Subjet* subjets, int count, JetAlgorithm algorithm, Recombination scheme, double distanceMax) {
  if (algorithm == JetAlgorithm::kt) return mergeBy<JetAlgorithm::kt>(subjets, count, scheme, distanceMax);
  if (algorithm == JetAlgorithm::antikt) return mergeBy<JetAlgorithm::antikt>(subjets, count, scheme, distanceMax);
  return mergeBy<JetAlgorithm::cambridge>(subjets, count, scheme, distanceMax);
}
