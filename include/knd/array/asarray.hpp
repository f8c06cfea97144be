// Arrays over the user's own memory.
#pragma once

#include <knd/array/array.hpp>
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
  using view_type = Kokkos::View<Data, Properties...>;
  using space = std::conditional_t<std::is_void_v<Space>,
                                   detail::space_of_view<view_type, Properties...>, Space>;
  static_assert(Kokkos::SpaceAccessibility<detail::execution_t<space>,
                                           typename view_type::memory_space>::accessible,
                "knd: this space cannot reach the View's memory");
  shape extents;
  shape strides;
  if constexpr (view_type::rank() > 0) {
    for (unsigned axis = 0; axis != view_type::rank(); ++axis) {
      extents.push_back(detail::to_index(view.extent(axis)));
      strides.push_back(detail::to_index(view.stride(axis)));
    }
  }
  using T = typename view_type::value_type;
  return array<T, space>(detail::wrap(detail::backend_of<space>(), sizeof(T), view.data(), extents,
                                      strides, detail::hold(view)));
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
    return copy(std::vector<stored>(values.begin(), values.end()).data());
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
                                           shape(values.size()), shape(1),
                                           detail::view_owner(new detail::view_handle)));
  }
}

/// An array itself, or the values of an expression.
template <array_like X>
auto asarray(const X& x) {
  return x.eval();
}

}  // namespace knd
