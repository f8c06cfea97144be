// Chooses what runs a product. docs/reference/linalg.md has the same choices as a table.
#include <algorithm>
#include <climits>
#include <knd/engine/run.hpp>
#include <knd/linalg/factors.hpp>

#include "linalg/blas.hpp"
#include "linalg/host_streams.hpp"
#include "linalg/stacks.hpp"

namespace knd::detail::linalg {
namespace {

constexpr index_t longest_small_side = 16;

constexpr index_t longest_side_in_host_batch = 64;  // a BLAS would run these on one thread

/// Whether a call into a BLAS, or its wide tiles, would cost more than the arithmetic.
bool is_small(const stacked_product& p, const backend& where) {
  if (p.k <= longest_small_side && std::min(p.m, p.n) <= longest_small_side) return true;
  return where.on_host() && p.count > 1 && std::min(p.m, p.n) > 1 &&
         std::max({p.m, p.n, p.k}) <= longest_side_in_host_batch;
}

/// A GPU's BLAS does not keep the memory busy with one.
bool is_large_device_ger(const stacked_product& p, const backend& where) {
  return !where.on_host() && p.m * p.n >= index_t{1} << 22;
}

/// Whether the sums are so long and few that they must be split to keep the threads busy.
bool has_long_sums(const stacked_product& p, const backend& where) {
  const index_t outputs = p.count * p.m * p.n;
  return p.k > 1024 && outputs <= (where.on_host() ? 8 : 4096);
}

bool beta_is_one(dtype type, const scaling& by) {
  bool is_one = false;
  with_blas_type(type, [&]<class T>(T) { is_one = factors<T>(by).beta == T(1); });
  return is_one;
}

strided dense_for_blas(const strided& stack) {
  return suits_blas(stack) ? stack : copy_of(stack, *stack.where, order::c);
}

/// As sum(a[..., :, :, newaxis] * b[..., newaxis, :, :], -2).
strided reduce_stacks(const product_kernels& kernels, const strided& a, const strided& b,
                      const shape& extents) {
  strided x = a, y = b;
  std::swap(y.extents[y.rank() - 2], y.extents[y.rank() - 1]);
  std::swap(y.strides[y.rank() - 2], y.strides[y.rank() - 1]);
  // With one row or one column, the two stacks broadcast against each other as they are.
  if (x.extents[x.rank() - 2] > 1 && y.extents[y.rank() - 2] > 1) {
    x = with_axis(x, x.rank() - 1);
    y = with_axis(y, y.rank() - 2);
  }
  const int last = std::max(x.rank(), y.rank()) - 1;
  return reshaped(inner_product(kernels, x, y, 1U << last, false), extents);
}

}  // namespace

strided inner_product(const product_kernels& kernels, const strided& a, const strided& b,
                      std::uint32_t mask, bool conjugate) {
  const bool is_real = kernels.type.kind == kind::floating;
  const bool streams = a.where->on_host() && is_real;
  // Kokkos Kernels' dot always conjugates, and strides through its vectors with an int.
  const bool passes_on =
      kokkos_kernels::has_dot(*a.where) && (conjugate || is_real) && a.size() <= INT_MAX / 2;
  if ((streams || passes_on) && is_blas_type(kernels.type) && a.extents == b.extents &&
      a.size() > 0 && is_contiguous(a, order::c) && is_contiguous(b, order::c)) {
    shape kept;
    for (int axis = 0; axis < a.rank(); ++axis) {
      if (!has_axis(mask, axis)) kept.push_back(a.extents[axis]);
    }
    if (element_count(kept, "dot") == 1) {
      return reshaped((streams ? host_dot : kokkos_kernels::dot)(kernels.type, a, b), kept);
    }
  }
  return kernels.sum_products(a, b, mask, conjugate);
}

bool try_multiply_into(const product_kernels& kernels, const strided& a, const strided& b,
                       const strided& c, const scaling& by) {
  if (c.size() == 0) return true;
  backend& where = *c.where;
  const stacked_product p = describe(a, b, c);
  const dtype type = kernels.type;
  const bool passes_on = is_blas_type(type) && kokkos_kernels::reaches_vendor(where);
  const bool is_single = is_blas_type(type) && p.count == 1;
  const bool has_gemm = passes_on || (is_blas_type(type) && vendor::has_gemm(where));

  if (c.size() == 1 && p.k > 0) return false;  // an inner product
  if (p.k == 0) {
    clear_or_scale(kernels, c, by.beta);
  } else if (is_small(p, where)) {
    run_tiles(kernels, where, p, by);
  } else if (p.k == 1) {
    const bool is_ger = is_single && beta_is_one(type, by) && kokkos_kernels::has_ger(where) &&
                        !is_large_device_ger(p, where);
    if (!is_ger || !try_ger(type, where, p, by)) kernels.scale_products(a, b, c, by);
  } else if (p.m == 1 || p.n == 1) {
    return is_single && (passes_on ? try_gemv(type, where, p, by)
                                   : where.on_host() && try_host_gemv(type, where, p, by));
  } else if (has_gemm && std::max({p.m, p.n, p.k}) <= INT_MAX) {
    if (!suits_blas(c)) return false;
    const strided x = dense_for_blas(a), y = dense_for_blas(b);
    if (!try_gemm(type, where, describe(x, y, c), by)) run_tiles(kernels, where, p, by);
  } else {
    if (has_long_sums(p, where) && c.rank() < max_rank) return false;
    run_tiles(kernels, where, p, by);
  }
  return true;
}

strided multiply_stacks(const product_kernels& kernels, const strided& a, const strided& b,
                        const char* operation) {
  strided c = allocate(*a.where, a.itemsize, product_shape(a, b, operation), operation);
  if (try_multiply_into(kernels, a, b, c, {})) return c;
  return reduce_stacks(kernels, a, b, c.extents);
}

}  // namespace knd::detail::linalg
