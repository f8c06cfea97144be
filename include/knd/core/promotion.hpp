#pragma once

#include <cstdint>
#include <knd/core/dtype.hpp>
#include <knd/core/shape.hpp>
#include <type_traits>

namespace knd {
namespace detail {

constexpr int larger(int a, int b) { return a > b ? a : b; }

/// The size of the smallest real floating type that NumPy deems to hold a type.
constexpr int floating_size(dtype type) {
  if (type.kind == kind::complex) return type.itemsize / 2;
  if (type.kind == kind::floating) return type.itemsize;
  return type.itemsize <= 2 ? 4 : 8;
}

/// NumPy 2's promote_types.
constexpr dtype promote(dtype a, dtype b) {
  if (a.kind < b.kind) return promote(b, a);
  if (b.kind == kind::boolean) return a;
  if (a.kind != kind::integer) {
    const int parts = a.kind == kind::complex ? 2 : 1;
    return {a.kind, true, parts * larger(floating_size(a), floating_size(b))};
  }
  if (a.is_signed == b.is_signed) return {a.kind, a.is_signed, larger(a.itemsize, b.itemsize)};
  const int size = a.is_signed ? larger(a.itemsize, 2 * b.itemsize)  //
                               : larger(b.itemsize, 2 * a.itemsize);
  return size <= 8 ? dtype{kind::integer, true, size} : dtype_of<double>;
}

/// An array's type combined with a C++ scalar's, of which only the kind counts.
constexpr dtype promote_weak(dtype strong, kind weak) {
  if (weak <= strong.kind) return strong;
  if (weak == kind::integer) return dtype_of<std::int64_t>;
  if (weak == kind::floating) return dtype_of<double>;
  return {kind::complex, true, strong.kind == kind::floating ? 2 * strong.itemsize : 16};
}

template <int Size>
using signed_of_size = std::conditional_t<
    Size == 1, std::int8_t,
    std::conditional_t<Size == 2, std::int16_t,
                       std::conditional_t<Size == 4, std::int32_t, std::int64_t>>>;

template <int Size>
using unsigned_of_size = std::make_unsigned_t<signed_of_size<Size>>;

template <kind Kind, bool Signed, int Size>
using type_of = std::conditional_t<
    Kind == kind::boolean, bool,
    std::conditional_t<
        Kind == kind::integer,
        std::conditional_t<Signed, signed_of_size<Size>, unsigned_of_size<Size>>,
        std::conditional_t<Kind == kind::floating, std::conditional_t<Size == 4, float, double>,
                           Kokkos::complex<std::conditional_t<Size == 8, float, double>>>>>;

/// Stands for a C++ scalar of type T in promote_t.
template <class T>
struct weak {};

template <class T>
inline constexpr dtype strong_dtype = dtype_of<T>;
template <class T>
inline constexpr dtype strong_dtype<weak<T>> = dtype_of<bool>;
template <class T>
inline constexpr kind weak_kind = kind::boolean;
template <class T>
inline constexpr kind weak_kind<weak<T>> = kind_of<T>;

template <class... T>
constexpr dtype promote_all() {
  dtype result = dtype_of<bool>;
  ((result = promote(result, strong_dtype<T>)), ...);
  ((result = promote_weak(result, weak_kind<T>)), ...);
  return result;
}

template <class... T>
struct promoted {
  static constexpr dtype result = promote_all<T...>();
  static_assert(result.kind != kind::opaque,
                "knd: a struct has no arithmetic; use knd::map or knd::field");
  using type = type_of<result.kind, result.is_signed, result.itemsize>;
};

// One type stays itself, so structs pass and long long does not become long.
template <class T, class... Same>
  requires(std::is_same_v<T, Same> && ...)
struct promoted<T, Same...> {
  using type = T;
};

template <class T, class... Same>
  requires(std::is_same_v<weak<T>, Same> && ...)
struct promoted<weak<T>, Same...> : promoted<bool, weak<T>> {};

}  // namespace detail

/// NumPy 2's result type for arrays of these element types.
template <class... T>
using promote_t = typename detail::promoted<T...>::type;

namespace detail {

/// What sqrt or exp gives. Where NumPy would give float16, this is float.
template <class T>
using floating_t =
    std::conditional_t<inexact<T>, T, type_of<kind::floating, true, sizeof(T) <= 2 ? 4 : 8>>;

/// What true division or a mean gives.
template <class T>
using quotient_t = std::conditional_t<inexact<T>, T, double>;

/// What a sum or a product gives.
template <class T>
using total_t = std::conditional_t<
    inexact<T>, T,
    std::conditional_t<integer<T> && std::is_unsigned_v<T>, std::uint64_t, std::int64_t>>;

/// The double-precision type of the same kind, which float sums accumulate in.
template <class T>
using wide_t = std::conditional_t<inexact<T>, type_of<kind_of<T>, true, is_complex<T> ? 16 : 8>, T>;

/// Whether a write may convert From to To without astype.
template <class From, class To>
concept same_kind =
    std::is_same_v<From, To> || (number<From> && number<To> && kind_of<From> <= kind_of<To>);

}  // namespace detail
}  // namespace knd
