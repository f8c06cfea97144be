// Arrays over a DynRankView, an mdspan or a pointer.
#pragma once

#include <knd/array/asarray.hpp>
#include <knd/array/borrow.hpp>

namespace Kokkos {
// Declared here so that only its users pay for its header.
template <class Data, class... Properties>
class DynRankView;
}  // namespace Kokkos

namespace knd {
namespace detail {

template <class Owner>
concept owning_pointer = std::is_convertible_v<Owner, std::shared_ptr<const void>>;

/// Kokkos' mdspan, the standard's or any other.
template <class M>
concept mdspan_like = requires(const M& m) {
  m.data_handle();
  m.mapping();
  m.accessor();
};

/// Space, for memory whose type does not tell host from device on every build.
template <class Space>
struct named {
  static_assert(!std::is_void_v<Space>,
                "knd: say where a pointer's or an mdspan's memory lies, with "
                "asarray<knd::host>(...) or asarray<knd::device>(...)");
  using space = std::conditional_t<std::is_void_v<Space>, host, Space>;
};

template <class Space, class Part>
constexpr void require_reach_if_known() {
  if constexpr (requires { typename Part::memory_space; }) {
    require_reach<Space, typename Part::memory_space>();
  }
}

template <class Handle>
view_owner hold_handle([[maybe_unused]] const Handle& handle) {
  if constexpr (Kokkos::is_view_v<Handle>) {
    return hold(handle);
  } else if constexpr (std::is_pointer_v<Handle>) {
    return hold_owner(nullptr, "asarray");
  } else {
    return hold_owner(make_heap_shared<Handle>(handle), "asarray");
  }
}

template <class M, std::size_t... Axis>
foreign elements_of(const M& m, std::index_sequence<Axis...>) {
  using T = typename M::element_type;
  // Not access(), which Kokkos refuses on the host for a device's memory.
  const auto address = [&m](auto offset) {
    return static_cast<T*>(m.accessor().offset(m.data_handle(), static_cast<std::size_t>(offset)));
  };
  foreign elements = foreign::of(address(0));
  elements.extents = shape(m.extent(Axis)...);
  elements.strides = shape(m.mapping().stride(Axis)...);
  if (m.size() == 0) return elements;
  // Neither the mapping need start at 0, nor the accessor step by one element.
  elements.data = address(m.mapping()(static_cast<typename M::index_type>(Axis * 0)...));
  if (m.mapping().required_span_size() > 1) {
    const index_t step = address(1) - address(0);
    for (int axis = 0; step != 1 && axis < elements.strides.size(); ++axis) {
      elements.strides[axis] *= step;
    }
  }
  return elements;
}

}  // namespace detail

/// Shares a DynRankView and keeps it alive. The space is chosen as for a View.
template <class Space = void, class Data, class... Properties>
auto asarray(const Kokkos::DynRankView<Data, Properties...>& view) {
  using view_type = Kokkos::DynRankView<Data, Properties...>;
  using deduced = detail::space_of_view<view_type, Properties...>;
  if (std::is_same_v<typename view_type::array_layout, Kokkos::LayoutRight> &&
      (view.rank() == 2 || view.rank() == 3) && view.extent(0) > 1 && view.size() > 0 &&
      view.stride(0) != view.extent(1) * view.extent(2)) {
    detail::fail<value_error>("asarray",
                              "Kokkos' subscript ignores the padding of this LayoutRight "
                              "DynRankView, but its strides do not; allocate it without padding");
  }
  return detail::borrow_view<std::conditional_t<std::is_void_v<Space>, deduced, Space>>(
      view.ConstDownCast(), view.rank());
}

/// Shares the elements of an mdspan of any strided layout, and keeps a copy of its data handle.
template <class Space = void, detail::mdspan_like M>
auto asarray(const M& m) {
  using space = typename detail::named<Space>::space;
  using T = typename M::element_type;
  constexpr bool is_strided = M::mapping_type::is_always_strided();
  constexpr bool is_plain = std::is_same_v<typename M::reference, T&>;
  static_assert(is_strided, "knd: an array cannot share an mdspan whose layout has no strides");
  static_assert(is_plain, "knd: an array can share only an mdspan whose accessor returns a T&");
  detail::require_reach_if_known<space, typename M::accessor_type>();
  detail::require_reach_if_known<space, typename M::data_handle_type>();
  if constexpr (is_strided && is_plain) {
    return array<T, space>(detail::borrow(
        detail::backend_of<space>(), detail::elements_of(m, std::make_index_sequence<M::rank()>()),
        detail::hold_handle(m.data_handle()), "asarray"));
  } else {
    return array<T, space>();
  }
}

/// Shares the elements at `data`, whose strides count elements and may be negative or zero. The
/// owner, a shared_ptr or a unique_ptr, lives until no array, View or queued kernel needs them.
template <class Space = void, class T, detail::owning_pointer Owner = std::nullptr_t>
auto asarray(T* data, const shape& extents, const shape& strides, Owner&& owner = nullptr) {
  using space = typename detail::named<Space>::space;
  detail::foreign elements = detail::foreign::of(data);
  elements.extents = extents;
  elements.strides = strides;
  return array<T, space>(detail::borrow(detail::backend_of<space>(), elements,
                                        detail::hold_owner(std::forward<Owner>(owner), "asarray"),
                                        "asarray"));
}

/// The same, in C order.
template <class Space = void, class T, detail::owning_pointer Owner = std::nullptr_t>
auto asarray(T* data, const shape& extents, Owner&& owner = nullptr) {
  return asarray<Space>(data, extents, detail::c_strides(extents, "asarray"),
                        std::forward<Owner>(owner));
}

}  // namespace knd
