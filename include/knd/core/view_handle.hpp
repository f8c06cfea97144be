#pragma once

#include <Kokkos_Core.hpp>
#include <knd/core/backend.hpp>
#include <knd/core/lanes.hpp>

namespace knd::detail {

struct view_handle {
  Kokkos::View<std::byte*, Kokkos::AnonymousSpace> bytes;
  mutable lane_record lanes{};
};

/// `unmanaged`, made to share the ownership that `owner` has. Kokkos has no public way to do it,
/// and this is knd's one use of its internals.
template <class View, class Owner>
View with_owner(const View& unmanaged, const Owner& owner) {
#ifdef KOKKOS_ENABLE_IMPL_VIEW_LEGACY
  return View(owner.impl_track(), unmanaged.impl_map());
#else
  return View(typename View::data_handle_type(owner.impl_track(), unmanaged.data()),
              unmanaged.mapping());
#endif
}

/// For memory that the user keeps alive.
view_owner hold_nothing();

/// Keeps the memory of any View alive.
template <class View>
view_owner hold(const View& view) {
  return view_owner(on_heap<view_handle>(
      1, [&] { return new view_handle{with_owner(decltype(view_handle::bytes)(), view)}; }));
}

}  // namespace knd::detail
