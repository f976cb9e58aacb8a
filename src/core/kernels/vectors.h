// Vectors of `lanes` numbers, in the vector types of GCC and Clang.

#ifndef LUNDFRAME_INLINE
#define LUNDFRAME_INLINE inline __attribute__((always_inline))
#endif

typedef double Pair __attribute__((vector_size(16)));
typedef double Doubles __attribute__((vector_size(8 * lanes), may_alias));
typedef std::int64_t Integers __attribute__((vector_size(8 * lanes)));
typedef std::uint64_t Bits __attribute__((vector_size(8 * lanes)));

// Twice as many numbers of half the size.
constexpr int floatLanes = 2 * lanes;
typedef float Floats __attribute__((vector_size(8 * lanes), may_alias));
typedef std::int32_t Ints __attribute__((vector_size(8 * lanes), may_alias));
typedef std::uint32_t Words __attribute__((vector_size(8 * lanes), may_alias));

constexpr std::uint64_t signBit = std::uint64_t{1} << 63;

template <class To, class From> LUNDFRAME_INLINE To bitCast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

LUNDFRAME_INLINE Doubles broadcast(double value) { return value - Doubles{}; }

/// The vector at an aligned address.
LUNDFRAME_INLINE Doubles& vectorAt(double* first) { return *reinterpret_cast<Doubles*>(first); }
LUNDFRAME_INLINE Doubles vectorAt(const double* first) { return *reinterpret_cast<const Doubles*>(first); }
LUNDFRAME_INLINE Floats vectorAt(const float* first) { return *reinterpret_cast<const Floats*>(first); }
LUNDFRAME_INLINE Ints& vectorAt(std::int32_t* first) { return *reinterpret_cast<Ints*>(first); }

/// 0, 1, 2, ...
LUNDFRAME_INLINE Bits laneNumbers() {
  Bits numbers{};
  for (int lane = 0; lane < lanes; ++lane) numbers[lane] = lane;
  return numbers;
}

template <class T> LUNDFRAME_INLINE T min(T a, T b) { return a < b ? a : b; }
template <class T> LUNDFRAME_INLINE T max(T a, T b) { return a > b ? a : b; }

#if defined(__x86_64__) && !defined(__clang__)
/// GCC often turns the general form into a comparison and a blend, which take three times as long.
LUNDFRAME_INLINE Doubles min(Doubles a, Doubles b) {
  if constexpr (lanes == 2) asm("minpd %1, %0" : "+x"(a) : "x"(b));
  else asm("vminpd %2, %1, %0" : "=v"(a) : "v"(a), "vm"(b));
  return a;
}
#endif

LUNDFRAME_INLINE Doubles abs(Doubles x) { return (Doubles)((Bits)x & ~signBit); }

/// x, negated where `sign` is negative.
LUNDFRAME_INLINE Doubles timesSignOf(Doubles x, Doubles sign) { return (Doubles)((Bits)x ^ ((Bits)sign & signBit)); }

LUNDFRAME_INLINE Doubles sqrt(Doubles x) {
  for (int lane = 0; lane < lanes; ++lane) x[lane] = __builtin_sqrt(x[lane]);
  return x;
}

LUNDFRAME_INLINE double sumOfLanes(Doubles x) {
  double sum = 0;
  for (int lane = 0; lane < lanes; ++lane) sum += x[lane];
  return sum;
}

template <class T = double, class Vector> LUNDFRAME_INLINE T lowestLane(Vector x) {
  if constexpr (sizeof x == 2 * sizeof(T)) {
    return min(x[0], x[1]);
  } else {
    typedef T Half __attribute__((vector_size(sizeof(Vector) / 2)));
    Half halves[2];
    std::memcpy(halves, &x, sizeof x);
    return lowestLane<T>(min(halves[0], halves[1]));
  }
}
