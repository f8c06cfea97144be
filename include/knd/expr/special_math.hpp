// Real functions that no vector library offers. They have no branches, so that they vectorise.
#pragma once

#include <knd/core/convert.hpp>
#include <knd/engine/vector_math.hpp>
#include <numbers>

namespace knd::detail::math {

using Kokkos::copysign;
using Kokkos::fabs;

template <class T>
inline constexpr T epsilon = std::numeric_limits<T>::epsilon();
template <class T>
inline constexpr T pi = std::numbers::pi_v<T>;
template <class T>
inline constexpr T ln2 = std::numbers::ln2_v<T>;

template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool is_nan(const T& x) {
  if constexpr (is_complex<T>) {
    return either(is_nan(x.real()), is_nan(x.imag()));
  } else {
    return x != x;  // NOLINT(misc-redundant-expression)
  }
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool is_inf([[maybe_unused]] const T& x) {
  if constexpr (is_complex<T>) {
    return either(is_inf(x.real()), is_inf(x.imag()));
  } else if constexpr (std::is_floating_point_v<T>) {
    return fabs(x) == highest<T>;
  } else {
    return false;
  }
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool is_finite([[maybe_unused]] const T& x) {
  if constexpr (is_complex<T>) {
    return both(is_finite(x.real()), is_finite(x.imag()));
  } else if constexpr (std::is_floating_point_v<T>) {
    return fabs(x) < highest<T>;
  } else {
    return true;
  }
}

/// c0 + c1 t + c2 t^2 + ...
template <class T, class... Rest>
KOKKOS_FORCEINLINE_FUNCTION T polynomial([[maybe_unused]] T t, double c0, Rest... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return static_cast<T>(c0);
  } else {
    return static_cast<T>(c0) + t * polynomial(t, rest...);
  }
}

template <std::floating_point T>
KOKKOS_FORCEINLINE_FUNCTION T logistic(T x) {
  const T small = math::exp(-fabs(x));
  return choose(x < 0, small, T{1}) / (1 + small);
}

template <std::floating_point T>
KOKKOS_FORCEINLINE_FUNCTION T logaddexp(T x, T y) {
  const T gap = choose(x == y, T{0}, fabs(x - y));  // equal infinities have no difference
  return choose(x < y, y, x) + math::log1p(math::exp(-gap));
}

// The long polynomials below interpolate their functions at Chebyshev points.

/// With s = sqrt(4 - log(1 - x^2)), erfinv(x) / (x s) is a smooth function of 1 / s.
template <std::floating_point T>
KOKKOS_FORCEINLINE_FUNCTION T erfinv(T x) {
  const T s = math::sqrt(4 - math::log((1 - x) * (1 + x)));
  T ratio;
  if constexpr (std::is_same_v<T, float>) {
    ratio = polynomial(1 / s - 0.359375F, 0.646730675, -1.7934023, 0.318548118, 21.8162665,
                       -0.848544811, -556.299371, 594.693363, 16120.6442, -48105.2054, -385758.965,
                       1993449.83, 6244258.56, -46370008.0, -49387654.1, 475878319.0);
  } else {
    ratio =
        polynomial(1 / s - 0.328125, 0.70243562092691217, -1.7519388632607765, -1.5643019671765451,
                   16.707871669859731, 76.141578318627526, -311.86991108129726, -3000.5444932060263,
                   10052.187393884991, 103549.42860802998, -417174.98109464661, -3069406.254527141,
                   16740515.532631491, 75059128.311953986, -572768890.96110944, -1555265083.2676263,
                   16649061437.104177, 34501541152.790823, -454674402634.06794, -1074964833590.346,
                   13770093641641.485, 35765003644941.386, -469693141958040.81, -887132743231495.83,
                   15349164709500173.0, 12593981560074512.0, -4.2670726437511424e+17,
                   3546851470926789.3, 9.7658545760858251e+18, -4.2768627211714894e+18,
                   -1.8528183423441863e+20, 8.8532676581865123e+19, 2.9436306704923449e+21,
                   -7.3157772255215356e+20, -3.8446098899661123e+22, -1.2484196637017668e+21,
                   3.8438045394505982e+23, 6.9670840881824957e+22, -2.5483952300186685e+24,
                   -3.9050623338891388e+23, 8.1860675480336233e+24);
  }
  return x * (s * fabs(ratio));  // at 1, s is infinite and the ratio has no meaning
}

/// lgamma(2 + t), for |t| <= 1/2.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T lgamma_near_two(T t) {
  return t * polynomial(t, 0.42278433509846714, 0.32246703342411322, -0.067352301053195639,
                        0.02058080842778338, -7.3855510289355447e-3, 2.8905103308659009e-3,
                        -1.1927539009983087e-3, 5.0966951965266728e-4, -2.2315497746292723e-4,
                        9.9457616921571331e-5, -4.4923727564247653e-5, 2.0506019701747619e-5,
                        -9.4562885151017192e-6, 4.3828545383846668e-6, -1.9743106888421067e-6,
                        9.2428522251622767e-7, -5.8112777689212462e-7, 2.7475390051909664e-7);
}

/// For x > -1/2: Stirling's series from 8 on, and below it gamma's recurrence, to 2.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T lgamma_unreflected(T x) {
  const T whole = math::nearbyint(x);
  const T t = x - whole;
  const auto factor = [&](T k) { return choose(whole > k, t + k, T{1}); };
  const T above = factor(2) * factor(3) * factor(4) * factor(5) * factor(6) * factor(7);
  const T below = choose(whole == 0, fabs(x + x * x), x);
  const bool large = x >= 8;
  const T logarithm = math::log(choose(large, x, choose(whole < 2, below, above)));
  const T r = 1 / choose(large, x, T{8});
  const T series = r * polynomial(r * r, 1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680, 1.0 / 1188,
                                  -691.0 / 360360, 1.0 / 156);
  const T constant = static_cast<T>(0.41893853320467274);  // (log(2 pi) - 1) / 2
  return choose(large, (x - T{0.5}) * (logarithm - 1) + (constant + series),
                lgamma_near_two(t) + choose(whole < 2, -logarithm, logarithm));
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T lgamma_reflected(T x) {
  const bool reflect = x <= T{-0.5};
  const T direct = lgamma_unreflected(choose(reflect, -x, x));
  const T sine = math::sin(pi<T> * (x - math::nearbyint(x)));
  const T reflected = -math::log(choose(reflect, fabs(x * sine) / pi<T>, T{1})) - direct;
  const bool pole = is_inf(x) | (reflect & (sine == 0));
  return choose(pole, T{highest<T>}, choose(reflect, reflected, direct));
}

/// The host's own lgamma is scalar, and its threads would race to write signgam.
template <std::floating_point T>
KOKKOS_FORCEINLINE_FUNCTION T lgamma(T x) {
  KOKKOS_IF_ON_HOST((return static_cast<T>(lgamma_reflected<double>(x));))
  KOKKOS_IF_ON_DEVICE((return Kokkos::lgamma(x);))
}

}  // namespace knd::detail::math
