// Brings every convolution to one form: the smaller operand slides over the larger as weights.
#include <algorithm>
#include <knd/core/error.hpp>
#include <knd/core/rearrange.hpp>
#include <knd/engine/run.hpp>
#include <knd/nn/convolve_plan.hpp>
#include <utility>

namespace knd::detail {
namespace {

constexpr index_t longest_short_sum = 256;
constexpr index_t long_dot = 1024;  // from here on, threads share one output if outputs are few

struct convolution_job {
  const convolve_kernels& kernels;
  const char* operation;
  shape extents;  // of the result
  shape before;   // output o starts at element o - before
};

operands reads_of_two(const strided& a, const strided& b, const char* operation) {
  operands reads;
  reads.add(a, operation);
  reads.add(b, operation);
  return reads;
}

// The weights move along the last three axes at most.
strided slide(const convolution_job& job, const strided& x, const strided& weights) {
  window_geometry geometry;
  shape extents = x.extents;
  for (int axis = 0; axis < x.rank(); ++axis) {
    const int place = window_geometry::rank - x.rank() + axis;
    if (place < 0) {
      geometry.batch *= x.extents[axis];
    } else {
      extents[axis] = job.extents[axis];
      geometry.axis[place] = {x.extents[axis], weights.extents[axis], 1, job.before[axis],
                              extents[axis]};
    }
  }
  const bool is_short = weights.size() <= longest_short_sum;
  return fold_windows(job.operation, is_short ? job.kernels.short_sums : job.kernels.long_sums,
                      geometry, extents, contiguous(x, order::c),
                      contiguous(weights, order::c).data);
}

// Takes the weights of the earlier axes one position at a time, and adds up what they give.
void add_slides(const convolution_job& job, int axis, const strided& x, const strided& weights,
                const strided& target) {
  if (axis + window_geometry::rank == x.rank()) {
    assign({&target, 1}, job.kernels.add,
           reads_of_two(target, slide(job, x, weights), job.operation));
    return;
  }
  for (index_t tap = 0; tap < weights.extents[axis]; ++tap) {
    const index_t shift = tap - job.before[axis];
    const index_t first = std::max<index_t>(-shift, 0);
    const index_t count = std::min(job.extents[axis], x.extents[axis] - shift) - first;
    if (count <= 0) continue;
    add_slides(job, axis + 1, narrowed(x, axis, first + shift, count),
               narrowed(weights, axis, tap, 1), narrowed(target, axis, first, count));
  }
}

bool is_a_few_long_dots(const convolution_job& job, const strided& x, const strided& weights) {
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (job.extents[axis] != x.extents[axis] - weights.extents[axis] + 1) return false;
  }
  return 2 * x.rank() <= max_rank && weights.size() >= long_dot &&
         element_count(job.extents, job.operation) <= weights.size();
}

strided run(const convolution_job& job, const strided& x, const strided& weights) {
  if (is_a_few_long_dots(job, x, weights)) {
    const strided windows = windows_of(x, weights.extents, axes::all());
    return reduce(*x.where, job.kernels.dot, reads_of_two(windows, weights, job.operation),
                  ((1U << x.rank()) - 1) << x.rank(), false);
  }
  const index_t* const earlier = weights.extents.begin();
  const int earlier_count = std::max(x.rank() - window_geometry::rank, 0);
  if (std::count(earlier, earlier + earlier_count, 1) == earlier_count) {
    return slide(job, x, weights);
  }
  strided result = allocate(*x.where, x.itemsize, job.extents, job.operation);
  const std::byte zero[16] = {};
  fill(result, zero);
  add_slides(job, 0, x, weights, result);
  return result;
}

}  // namespace

strided convolved(const convolve_kernels& kernels, strided a, strided v, convolve_mode mode,
                  bool correlates) {
  convolution_job job{kernels, correlates ? "correlate" : "convolve", {}, {}};
  for (strided* operand : {&a, &v}) {
    if (operand->rank() == 0 && !correlates) *operand = expanded(*operand, 0);
  }
  if (a.rank() != v.rank() || a.rank() == 0) {
    fail<shape_error>(job.operation, "shapes ", a.extents, " and ", v.extents,
                      " must have the same number of axes, and at least one");
  }
  if (a.size() == 0 || v.size() == 0) {
    fail<value_error>(job.operation, "shape ", (a.size() == 0 ? a : v).extents, " is empty");
  }

  const bool swaps = a.size() < v.size();
  for (int axis = 0; axis < a.rank(); ++axis) {
    const index_t m = a.extents[axis];
    const index_t n = v.extents[axis];
    const index_t shorter = std::min(m, n);
    index_t cut = 0;  // from the full result
    if (mode == convolve_mode::same) cut = shorter - 1;
    if (mode == convolve_mode::valid) cut = 2 * (shorter - 1);
    // NumPy correlates a shorter `a` backwards, which takes an odd element from the other end.
    const index_t skipped = correlates && m < n ? cut - cut / 2 : cut / 2;
    job.extents.push_back(m + n - 1 - cut);
    job.before.push_back((swaps ? m : n) - 1 - skipped);
  }
  if (correlates) v = flipped(v, axes::all());
  if (swaps) std::swap(a, v);
  return run(job, a, flipped(v, axes::all()));
}

}  // namespace knd::detail
