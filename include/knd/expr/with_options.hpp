// The elementwise functions that do not fit the table: they take options, or three operands.
#pragma once

#include <cmath>
#include <knd/expr/division.hpp>
#include <knd/expr/table.hpp>
#include <optional>

namespace knd {
namespace detail::fn {

struct where {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(bool condition, const T& x, const T& y) const {
    return choose(condition, x, y);
  }
};

struct clip {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T x, T low, T high) const {
    return scalar::minimum(scalar::maximum(x, low), high);
  }
};

/// Rounds to a multiple of down / up, which are apart so that neither is a rounded fraction.
template <class Real>
struct round_to {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T x) const {
    if constexpr (is_complex<T>) {
      return T((*this)(x.real()), (*this)(x.imag()));
    } else if constexpr (std::is_floating_point_v<T>) {
      const T shifted = x * up / down;
      return choose(math::is_finite(shifted), math::nearbyint(shifted) * down / up, x);
    } else {
      return choose(down == 1, x, convert<T>((*this)(static_cast<Real>(x))));
    }
  }
  Real up, down;
};

template <class Real>
struct nan_to_num {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T x) const {
    if constexpr (is_complex<T>) {
      return T((*this)(x.real()), (*this)(x.imag()));
    } else {
      return choose(math::is_nan(x), nan,
                    choose(math::is_inf(x), choose(x > 0, posinf, neginf), x));
    }
  }
  Real nan, posinf, neginf;
};

template <class Real>
struct isclose {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(T x, T y) const {
    const bool near = both(scalar::abs(x - y) <= atol + rtol * scalar::abs(y), math::is_finite(y));
    return either(near | scalar::equal(x, y),
                  both((equal_nan != 0) & math::is_nan(x), math::is_nan(y)));
  }
  Real rtol, atol;
  Real equal_nan;  // GCC does not vectorise a loop that mixes a bool with comparisons
};

/// A bound of clip. As in NumPy, an integer beyond the end of the type that it guards is no bound.
template <class T, bool Upper, class Bound>
decltype(auto) clip_bound([[maybe_unused]] const Bound& bound) {
  constexpr real_t<T> end = Upper ? highest<real_t<T>> : lowest<real_t<T>>;
  if constexpr (std::is_same_v<Bound, all_t>) {
    if constexpr (is_complex<T>)
      return T(end, end);
    else
      return T{end};
  } else if constexpr (integer<T> && integer<Bound>) {
    const bool beyond = Upper ? integer_less(end, bound) : integer_less(bound, end);
    return T{beyond ? end : convert_scalar<T>(bound, "clip")};
  } else {
    return bound;
  }
}

}  // namespace detail::fn

/// x where the condition holds, and y elsewhere.
template <class C, class X, class Y>
  requires(array_like<C> || array_like<X> || array_like<Y>)
auto where(const C& condition, const X& x, const Y& y) {
  using result = detail::rule::common<X, Y>;
  return detail::apply_as<bool, result, result>("where", detail::fn::where{}, condition, x, y);
}

/// minimum(maximum(x, low), high). knd::_ leaves a bound out.
template <array_like X, class Low, class High = all_t>
auto clip(const X& x, const Low& low, const High& high = _) {
  using T = detail::rule::common<X, std::conditional_t<std::is_same_v<Low, all_t>, X, Low>,
                                 std::conditional_t<std::is_same_v<High, all_t>, X, High>>;
  return detail::apply_as<T, T, T>("clip", detail::fn::clip{}, x,
                                   detail::fn::clip_bound<T, false>(low),
                                   detail::fn::clip_bound<T, true>(high));
}

/// To this many decimal places, which may be negative; a half goes to the even neighbour.
template <array_like X>
auto round(const X& x, int decimals) {
  using real = detail::real_t<detail::quotient_t<typename X::value_type>>;
  const auto ten_to = [](double power) {
    return static_cast<real>(std::pow(10.0, power > 0 ? power : 0));
  };
  detail::fn::round_to<real> function{ten_to(decimals), ten_to(-1.0 * decimals)};
  // Past the type's range, any unit that rounds every number to 0 will do.
  if (std::isinf(function.down)) function = {real{0.25}, std::numeric_limits<real>::max()};
  return detail::elementwise<detail::rule::promoted>("round", function, x);
}

/// Replaces NaN and the infinities; the latter, by default, with the largest finite numbers.
template <array_like X>
auto nan_to_num(const X& x, [[maybe_unused]] double nan = 0,
                [[maybe_unused]] std::optional<double> posinf = {},
                [[maybe_unused]] std::optional<double> neginf = {}) {
  if constexpr (detail::inexact<typename X::value_type>) {
    using real = detail::real_t<typename X::value_type>;
    constexpr double largest = std::numeric_limits<real>::max();
    const detail::fn::nan_to_num<real> function{static_cast<real>(nan),
                                                static_cast<real>(posinf.value_or(largest)),
                                                static_cast<real>(neginf.value_or(-largest))};
    return detail::elementwise<detail::rule::promoted>("nan_to_num", function, x);
  } else {
    return astype<typename X::value_type>(x);
  }
}

/// Whether |x - y| <= atol + rtol |y|.
template <class X, class Y>
  requires detail::array_operands<X, Y>
auto isclose(const X& x, const Y& y, double rtol = 1e-5, double atol = 1e-8,
             bool equal_nan = false) {
  using real = detail::real_t<detail::rule::quotient::operand<X, X, Y>>;
  const detail::fn::isclose<real> function{static_cast<real>(rtol), static_cast<real>(atol),
                                           static_cast<real>(equal_nan)};
  return detail::elementwise<detail::rule::quotient>("isclose", function, x, y);
}

}  // namespace knd
