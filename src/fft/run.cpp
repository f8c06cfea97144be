// Makes a transform's input dense, and cuts its axes into steps that a library can take.
#include <algorithm>
#include <knd/core/heap.hpp>
#include <knd/engine/run.hpp>

#include "engine/iteration.hpp"
#include "engine/writes.hpp"
#include "fft/step.hpp"

namespace knd::detail {
namespace {

strided corner(strided a, const shape& extents) {
  for (int axis = 0; axis < a.rank(); ++axis) {
    a.extents[axis] = std::min(a.extents[axis], extents[axis]);
  }
  return a;
}

bool fits_inside(const shape& inner, const shape& outer) {
  return std::equal(inner.begin(), inner.end(), outer.begin(), std::less_equal<>());
}

// Memory for a job's input, with zeros outside the corner that `filled` covers.
strided padded_input(const fft_job& job, backend& where, int itemsize, const shape& filled,
                     const shape& layout) {
  strided input = allocate(where, itemsize, job.input_extents, job.operation, layout);
  strided rest = input;
  const std::byte zero[16] = {};
  for (int axis = 0; axis < input.rank() && input.size() > 0; ++axis) {
    strided margin = rest;
    margin.data += filled[axis] * input.strides[axis];
    margin.extents[axis] -= filled[axis];
    fill(margin, zero);
    rest.extents[axis] = filled[axis];
  }
  return input;
}

/// Axes [first, last), counted in the order of memory.
struct axis_run {
  int first, last;
  fft_kind kind;
};

// The runs in the order in which they are transformed. Complex axes of length 1 need none.
heap_vector<axis_run> cut_into_runs(const fft_job& job, const shape& layout, int most_axes) {
  std::uint32_t left = 0;
  int halved = -1;
  for (const index_t axis : job.transformed) {
    halved = static_cast<int>(std::find(layout.begin(), layout.end(), axis) - layout.begin());
    if (job.lengths[static_cast<int>(axis)] > 1) left |= 1U << halved;
  }
  heap_vector<axis_run> runs;
  const auto take_run = [&](int innermost, fft_kind kind) {
    int first = innermost;
    while (first > 0 && has_axis(left, first - 1) && innermost - first + 1 < most_axes) --first;
    left &= ~((2U << innermost) - (1U << first));
    runs.push_back({first, innermost + 1, kind});
  };
  const bool is_forward = job.kind == fft_kind::forward || job.kind == fft_kind::from_real;
  const fft_kind complex_kind = is_forward ? fft_kind::forward : fft_kind::inverse;
  if (job.kind != complex_kind) take_run(halved, job.kind);
  while (left != 0) take_run(static_cast<int>(std::bit_width(left)) - 1, complex_kind);
  if (job.kind == fft_kind::to_real) std::reverse(runs.begin(), runs.end());
  return runs;
}

strided as_batch(strided dense, const shape& layout, const axis_run& run) {
  shape extents(1, 1, 1);
  for (int i = 0; i < layout.size(); ++i) {
    extents[i < run.first ? 0 : i < run.last ? 1 : 2] *= dense.extents[static_cast<int>(layout[i])];
  }
  dense.extents = extents;
  dense.strides =
      shape(extents[1] * extents[2] * dense.itemsize, extents[2] * dense.itemsize, dense.itemsize);
  return dense;
}

// `is_ours` says that `x` may be overwritten.
strided transform(const fft_library& library, const fft_job& job, strided x, bool is_ours,
                  double scale) {
  const shape layout = axis_order(x);
  const int result_size = job.kind == fft_kind::from_real ? 2 * x.itemsize
                          : job.kind == fft_kind::to_real ? x.itemsize / 2
                                                          : x.itemsize;
  const auto make = [&](int itemsize, const shape& extents) {
    return allocate(*x.where, itemsize, extents, job.operation, layout);
  };
  if (element_count(job.lengths, job.operation) == 0) return make(result_size, job.output_extents);

  const heap_vector<axis_run> runs = cut_into_runs(job, layout, library.most_axes);
  x = corner(x, job.input_extents);
  const bool keeps_input =
      !library.overwrites_any_input && !runs.empty() && runs.front().kind != fft_kind::to_real;
  const bool is_usable = x.extents == job.input_extents && is_contiguous(x, layout) &&
                         reinterpret_cast<std::uintptr_t>(x.data) % fft_alignment == 0 &&
                         (is_ours || keeps_input);
  if (!is_usable) {
    strided dense = padded_input(job, *x.where, x.itemsize, x.extents, layout);
    copy_into(corner(dense, x.extents), x, job.operation);
    x = std::move(dense);
    is_ours = true;
  }

  for (const axis_run& run : runs) {
    const bool is_real = run.kind == fft_kind::from_real || run.kind == fft_kind::to_real;
    strided y = is_real   ? make(result_size, job.output_extents)
                : is_ours ? x
                          : make(x.itemsize, x.extents);
    shape lengths;
    for (int i = run.first; i < run.last; ++i) {
      lengths.push_back(job.lengths[static_cast<int>(layout[i])]);
    }
    library.run({job.operation, run.kind, lengths, as_batch(x, layout, run),
                 as_batch(y, layout, run), &run == &runs.back() ? scale : 1});
    x = std::move(y);
    is_ours = true;
  }
  return x;
}

}  // namespace

strided run_fft(const fft_library& library, const fft_job& job, const strided& input) {
  return transform(library, job, input, false, job.scale);
}

strided run_fft(const fft_library& library, const fft_job& job, backend& where, int itemsize,
                const elementwise_kernel& values, const operands& reads) {
  const shape& extents = reads.extents();
  const heap_vector<operand> list = reads.list(job.operation);
  const auto is_rolled = [](const operand& read) { return read.start != nullptr; };
  if (!fits_inside(extents, job.input_extents) && std::ranges::any_of(list, is_rolled)) {
    // The host wraps a roll where the loop ends, so it must see the whole of it.
    return transform(library, job, evaluate(where, itemsize, values, reads), true, 1);
  }
  shape filled = extents;
  for (int axis = 0; axis < filled.size(); ++axis) {
    filled[axis] = std::min(filled[axis], job.input_extents[axis]);
  }
  const strided input = padded_input(job, where, itemsize, filled, result_order(extents, list));
  evaluate_corner(corner(input, filled), values, list);
  return transform(library, job, input, true, 1);
}

}  // namespace knd::detail
