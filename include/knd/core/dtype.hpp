#pragma once

#include <cstdint>
#include <type_traits>

namespace Kokkos {
template <class Real>
class complex;
}

namespace knd {

/// In the order of promotion.
enum class kind : std::uint8_t { boolean, integer, floating, complex, opaque };

/// An element type as a run-time value, for files and printing.
struct dtype {
  knd::kind kind = knd::kind::opaque;
  bool is_signed = false;
  int itemsize = 0;

  friend bool operator==(const dtype&, const dtype&) = default;
};

/// NumPy's name: "bool", "uint8", "float64", "complex64"; or "struct".
const char* name(dtype type);

namespace detail {

template <class T>
struct real_of {
  using type = T;
};
template <class Real>
struct real_of<Kokkos::complex<Real>> {
  using type = Real;
};

/// The type of a complex number's parts; any other type itself.
template <class T>
using real_t = typename real_of<T>::type;

template <class T>
inline constexpr bool is_complex = !std::is_same_v<T, real_t<T>>;

template <class T>
inline constexpr kind kind_of = std::is_same_v<T, bool>       ? kind::boolean
                                : std::is_integral_v<T>       ? kind::integer
                                : std::is_floating_point_v<T> ? kind::floating
                                : is_complex<T>               ? kind::complex
                                                              : kind::opaque;

template <class T>
concept number = kind_of<T> != kind::opaque;

template <class T>
concept inexact = kind_of<T> == kind::floating || kind_of<T> == kind::complex;

/// False for long double and its like, which promotion, files and printing have no type for.
template <class T>
inline constexpr bool has_usual_width =
    !number<T> || (sizeof(real_t<T>) <= 8 && (!inexact<T> || sizeof(real_t<T>) >= 4));

}  // namespace detail

template <class T>
inline constexpr dtype dtype_of{detail::kind_of<std::remove_const_t<T>>,
                                std::is_signed_v<detail::real_t<std::remove_const_t<T>>>,
                                static_cast<int>(sizeof(T))};

}  // namespace knd
