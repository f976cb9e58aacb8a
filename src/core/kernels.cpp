#include "kernels.h"

#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <utility>

#ifdef __x86_64__
#include <cpuid.h>
#endif

// kernels/all.h is included once for each instruction set, in a namespace of its own. Everything that it needs from
// elsewhere is included above, so that only its own functions get the wider instructions.
#define LUNDFRAME_PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define LUNDFRAME_BEGIN_TARGET(features)                                                                               \
  LUNDFRAME_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define LUNDFRAME_END_TARGET LUNDFRAME_PRAGMA(clang attribute pop)
#else
#define LUNDFRAME_BEGIN_TARGET(features) LUNDFRAME_PRAGMA(GCC push_options) LUNDFRAME_PRAGMA(GCC target(features))
#define LUNDFRAME_END_TARGET LUNDFRAME_PRAGMA(GCC pop_options)
#endif

namespace lundframe::kernels {

namespace bits128 {
constexpr int lanes = 2;
#include "kernels/all.h"
} // namespace bits128

#ifdef __x86_64__
LUNDFRAME_BEGIN_TARGET("avx2,fma")
namespace bits256 {
constexpr int lanes = 4;
#include "kernels/all.h"
} // namespace bits256
LUNDFRAME_END_TARGET

LUNDFRAME_BEGIN_TARGET("avx2,fma,avx512f,avx512dq,avx512vl")
namespace bits512 {
constexpr int lanes = 8;
#include "kernels/all.h"
} // namespace bits512
LUNDFRAME_END_TARGET
#endif

#ifdef __x86_64__
/// What both the processor and the operating system support. The interpreter cannot link __builtin_cpu_supports.
static int supportedBits() {
  const auto all = [](unsigned word, unsigned flags) { return (word & flags) == flags; };
  unsigned a = 0, b = 0, c = 0, d = 0, savedRegisters = 0;
  if (!__get_cpuid(1, &a, &b, &c, &d) || !all(c, bit_OSXSAVE | bit_FMA)) return 128;
  asm("xgetbv" : "=a"(savedRegisters), "=d"(d) : "c"(0));
  if (!__get_cpuid_count(7, 0, &a, &b, &c, &d) || !all(b, bit_AVX2) || !all(savedRegisters, 0x06)) return 128;
  return all(b, bit_AVX512F | bit_AVX512DQ | bit_AVX512VL) && all(savedRegisters, 0xe0) ? 512 : 256;
}
#endif

static const Kernels& widestKernels() {
#ifdef __x86_64__
  const char* const limit = std::getenv("LUNDFRAME_VECTOR_BITS");
  const int bits = std::min(supportedBits(), limit ? std::atoi(limit) : 512);
  if (bits >= 512) return bits512::all;
  if (bits >= 256) return bits256::all;
#endif
  return bits128::all;
}

const Kernels& selected() {
  static const Kernels& kernels = widestKernels();
  return kernels;
}

} // namespace lundframe::kernels
