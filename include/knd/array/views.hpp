// An array as the Kokkos::View or mdspan that a user's kernel takes.
#pragma once

#include <knd/core/layout.hpp>
#include <knd/core/space.hpp>
#include <knd/core/storage.hpp>
#include <knd/core/strided.hpp>
#include <knd/core/view_handle.hpp>

namespace knd::detail {

template <class T, std::size_t Rank>
struct view_data {
  using type = typename view_data<T*, Rank - 1>::type;
};
template <class T>
struct view_data<T, 0> {
  using type = T;
};

/// The space argument of an array's Views. asarray maps it back to the same Space.
template <class Space>
using view_space_t = std::conditional_t<std::is_same_v<Space, host>, Kokkos::HostSpace,
                                        Kokkos::Device<execution_t<Space>, memory_t<Space>>>;

template <class T, std::size_t Rank, class Layout, class Space>
using view_t = Kokkos::View<typename view_data<T, Rank>::type, Layout, view_space_t<Space>>;

/// The strides in elements. Throws unless the rank is `rank`.
shape strides_of_rank(const strided& a, std::size_t rank, const char* operation);
/// The same, made positive. Throws if they cannot be, or if the array is not dense in `layout`.
shape strides_for_view(const strided& a, std::size_t rank, std::optional<order> layout);

template <class View>
View sharing(const strided& a, const View& unmanaged) {
  return a.memory ? with_owner(unmanaged, a.memory->view().bytes) : unmanaged;
}

template <class T, std::size_t Rank, class Layout, class Space>
view_t<T, Rank, Layout, Space> to_view(const strided& a) {
  static_assert(Rank <= 8, "knd: a Kokkos::View has at most 8 axes; use mdspan");
  constexpr bool is_strided = std::is_same_v<Layout, Kokkos::LayoutStride>;
  constexpr order dense = std::is_same_v<Layout, Kokkos::LayoutLeft> ? order::f : order::c;
  const shape strides = strides_for_view(a, Rank, is_strided ? std::nullopt : std::optional(dense));
  Layout layout;
  for (int axis = 0; axis < a.rank(); ++axis) {
    layout.dimension[axis] = static_cast<std::size_t>(a.extents[axis]);
    if constexpr (is_strided) layout.stride[axis] = static_cast<std::size_t>(strides[axis]);
  }
  return sharing(a, view_t<T, Rank, Layout, Space>(reinterpret_cast<T*>(a.data), layout));
}

template <class T, std::size_t Rank, class Space>
strided_mdspan<T, Rank, memory_t<Space>> to_mdspan(const strided& a) {
  using result = strided_mdspan<T, Rank, memory_t<Space>>;
  const shape strides = strides_of_rank(a, Rank, "mdspan");
  const auto mapping = [&]<std::size_t... Axis>(std::index_sequence<Axis...>) {
    return typename result::mapping_type(typename result::extents_type(a.extents[Axis]...),
                                         {strides[Axis]...});
  }(std::make_index_sequence<Rank>());
  const typename result::data_handle_type memory(
      reinterpret_cast<T*>(a.data) - mapping.origin(),
      static_cast<std::size_t>(mapping.required_span_size()));
  return result(sharing(a, memory), mapping);
}

}  // namespace knd::detail
