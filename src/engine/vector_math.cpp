// Vector functions of knd's own. GCC emits a clone of each for every x86 vector width.
#include <cmath>
#include <knd/engine/vector_math.hpp>

#if KND_VECTOR_ABI
namespace knd::detail::math {
namespace {

// The C library takes a step for each bit of the quotient. While that is a whole number of T, it is
// right or one too large, and a fused multiply-add gives what is left exactly.
template <class T>
T quick_fmod(T x, T y) {
  const T size = std::fabs(x);
  const T period = std::fabs(y);
  const T turns = std::trunc(size / period);
  if (!(turns * std::numeric_limits<T>::epsilon() < 1) || std::isinf(y)) return std::fmod(x, y);
  const T rest = std::fma(-turns, period, size);
  return std::copysign(rest < 0 ? rest + period : rest, x);
}

}  // namespace

#define KND_CLONED(name, ...)                          \
  float vector_##name(float x) { return __VA_ARGS__; } \
  double vector_##name(double x) { return __VA_ARGS__; }

KND_CLONED(sqrt, std::sqrt(x))
KND_CLONED(rsqrt, 1 / std::sqrt(x))
KND_CLONED(floor, std::floor(x))
KND_CLONED(ceil, std::ceil(x))
KND_CLONED(trunc, std::trunc(x))
KND_CLONED(nearbyint, std::rint(x))

float vector_fmod(float x, float y) { return quick_fmod(x, y); }
double vector_fmod(double x, double y) { return quick_fmod(x, y); }

float vector_pow_uniform(float x, float y) { return pow_with_short_cuts(x, y); }
double vector_pow_uniform(double x, double y) { return pow_with_short_cuts(x, y); }

}  // namespace knd::detail::math
#endif
