// The checks and the ownership behind every array over the user's own memory.
#pragma once

#include <knd/array/array.hpp>
#include <memory>

namespace knd::detail {

/// Elements that knd did not allocate.
struct foreign {
  template <class T>
  static foreign of(T* first) {
    return {first, sizeof(T), alignof(T), {}, {}};
  }

  const void* data;  // the element whose indices are all 0
  int itemsize;
  int alignment;
  shape extents;
  shape strides;  // in elements
};

/// The strides in elements of C order.
shape c_strides(const shape& extents, const char* operation);

/// Holds `owner`, which may be empty, in a way that Views can share. Before letting it go, it waits
/// for all queued work.
view_owner hold_owner(std::shared_ptr<const void> owner, const char* operation);

/// Throws if the pointer is null or misaligned, or if the strides do not fit the shape.
strided borrow(backend& where, foreign elements, view_owner owner, const char* operation);

template <class Space, class Memory>
constexpr void require_reach() {
  static_assert(Kokkos::SpaceAccessibility<execution_t<Space>, Memory>::accessible,
                "knd: this space cannot reach that memory");
}

/// The first `rank` axes of a View.
template <class Space, class View>
auto borrow_view(const View& view, [[maybe_unused]] std::size_t rank) {
  require_reach<Space, typename View::memory_space>();
  foreign elements = foreign::of(view.data());
  if constexpr (View::rank() > 0) {
    for (unsigned axis = 0; axis != rank; ++axis) {
      elements.extents.push_back(to_index(view.extent(axis)));
      elements.strides.push_back(to_index(view.stride(axis)));
    }
  }
  return array<typename View::value_type, Space>(
      borrow(backend_of<Space>(), elements, hold(view), "asarray"));
}

}  // namespace knd::detail
