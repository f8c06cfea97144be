#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <utility>

namespace knd::detail {

template <std::size_t I, class T>
struct member {
  T value;
};

template <class Indices, class... T>
struct indexed_tuple;

template <std::size_t... I, class... T>
struct indexed_tuple<std::index_sequence<I...>, T...> : member<I, T>... {};

/// Unlike std::tuple, this is trivially copyable, usable on a device and quick to compile.
template <class... T>
using tuple = indexed_tuple<std::index_sequence_for<T...>, T...>;

template <std::size_t I, class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T& get(member<I, T>& m) {
  return m.value;
}

template <std::size_t I, class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr const T& get(const member<I, T>& m) {
  return m.value;
}

}  // namespace knd::detail
