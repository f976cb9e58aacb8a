// Sequential recombination, by the fastest method that applies to the subjets that are left.

template <JetAlgorithm algorithm> int mergeBy(Subjet* subjets, int count, double distanceMax) {
  Forest<algorithm> forest{subjets, count, distanceMax};
  if (count == 2 && distanceMax == HUGE_VAL) return forest.merge(0, 1), forest.size;
  int few[Rounds::capacity];
  Buffer<int> many(count > Rounds::capacity ? count : 0);
  int* const members = many.empty() ? few : many.data();
  std::iota(members, members + count, 0);

  while (count > 1) {
    if constexpr (algorithm == JetAlgorithm::cambridge) {
      const auto outcome = count <= Rounds::capacity ? Rounds::cluster(forest, members, count) : Rounds::Outcome::stuck;
      if (outcome == Rounds::Outcome::finished) break;
      if (outcome == Rounds::Outcome::advanced) continue;
    }
    // A search slows down as its blocks empty, and the rounds may get further once a doubt is settled.
    const int left = algorithm != JetAlgorithm::cambridge && count <= blockSize ? 1 : count / 2;
    BlockSearch search(forest, members, count);
    if (!search.merge(count - left)) break;
    count = search.survivors(members);
  }
  return forest.size;
}

inline int merge(Subjet* subjets, int count, JetAlgorithm algorithm, double distanceMax) {
  if (algorithm == JetAlgorithm::kt) return mergeBy<JetAlgorithm::kt>(subjets, count, distanceMax);
  if (algorithm == JetAlgorithm::antikt) return mergeBy<JetAlgorithm::antikt>(subjets, count, distanceMax);
  return mergeBy<JetAlgorithm::cambridge>(subjets, count, distanceMax);
}
