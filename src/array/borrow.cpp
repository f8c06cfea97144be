#include <algorithm>
#include <knd/array/borrow.hpp>

namespace knd::detail {
namespace {

struct kept_owner {
  kept_owner() = default;
  kept_owner(const kept_owner&) = delete;
  kept_owner& operator=(const kept_owner&) = delete;
  // The owner may free or reuse the memory at once, and kernels on any instance may still use it.
  ~kept_owner() { Kokkos::fence("knd::release_owner"); }

  std::shared_ptr<const void> owner;
};

// Makes every stride, and the distance between any two elements, fit 64 bits as bytes.
void bound_strides(foreign& a, bool empty, const char* operation) {
  index_t room = std::numeric_limits<index_t>::max() / a.itemsize - 1;
  for (int axis = 0; axis < a.extents.size(); ++axis) {
    const index_t steps = empty ? 0 : a.extents[axis] - 1;
    const index_t limit = room / std::max<index_t>(steps, 1);
    if (-limit <= a.strides[axis] && a.strides[axis] <= limit) {
      room -= std::abs(a.strides[axis]) * steps;
    } else if (steps == 0) {
      a.strides[axis] = 1;  // a stride that is never taken may hold anything
    } else {
      fail<shape_error>(operation, "the span in bytes of shape ", a.extents, " with strides ",
                        a.strides, " overflows 64 bits");
    }
  }
}

}  // namespace

shape c_strides(const shape& extents, const char* operation) {
  element_count(extents, operation);
  shape strides = extents;
  index_t stride = 1;
  for (int axis = extents.size() - 1; axis >= 0; --axis) {
    strides[axis] = stride;
    stride *= std::max<index_t>(extents[axis], 1);
  }
  return strides;
}

view_owner hold_owner(std::shared_ptr<const void> owner, const char* operation) {
  // A null pointer may still have a deleter to run.
  if (owner.use_count() == 0) return hold_nothing();
  require_kokkos(operation);
  const Kokkos::View<kept_owner, Kokkos::HostSpace> kept(
      Kokkos::view_alloc("knd::owner", Kokkos::SequentialHostInit));
  kept.data()->owner = std::move(owner);
  return hold(kept);
}

strided borrow(backend& where, foreign elements, view_owner owner, const char* operation) {
  const bool empty = element_count(elements.extents, operation) == 0;
  if (elements.strides.size() != elements.extents.size()) {
    fail<shape_error>(operation, "shape ", elements.extents, " and strides ", elements.strides,
                      " differ in rank");
  }
  if (!empty && elements.data == nullptr) {
    fail<value_error>(operation, "the elements of shape ", elements.extents,
                      " lie at a null pointer");
  }
  const auto address = reinterpret_cast<std::uintptr_t>(elements.data);
  if (!empty && address % static_cast<std::uintptr_t>(elements.alignment) != 0) {
    fail<value_error>(operation, "the address ", elements.data, " is not aligned to the ",
                      elements.alignment, " bytes that its element type needs");
  }
  bound_strides(elements, empty, operation);
  return wrap(where, elements.itemsize, elements.data, elements.extents, elements.strides,
              std::move(owner));
}

}  // namespace knd::detail
