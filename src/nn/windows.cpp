// Checks sliding windows, and runs the kernels that fold them.
#include <algorithm>
#include <knd/core/error.hpp>
#include <knd/engine/run.hpp>
#include <knd/nn/window_plan.hpp>

#include "engine/host_tasks.hpp"

namespace knd::detail {
namespace {

constexpr index_t largest_setting = index_t{1} << 40;  // keeps the geometry's sums from overflowing

index_t setting(const char* operation, const char* name, const shape& given, int axis, int count,
                index_t least) {
  if (given.size() > 1 && given.size() != count) {
    fail<shape_error>(operation, "the ", name, " ", given, " needs one entry, or ", count);
  }
  const index_t value = given.empty() ? least : given[given.size() == 1 ? 0 : axis];
  if (value < least || value > largest_setting) {
    fail<value_error>(operation, "the ", name, " ", given, " must lie between ", least,
                      " and 2^40");
  }
  return value;
}

void fold_on_host(backend& where, const window_kernel& kernel,
                  const window_kernel::arguments& work) {
  const window_geometry& g = work.geometry;
  const index_t columns = g.axis[2].count;
  const index_t runs = ceil_div(columns, window_row::longest);
  const index_t cost = g.outputs() * std::min<index_t>(g.taps(), 1 << 16);
  share_out(where, kernel.label, g.outputs() / columns * runs, cost,
            [&](index_t first, index_t last) {
              for (index_t i = first; i < last; ++i) {
                const index_t row = i / runs;
                const index_t plane = row / g.axis[1].count;
                const index_t column = i % runs * window_row::longest;
                kernel.fold_row(
                    work, {plane / g.axis[0].count, plane % g.axis[0].count, row % g.axis[1].count,
                           column, std::min(column + window_row::longest, columns)});
              }
            });
}

// Windows that lie `period` apart along every axis share no element, so each set of them is a
// launch.
void add_in_sets(const sliding& windows, int axis, const strided& winners, const strided& upstream,
                 const elementwise_kernel& add) {
  if (axis == winners.rank()) {
    operands reads;
    reads.add(winners, windows.operation);
    reads.add(upstream, windows.operation);
    for_each(*winners.where, add, reads);
    return;
  }
  const window_axis& along = windows.geometry.axis[window_geometry::rank - winners.rank() + axis];
  const index_t period = std::min(ceil_div(along.width, along.stride), along.count);
  for (index_t first = 0; first < period; ++first) {
    const auto set_of = [&](strided a) {
      a.data += first * a.strides[axis];
      a.extents[axis] = ceil_div(along.count - first, period);
      a.strides[axis] *= period;
      return a;
    };
    add_in_sets(windows, axis + 1, set_of(winners), set_of(upstream), add);
  }
}

}  // namespace

sliding::sliding(const char* name, const shape& input, const shape& window, const shape& stride,
                 const shape& padding)
    : operation(name), leading(input.size() - window.size()), result_extents(input) {
  const int count = window.size();
  if (count == 0 || count > window_geometry::rank || leading < 0) {
    fail<shape_error>(name, "the window ", window,
                      " needs one to three extents, for the last axes of shape ", input);
  }
  for (int axis = 0; axis < leading; ++axis) geometry.batch *= input[axis];
  shape padded = input;
  for (int k = 0; k < count; ++k) {
    window_axis& along = geometry.axis[window_geometry::rank - count + k];
    along.extent = input[leading + k];
    along.width = setting(name, "window", window, k, count, 1);
    along.stride = setting(name, "stride", stride, k, count, 1);
    along.before = setting(name, "padding", padding, k, count, 0);
    const index_t reach = padded[leading + k] += 2 * along.before;
    if (along.width > reach) {
      fail<shape_error>(name, "the window ", window, " does not fit in shape ", input,
                        along.before > 0 ? ", even with its padding" : "");
    }
    along.count = result_extents[leading + k] = (reach - along.width) / along.stride + 1;
    if (along.count == 1) along.stride = 1;  // it has no effect, and might overflow an offset
  }
  element_count(padded, name);
}

sliding pooling(const char* operation, const shape& input, const shape& window, const shape& stride,
                const shape& padding) {
  const sliding windows(operation, input, window, stride.empty() ? window : stride, padding);
  for (const window_axis& along : windows.geometry.axis) {
    if (along.before >= along.width || along.extent == 0) {
      fail<value_error>(operation, "with padding ", padding, " around shape ", input, ", a window ",
                        window, " would hold no element");
    }
  }
  return windows;
}

strided fold_windows(const char* operation, const window_kernel& kernel,
                     const window_geometry& geometry, const shape& extents, const strided& input,
                     const void* second) {
  strided result = allocate(*input.where, kernel.result_size, extents, operation);
  if (result.size() == 0) return result;
  const window_kernel::arguments work{geometry, input.data, second, result.data};
  if (input.where->on_host()) {
    fold_on_host(*input.where, kernel, work);
  } else {
    kernel.launch(kernel.label, work);
  }
  return result;
}

void add_to_winners(const sliding& windows, const strided& winners, const strided& upstream,
                    const elementwise_kernel& add) {
  if (winners.size() > 0) add_in_sets(windows, windows.leading, winners, upstream, add);
}

}  // namespace knd::detail
