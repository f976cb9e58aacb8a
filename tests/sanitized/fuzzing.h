#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <random>

/// The seed of the latest Random on this thread.
inline thread_local long currentSeed;

inline void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "seed %ld: %s\n", currentSeed, what);
  std::_Exit(EXIT_FAILURE);
}

/// Outputs are floats, so a number must be finite as one.
template <class Numbers> void requireFinite(const Numbers& numbers, const char* what) {
  for (const double number : numbers) require(std::abs(number) <= std::numeric_limits<float>::max(), what);
}

/// The choices of one round.
class Random {
public:
  explicit Random(long seed) : engine_(currentSeed = seed), oddity_(oneOf<double>({0, 0, 0.003, 0.03, 0.5})) {}

  int below(std::size_t limit) { return static_cast<int>(engine_() % limit); }
  double uniform(double low, double high) { return std::uniform_real_distribution(low, high)(engine_); }
  template <class T> T oneOf(std::initializer_list<T> choices) { return choices.begin()[below(choices.size())]; }

  /// Whether to spoil the next value, which is never so in some rounds, and often in others.
  bool isOdd() { return uniform(0, 1) < oddity_; }

  double oddNumber(double usual) {
    return oneOf({0.0, -usual, 1e-300, 1e-30, 1e-9, 30.0, 1e9, 1e29, 1e300, HUGE_VAL, std::nan("")});
  }

private:
  std::mt19937_64 engine_;
  double oddity_;
};
