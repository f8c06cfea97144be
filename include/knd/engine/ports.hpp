// The two ends of every expression: the leaves that read ports, and the stores that write them.
//
// A node has a value_type; `arity` input ports, `bytes` wide in all and `narrowest` at the least;
// a static load() that reads them into `inputs`; and an operator() from those to its value. Loading
// is apart from computing so that a device thread can have all its loads in flight at once.
#pragma once

#include <Kokkos_Core.hpp>
#include <knd/core/dtype.hpp>
#include <knd/core/shape.hpp>
#include <knd/engine/tuple.hpp>

namespace knd::detail {

template <class... Size>
constexpr int smallest(int first, Size... rest) {
  ((first = rest < first ? rest : first), ...);
  return first;
}

/// The width of the vector lanes that hold a T. A struct's members are taken to be floats.
template <class T>
inline constexpr int lane_size = number<T> ? static_cast<int>(sizeof(real_t<T>)) : 4;

/// GCC vectorises no load of a bool, so one is read as its byte.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T read(const T* values, index_t i) {
  if constexpr (std::is_same_v<T, bool>) {
    return reinterpret_cast<const unsigned char*>(values)[i] != 0;
  } else {
    return values[i];
  }
}

/// Reads an array.
template <class T>
struct leaf {
  using value_type = T;
  using inputs = T;
  static constexpr int arity = 1;
  static constexpr int bytes = sizeof(T);
  static constexpr int narrowest = lane_size<T>;

  template <bool InRows>
  KOKKOS_FORCEINLINE_FUNCTION static T load(std::byte* const* ports, index_t i) {
    return read(reinterpret_cast<const T*>(ports[0]), i);
  }
  KOKKOS_FORCEINLINE_FUNCTION T operator()(const T& value) const { return value; }
};

/// Reads a counter: on a device its address is its value, and the host writes it out in rows.
struct counter : leaf<index_t> {
  static constexpr int bytes = 0;

  template <bool InRows>
  KOKKOS_FORCEINLINE_FUNCTION static index_t load(std::byte* const* ports, index_t i) {
    if constexpr (InRows) {
      return leaf::load<true>(ports, i);
    } else {
      return reinterpret_cast<index_t>(ports[0]);
    }
  }
};

/// The same value everywhere.
template <class T>
struct constant {
  using value_type = T;
  using inputs = bool;  // unused
  static constexpr int arity = 0;
  static constexpr int bytes = 0;
  static constexpr int narrowest = 8;

  template <bool InRows>
  KOKKOS_FORCEINLINE_FUNCTION static bool load(std::byte* const* /*ports*/, index_t /*i*/) {
    return false;
  }
  KOKKOS_FORCEINLINE_FUNCTION T operator()(bool /*unused*/) const { return value; }

  T value;
};

/// The value of a node that has several outputs, or none.
template <class... T>
struct outputs {
  tuple<T...> values;
};

template <class T>
struct store {
  static constexpr int count = 1;
  static constexpr int bytes = sizeof(T);
  static constexpr int narrowest = lane_size<T>;

  KOKKOS_FORCEINLINE_FUNCTION static void put(std::byte* const* ports, index_t i, const T& value) {
    reinterpret_cast<T*>(ports[0])[i] = value;
  }
};

template <class... T>
struct store<outputs<T...>> {
  static constexpr int count = sizeof...(T);
  static constexpr int bytes = (0 + ... + store<T>::bytes);
  static constexpr int narrowest = smallest(8, lane_size<T>...);

  KOKKOS_FORCEINLINE_FUNCTION static void put(std::byte* const* ports, index_t i,
                                              const outputs<T...>& all) {
    put_each(ports, i, all.values);
  }

  template <std::size_t... I>
  KOKKOS_FORCEINLINE_FUNCTION static void put_each(
      [[maybe_unused]] std::byte* const* ports, [[maybe_unused]] index_t i,
      [[maybe_unused]] const indexed_tuple<std::index_sequence<I...>, T...>& values) {
    (store<T>::put(ports + I, i, get<I>(values)), ...);
  }
};

}  // namespace knd::detail
