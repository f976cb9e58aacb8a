#include "kernels.h"

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <utility>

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

static const Kernels& widestKernels() {
#ifdef __x86_64__
  const char* limit = std::getenv("LUNDFRAME_VECTOR_BITS");
  const int bits = limit ? std::atoi(limit) : 512;
  if (bits >= 512 && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) return bits512::all;
  if (bits >= 256 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return bits256::all;
#endif
  return bits128::all;
}

const Kernels& selected() {
  static const Kernels& kernels = widestKernels();
  return kernels;
}

} // namespace lundframe::kernels
