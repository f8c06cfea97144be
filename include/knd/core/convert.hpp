#pragma once

#include <Kokkos_Core.hpp>
#include <knd/core/error.hpp>
#include <knd/core/promotion.hpp>

namespace knd::detail {

/// `&&` and `||` without a branch. Between two calls, Clang takes a bare `&` or `|` for a slip.
KOKKOS_FORCEINLINE_FUNCTION bool both(bool a, bool b) { return a & b; }
KOKKOS_FORCEINLINE_FUNCTION bool either(bool a, bool b) { return a | b; }

/// `condition ? a : b`. On the host it is done in bits: a compiler moves the arithmetic of a
/// plain choice into its branches, and then may not vectorise them, since they could trap.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T choose(bool condition, const T& a, const T& b) {
  if constexpr (is_complex<T>) {
    return T(choose(condition, a.real(), b.real()), choose(condition, a.imag(), b.imag()));
  } else if constexpr (std::is_floating_point_v<T> || integer<T>) {
    KOKKOS_IF_ON_HOST(({
      using bits = unsigned_of_size<sizeof(T)>;
      // Not `condition ? -1 : 0`, which GCC would turn back into a branch.
      const auto mask = static_cast<bits>(-static_cast<bits>(condition));
      return Kokkos::bit_cast<T>(static_cast<bits>((Kokkos::bit_cast<bits>(a) & mask) |
                                                   (Kokkos::bit_cast<bits>(b) & ~mask)));
    }))
    KOKKOS_IF_ON_DEVICE((return condition ? a : b;))
  } else {
    return condition ? a : b;
  }
}

template <class T>
inline constexpr T lowest =
    std::numeric_limits<T>::has_infinity ? static_cast<T>(-std::numeric_limits<T>::infinity())
                                         : std::numeric_limits<T>::lowest();
template <class T>
inline constexpr T highest =
    std::numeric_limits<T>::has_infinity ? std::numeric_limits<T>::infinity()
                                         : std::numeric_limits<T>::max();

/// Truncates towards zero. C++ leaves the rest undefined; here it saturates, and NaN gives 0.
template <class To, class From>
KOKKOS_FORCEINLINE_FUNCTION To saturate(From x) {
  constexpr auto floor = static_cast<From>(lowest<To>);
  constexpr auto ceiling = static_cast<From>((highest<To> >> 1) + 1) * 2;
  const auto inside = static_cast<To>(choose((x > floor) & (x < ceiling), x, From{0}));
  return choose(x <= floor, To{lowest<To>}, choose(x >= ceiling, To{highest<To>}, inside));
}

/// One element of astype.
template <class To, class From>
KOKKOS_FORCEINLINE_FUNCTION To convert(const From& x) {
  if constexpr (std::is_same_v<To, From>) {
    return x;
  } else if constexpr (is_complex<From> && is_complex<To>) {
    return To(static_cast<real_t<To>>(x.real()), static_cast<real_t<To>>(x.imag()));
  } else if constexpr (is_complex<From> && std::is_same_v<To, bool>) {
    return (x.real() != 0) | (x.imag() != 0);
  } else if constexpr (is_complex<From>) {
    return convert<To>(x.real());
  } else if constexpr (is_complex<To>) {
    return To(static_cast<real_t<To>>(x), 0);
  } else if constexpr (std::is_floating_point_v<From> && integer<To>) {
    return saturate<To>(x);
  } else {
    return static_cast<To>(x);
  }
}

/// a < b by value, whatever the signedness of two integer types.
template <class A, class B>
KOKKOS_FORCEINLINE_FUNCTION constexpr bool integer_less(A a, B b) {
  if constexpr (std::is_signed_v<A> == std::is_signed_v<B>) {
    return a < b;
  } else if constexpr (std::is_signed_v<A>) {
    return (a < 0) | (static_cast<std::make_unsigned_t<A>>(a) < b);
  } else {
    return (b >= 0) & (a < static_cast<std::make_unsigned_t<B>>(b));
  }
}

/// A C++ scalar in an array's type. An integer that does not fit throws, as in NumPy 2.
template <class To, class From>
To convert_scalar(const From& x, const char* operation) {
  if constexpr (integer<From> && integer<To>) {
    if (integer_less(x, lowest<To>) || integer_less(highest<To>, x)) {
      fail<value_error>(operation, "the integer ", +x, " is out of bounds for ",
                        name(dtype_of<To>));
    }
  }
  return convert<To>(x);
}

}  // namespace knd::detail
