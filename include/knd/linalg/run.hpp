// The compiled entry points of the products, and what they need of an element type and a space.
// Both operands have the kernels' type. Each call checks the shapes before it writes.
#pragma once

#include <knd/core/dtype.hpp>
#include <knd/core/strided.hpp>
#include <span>
#include <string_view>

namespace knd::detail::linalg {

/// The factors in c = alpha * product + beta * c.
struct scaling {
  const void* alpha = nullptr;  // null stands for 1
  const void* beta = nullptr;   // null stands for 0: c is not read
};

/// The steps are in bytes.
struct matrix {
  std::byte* data;
  index_t row_step, column_step;
};

inline matrix block_at(const matrix& x, index_t row, index_t column) {
  return {x.data + row * x.row_step + column * x.column_step, x.row_step, x.column_step};
}

struct batch_axis {
  index_t extent, a_step, b_step, c_step;
};

/// c (m by n) from a (m by k) and b (k by n), at each index of the batch axes.
struct stacked_product {
  index_t m, n, k;
  matrix a, b, c;
  index_t count;  // of the matrices in c
  int batch_rank;
  batch_axis batch[max_rank - 2];  // the fastest first
};

struct product_kernels {
  dtype type;
  /// Sums a * b, which broadcast together, over the axes in `mask`; with `conjugate`, conj(a) * b.
  strided (*sum_products)(const strided& a, const strided& b, std::uint32_t mask, bool conjugate);
  /// c = alpha * a * b + beta * c, elementwise.
  void (*scale_products)(const strided& a, const strided& b, const strided& c, const scaling& by);
  /// Host: one block of one product, on the calling thread. Device: all the products.
  void (*tiles)(const stacked_product& product, const scaling& by);
};

/// c = alpha * values + beta * c.
using update_function = void (*)(const strided& values, const strided& c, const scaling& by);
/// Sums over the axes in `mask`, in the operand's own type.
using sum_function = strided (*)(const strided& a, std::uint32_t mask);

strided matmul(const product_kernels& kernels, const strided& a, const strided& b);
strided dot(const product_kernels& kernels, const strided& a, const strided& b);
strided vdot(const product_kernels& kernels, const strided& a, const strided& b);
strided vecdot(const product_kernels& kernels, const strided& a, const strided& b, index_t axis);
strided outer(const product_kernels& kernels, const strided& a, const strided& b);
strided tensordot(const product_kernels& kernels, const strided& a, const strided& b,
                  index_t count);
strided tensordot(const product_kernels& kernels, const strided& a, const strided& b,
                  const axes& of_a, const axes& of_b);
strided einsum(const product_kernels& kernels, sum_function sum, std::string_view subscripts,
               std::span<const strided> operands);

/// The axis of vecdot as a mask, if it is the same axis of both shapes once they are broadcast;
/// otherwise 0. Throws unless both have it, with one length.
std::uint32_t common_vector_axis(const shape& a, const shape& b, index_t axis);

enum class blas_call : std::uint8_t { gemm, gemv, ger };

struct in_place_product {
  blas_call call;
  scaling by;
  bool alpha_is_zero;
  update_function update;
};

/// c = alpha * product + beta * c, as if every input were read first.
void multiply_in_place(const product_kernels& kernels, const in_place_product& what,
                       const strided& a, const strided& b, const strided& c);

}  // namespace knd::detail::linalg
