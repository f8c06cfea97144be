// Vector functions of knd's own. GCC emits a clone of each for every x86 vector width.
#include <cmath>
#include <knd/engine/vector_math.hpp>

#if KND_VECTOR_ABI
namespace knd::detail::math {

#define KND_CLONED(name, ...)                          \
  float vector_##name(float x) { return __VA_ARGS__; } \
  double vector_##name(double x) { return __VA_ARGS__; }

KND_CLONED(sqrt, std::sqrt(x))
KND_CLONED(rsqrt, 1 / std::sqrt(x))
KND_CLONED(floor, std::floor(x))
KND_CLONED(ceil, std::ceil(x))
KND_CLONED(trunc, std::trunc(x))
KND_CLONED(nearbyint, std::rint(x))

float vector_pow_uniform(float x, float y) { return pow_with_short_cuts(x, y); }
double vector_pow_uniform(double x, double y) { return pow_with_short_cuts(x, y); }

}  // namespace knd::detail::math
#endif
