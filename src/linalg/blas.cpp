// Puts strided products into the BLAS's column-major form, without a copy.
#include "linalg/blas.hpp"

#include <algorithm>
#include <climits>
#include <optional>

#include "linalg/stacks.hpp"

namespace knd::detail::linalg {
namespace {

/// The elements from one dense line of a matrix to the next; 0 if a BLAS could not take them.
int leading_dimension(index_t length, index_t step, index_t lines, index_t line_step,
                      int itemsize) {
  if (length > 1 && step != itemsize) return 0;
  if (lines > 1 && line_step % itemsize != 0) return 0;
  const index_t leading = lines > 1 ? line_step / itemsize : length;
  return leading >= length && leading <= INT_MAX && lines <= INT_MAX ? static_cast<int>(leading)
                                                                     : 0;
}

std::optional<blas_matrix> as_blas(const matrix& x, index_t rows, index_t columns, int itemsize) {
  if (const int leading = leading_dimension(rows, x.row_step, columns, x.column_step, itemsize)) {
    return blas_matrix{x.data, leading, false, 0};
  }
  if (const int leading = leading_dimension(columns, x.column_step, rows, x.row_step, itemsize)) {
    return blas_matrix{x.data, leading, true, 0};
  }
  return std::nullopt;
}

/// The first product of the batch.
std::optional<blas_product> as_blas(dtype type, const stacked_product& p, const scaling& by) {
  const auto a = as_blas(p.a, p.m, p.k, type.itemsize);
  const auto b = as_blas(p.b, p.k, p.n, type.itemsize);
  const auto c = as_blas(p.c, p.m, p.n, type.itemsize);
  if (!a || !b || !c || c->transposed) return std::nullopt;
  return blas_product{
      type, static_cast<int>(p.m), static_cast<int>(p.n), static_cast<int>(p.k), 1, *a, *b, *c, by};
}

void make_result_column_major(stacked_product& p, int itemsize) {
  if (p.c.row_step != itemsize) transpose(p);
}

/// Hands the longest batch axis that one call can take over to that call.
void take_batch_axis(stacked_product& p, blas_product& call) {
  const int itemsize = call.type.itemsize;
  const auto usable_extent = [itemsize](const batch_axis& axis) {
    const auto suits = [itemsize](index_t step) { return step >= 0 && step % itemsize == 0; };
    const bool usable = suits(axis.a_step) && suits(axis.b_step) && suits(axis.c_step);
    return usable && axis.extent <= INT_MAX ? axis.extent : 0;
  };
  const std::span batch(p.batch, static_cast<std::size_t>(p.batch_rank));
  const auto longest = std::ranges::max_element(batch, {}, usable_extent);
  if (longest == batch.end() || usable_extent(*longest) == 0) return;
  call.count = static_cast<int>(longest->extent);
  call.a.batch_step = longest->a_step / itemsize;
  call.b.batch_step = longest->b_step / itemsize;
  call.c.batch_step = longest->c_step / itemsize;
  p.count /= std::exchange(longest->extent, 1);
}

}  // namespace

bool suits_blas(const strided& stack) {
  const int last = stack.rank() - 1;
  for (int axis = 0; axis < last - 1; ++axis) {
    if (stack.extents[axis] > 1 && stack.strides[axis] < 0) return false;
  }
  const matrix first{stack.data, stack.strides[last - 1], stack.strides[last]};
  return as_blas(first, stack.extents[last - 1], stack.extents[last], stack.itemsize).has_value();
}

bool try_gemm(dtype type, const backend& where, stacked_product p, const scaling& by) {
  make_result_column_major(p, type.itemsize);
  std::optional<blas_product> call = as_blas(type, p, by);
  if (!call) return false;
  const bool can_pass_on =
      kokkos_kernels::reaches_vendor(where) && !kokkos_kernels::would_use_atomics(where, *call);
  const bool direct = vendor::has_gemm(where) && (p.count > 1 || !can_pass_on);
  if (!direct && !can_pass_on) return false;
  if (direct) take_batch_axis(p, *call);
  index_t index[max_rank] = {};
  for (index_t i = 0; i < p.count; ++i, advance(p, index)) {
    call->a.data = p.a.data;
    call->b.data = p.b.data;
    call->c.data = p.c.data;
    (direct ? vendor::gemm : kokkos_kernels::gemm)(where, *call);
  }
  return true;
}

bool try_gemv(dtype type, const backend& where, stacked_product p, const scaling& by) {
  if (p.m == 1) transpose(p);
  const std::optional<blas_product> call = as_blas(type, p, by);
  if (!call || p.b.row_step != type.itemsize) return false;
  kokkos_kernels::gemv(where, *call);
  return true;
}

bool try_ger(dtype type, const backend& where, stacked_product p, const scaling& by) {
  make_result_column_major(p, type.itemsize);
  const std::optional<blas_product> call = as_blas(type, p, by);
  if (!call || p.a.row_step != type.itemsize || p.b.column_step != type.itemsize) return false;
  kokkos_kernels::ger(where, *call);
  return true;
}

}  // namespace knd::detail::linalg
