#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>

/// Random numbers that are a function of a key, so that an event gets the same ones in any job, thread or order.
namespace lundframe::keyed {

/// SplitMix64's finaliser.
inline std::uint64_t mix(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

/// The `n`-th number of the stream that `key` names. It can be the key of a further stream.
inline std::uint64_t draw(std::uint64_t key, std::uint64_t n) { return mix(key + (n + 1) * 0x9e3779b97f4a7c15); }

inline std::uint64_t keyOf(double number) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &number, sizeof bits);
  return mix(bits);
}

/// Turns random bits into a uniform number above 0 and below 1.
inline double uniform(std::uint64_t bits) { return (static_cast<double>(bits >> 12) + 0.5) * 0x1p-52; }

/// Two independent numbers from the standard normal distribution, by Box and Muller's method.
inline std::array<double, 2> normals(std::uint64_t key) {
  const double length = std::sqrt(-2 * std::log(uniform(draw(key, 1)))), angle = 2 * M_PI * uniform(draw(key, 2));
  return {length * std::sin(angle), length * std::cos(angle)};
}

} // namespace lundframe::keyed
