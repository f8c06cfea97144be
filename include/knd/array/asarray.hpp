// Arrays over the user's own memory.
#pragma once

#include <knd/array/borrow.hpp>
#include <vector>

namespace knd {
namespace detail {

template <class View, class... Properties>
using space_of_view = std::conditional_t<
    (std::is_same_v<Properties, Kokkos::HostSpace> || ...), host,
    std::conditional_t<
        std::is_same_v<typename View::memory_space, memory_t<device>>, device,
        std::conditional_t<std::is_same_v<typename View::memory_space, Kokkos::HostSpace>, host,
                           typename View::execution_space>>>;

}  // namespace detail

/// Shares a View and keeps it alive. A View that names Kokkos::HostSpace gives a host_array, and
/// one in the default memory space an array; asarray<Space>(view) chooses.
template <class Space = void, class Data, class... Properties>
auto asarray(const Kokkos::View<Data, Properties...>& view) {
  using deduced = detail::space_of_view<Kokkos::View<Data, Properties...>, Properties...>;
  return detail::borrow_view<std::conditional_t<std::is_void_v<Space>, deduced, Space>>(
      view, view.rank());
}

/// Takes a copy of a temporary vector, or of a vector of bool, which is packed.
template <class T, class Allocator>
host_array<T> asarray(const std::vector<T, Allocator>&& values) {
  using stored = std::conditional_t<std::is_same_v<T, bool>, unsigned char, T>;
  const auto copy = [&](const stored* data) {
    return host_array<T>(
        detail::copy_from_host(detail::host_backend(), sizeof(T), shape(values.size()), data));
  };
  if constexpr (std::is_same_v<T, bool>) {
    return copy(detail::heap_vector<stored>(values.begin(), values.end()).data());
  } else {
    return copy(values.data());
  }
}

/// Shares a vector's elements. The vector must outlive the array, and keep its size meanwhile.
template <class Vector, class T = typename Vector::value_type>
  requires std::is_same_v<std::remove_const_t<Vector>,
                          std::vector<T, typename Vector::allocator_type>>
auto asarray(Vector& values) {
  if constexpr (std::is_same_v<T, bool>) {
    return host_array<const bool>(asarray(Vector(values)));  // a write would be lost in the copy
  } else {
    using shared = std::remove_pointer_t<decltype(values.data())>;
    return host_array<shared>(detail::wrap(detail::host_backend(), sizeof(T), values.data(),
                                           shape(values.size()), shape(1), detail::hold_nothing()));
  }
}

/// An array itself, or the values of an expression.
template <array_like X>
auto asarray(const X& x) {
  return x.eval();
}

}  // namespace knd
