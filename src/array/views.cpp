#include <knd/array/views.hpp>
#include <knd/core/error.hpp>

namespace knd::detail {

shape strides_of_rank(const strided& a, std::size_t rank, const char* operation) {
  if (static_cast<std::size_t>(a.rank()) != rank) {
    fail<shape_error>(operation, "shape ", a.extents, " does not have rank ", rank);
  }
  return element_strides(a, operation);
}

shape strides_for_view(const strided& a, std::size_t rank, std::optional<order> layout) {
  shape strides = strides_of_rank(a, rank, "view");
  if (layout && !is_contiguous(a, *layout)) {
    fail<value_error>("view", "shape ", a.extents, " with strides ", strides, " is not dense in ",
                      *layout == order::c ? "LayoutRight" : "LayoutLeft", "; use LayoutStride");
  }
  for (int axis = 0; axis < a.rank(); ++axis) {
    if (strides[axis] > 0) continue;
    if (a.extents[axis] > 1 && a.size() > 0) {
      fail<value_error>("view", "a Kokkos::View cannot have strides ", strides,
                        ", which are not all positive; use mdspan or knd::copy");
    }
    strides[axis] = 1;
  }
  return strides;
}

}  // namespace knd::detail
