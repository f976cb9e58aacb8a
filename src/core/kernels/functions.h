// Elementary functions on vectors, good to a few units in the last place: a range reduction, then a Taylor series.

constexpr double ln2High = 0.693147180369123816490, ln2Low = 1.90821492927058770002e-10;

/// Adding this to a number below 2^51 rounds it to an integer, and leaves that in the low bits.
constexpr double rounder = 6755399441055744.0;

struct OddReciprocals {
  static constexpr double at(int k) { return 1.0 / (2 * k + 1); }
};

template <int offset> struct InverseFactorials {
  static constexpr double at(int k) {
    double factorial = 1;
    for (int i = 2; i <= 2 * k + offset; ++i) factorial *= i;
    return 1 / factorial;
  }
};

template <int exponent, class T> LUNDFRAME_INLINE T powerOfTwoPower(T x) {
  if constexpr (exponent == 1) return x;
  else return powerOfTwoPower<exponent / 2>(x * x);
}

/// Σ Coefficients::at(first + k) x^k, for k below `terms`, by Estrin's scheme, whose chain of dependencies is short.
template <class Coefficients, int terms, int first = 0, class T> LUNDFRAME_INLINE T series(T x) {
  if constexpr (terms == 1) {
    constexpr double coefficient = Coefficients::at(first);
    return coefficient - T{};
  } else {
    constexpr int low = terms > 16 ? 16 : terms > 8 ? 8 : terms > 4 ? 4 : terms > 2 ? 2 : 1;
    return series<Coefficients, low, first>(x) +
           powerOfTwoPower<low>(x) * series<Coefficients, terms - low, first + low>(x);
  }
}

/// e^x as 2^k (even + odd), for x within ±700.
struct Exponential {
  Doubles even, odd;
  Bits exponent; ///< k, in the place of a double's own exponent.

  LUNDFRAME_INLINE explicit Exponential(Doubles x) {
    const Doubles shifted = x * (1 / (ln2High + ln2Low)) + rounder, k = shifted - rounder;
    const Doubles r = x - k * ln2High - k * ln2Low;
    even = series<InverseFactorials<0>, 7>(r * r), odd = r * series<InverseFactorials<1>, 7>(r * r);
    exponent = (Bits)shifted << 52;
  }
};

/// Not finite beyond ±700.
LUNDFRAME_INLINE Doubles sinh(Doubles x) {
  const auto [even, odd, exponent] = Exponential(x);
  const Bits half = (Bits)broadcast(0.5);
  const Doubles up = (Doubles)(half + exponent), down = (Doubles)(half - exponent);
  return abs(x) < 700 ? even * (up - down) + odd * (up + down) : x * HUGE_VAL;
}

/// For positive, normal x.
LUNDFRAME_INLINE Doubles log(Doubles x) {
  constexpr std::uint64_t one = 0x3ff0000000000000, rootOfHalf = 0x3fe6a09e667f3bcd;
  const Bits biased = ((Bits)x + (one - rootOfHalf)) >> 52;
  const Doubles mantissa = (Doubles)((Bits)x + one - (biased << 52)); // from √½ to √2
  const Doubles k = (Doubles)(biased | (Bits)broadcast(rounder)) - (rounder + 1023);
  const Doubles t = (mantissa - 1) / (mantissa + 1);
  return k * ln2High + (k * ln2Low + 2 * t * series<OddReciprocals, 10>(t * t));
}

/// For x that is not negative, and results below e^700. Any power of 0 is 0.
LUNDFRAME_INLINE Doubles power(Doubles x, double exponent) {
  if (exponent == 1) return x;
  if (exponent == 0.5) return sqrt(x);
  if (exponent == 2) return x * x;
  if (exponent == 0) return x > 0 ? broadcast(1) : x;
  const Doubles logarithm = exponent * log(x);
  const Exponential parts(logarithm);
  const Doubles result = (Doubles)((Bits)(parts.even + parts.odd) + parts.exponent);
  return ((x > 1e-300) & (logarithm > -700)) ? result : Doubles{};
}

/// The same angle, from −π to π.
template <class T> LUNDFRAME_INLINE T wrapped(T angle) {
  return angle - ((angle * (0.5 / pi) + rounder) - rounder) * (2 * pi);
}

/// For an angle from −π to π.
LUNDFRAME_INLINE void sinCos(Doubles angle, Doubles& sin, Doubles& cos) {
  constexpr double piLow = 1.2246467991473532e-16;
  const Doubles shifted = angle * (1 / pi) + rounder, k = shifted - rounder;
  const Doubles r = angle - k * pi - k * piLow;
  const Doubles sign = (Doubles)((Bits)shifted << 63);
  sin = timesSignOf(r * series<InverseFactorials<1>, 11>(-r * r), sign);
  cos = timesSignOf(series<InverseFactorials<0>, 11>(-r * r), sign);
}

LUNDFRAME_INLINE Doubles atan2(Doubles y, Doubles x) {
  constexpr double tanPiOver8 = 0.41421356237309503;
  const Doubles small = min(abs(x), abs(y)), large = max(abs(x), abs(y));
  const Integers nearDiagonal = small > tanPiOver8 * large;
  const Doubles t =
      (nearDiagonal ? small - large : small) / max(nearDiagonal ? small + large : large, broadcast(1e-300));
  Doubles angle = t * series<OddReciprocals, 19>(-t * t);
  angle = nearDiagonal ? angle + pi / 4 : angle;
  angle = abs(y) > abs(x) ? pi / 2 - angle : angle;
  angle = x < 0 ? pi - angle : angle;
  return timesSignOf(angle, y);
}
