// Vector functions of knd's own. GCC emits a clone of each for every x86 vector width.
#include <cmath>
#include <knd/engine/vector_math.hpp>

#if KND_VECTOR_ABI
namespace knd::detail::math {

float vector_sqrt(float x) { return std::sqrt(x); }
double vector_sqrt(double x) { return std::sqrt(x); }

float vector_pow_uniform(float x, float y) { return pow_with_short_cuts(x, y); }
double vector_pow_uniform(double x, double y) { return pow_with_short_cuts(x, y); }

}  // namespace knd::detail::math
#endif
