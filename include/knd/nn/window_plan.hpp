// Windows that slide over an array: their geometry, and the compiled code that checks and runs it.
#pragma once

#include <Kokkos_Macros.hpp>
#include <knd/core/operands.hpp>
#include <knd/engine/kernels.hpp>

namespace knd::detail {

/// Along one axis, window number o covers `width` places from o * stride - before on. Places
/// outside [0, extent) are skipped.
struct window_axis {
  struct range {
    index_t first, last;
  };

  KOKKOS_FORCEINLINE_FUNCTION index_t start(index_t o) const { return o * stride - before; }

  /// The places of window o, counted from its start, that lie inside the array.
  KOKKOS_FORCEINLINE_FUNCTION range taps(index_t o) const {
    const index_t s = start(o);
    return {s < 0 ? -s : 0, extent - s < width ? extent - s : width};
  }

  index_t extent = 1, width = 1, stride = 1, before = 0, count = 1;
};

/// Windows over the last three axes of an array that is dense in C order, as is the result.
struct window_geometry {
  static constexpr int rank = 3;

  index_t outputs() const { return batch * axis[0].count * axis[1].count * axis[2].count; }
  index_t taps() const { return axis[0].width * axis[1].width * axis[2].width; }

  index_t batch = 1;
  window_axis axis[rank];
};

/// A run of neighbouring windows, which the host folds in one go.
struct window_row {
  static constexpr index_t longest = 512;
  index_t image, plane, row, first, last;
};

/// Folds each window into one element. `second` holds a weight for each tap, if it is needed.
struct window_kernel {
  struct arguments {
    window_geometry geometry;
    const void *input, *second;
    void* result;
  };

  const char* label;
  int result_size;
  void (*fold_row)(const arguments& work, const window_row& row);  // host
  void (*launch)(const char* label, const arguments& work);        // device
};

/// A new array of these extents, which must hold the geometry's outputs.
strided fold_windows(const char* operation, const window_kernel& kernel,
                     const window_geometry& geometry, const shape& extents, const strided& input,
                     const void* second = nullptr);

/// Windows over an array's last axes, checked. A stride or a padding has one entry for each of
/// those axes, one for all of them, or none for the default.
struct sliding {
  sliding(const char* name, const shape& input, const shape& window, const shape& stride,
          const shape& padding);

  const char* operation;
  int leading;  // axes that have no window
  shape result_extents;
  window_geometry geometry;
};

/// As sliding, but the windows abut by default, and each must meet the array.
sliding pooling(const char* operation, const shape& input, const shape& window, const shape& stride,
                const shape& padding);

/// Adds each element of `upstream` to the element of `target` whose number is in `winners`. `add`
/// reads one of each, and never meets one number twice in a launch.
void add_to_winners(const sliding& windows, const strided& winners, const strided& upstream,
                    const elementwise_kernel& add);

/// A view (..., channel, tap..., window...) of x or, if there is padding, of a copy with zeros
/// around it.
strided patches_of(const sliding& windows, const strided& x);

/// The patches as a new array (..., window..., channel and tap).
strided patch_rows(const sliding& windows, const strided& x);

/// result = matmul(weights, patches), for a matrix and two stacks of them.
using layer_product = void (*)(const strided& weights, const strided& patches,
                               const strided& result);

/// conv2d of two arrays of one type.
strided apply_layer(const strided& x, const strided& weights, const shape& stride,
                    const shape& padding, layer_product multiply);

}  // namespace knd::detail
