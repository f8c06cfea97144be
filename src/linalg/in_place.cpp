// gemm, gemv and ger, each as an update of a stack of matrices.
#include <knd/core/error.hpp>
#include <knd/core/operands.hpp>

#include "engine/writes.hpp"
#include "linalg/stacks.hpp"

namespace knd::detail::linalg {
namespace {

void require_target(const strided& target, const shape& product, const char* operation) {
  if (target.extents != product) {
    fail<shape_error>(operation, "the product has shape ", product, ", but the target has shape ",
                      target.extents);
  }
  begin_write(target, product, operation);
}

void require_ranks(bool right, const char* needed, const strided& a, const strided& b,
                   const char* operation) {
  if (right) return;
  fail<shape_error>(operation, "the operands must be ", needed, ", but their shapes are ",
                    a.extents, " and ", b.extents);
}

void update_stack(const product_kernels& kernels, const in_place_product& what, const strided& a,
                  const strided& b, const strided& c, const char* operation) {
  require_kokkos(operation);
  if (what.alpha_is_zero || a.extents[a.rank() - 1] == 0) {
    clear_or_scale(kernels, c, what.by.beta);
  } else if (may_overlap(c, a) || may_overlap(c, b) ||
             !try_multiply_into(kernels, a, b, c, what.by)) {
    what.update(multiply_stacks(kernels, a, b, operation), c, what.by);
  }
  note_write(c);
}

}  // namespace

void multiply_in_place(const product_kernels& kernels, const in_place_product& what,
                       const strided& a, const strided& b, const strided& c) {
  if (what.call == blas_call::gemm) {
    require_ranks(a.rank() >= 2 && b.rank() >= 2, "matrices, or stacks of them", a, b, "gemm");
    require_aligned(a.extents, a.rank() - 1, b.extents, b.rank() - 2, "gemm");
    require_target(c, product_shape(a, b, "gemm"), "gemm");
    update_stack(kernels, what, a, b, c, "gemm");
  } else if (what.call == blas_call::gemv) {
    require_ranks(a.rank() == 2 && b.rank() == 1, "a matrix and a vector", a, b, "gemv");
    require_aligned(a.extents, 1, b.extents, 0, "gemv");
    require_target(c, a.extents[0], "gemv");
    update_stack(kernels, what, a, with_axis(b, 1), with_axis(c, 1), "gemv");
  } else {
    require_ranks(a.rank() == 1 && b.rank() == 1, "vectors", a, b, "ger");
    require_target(c, {a.extents[0], b.extents[0]}, "ger");
    update_stack(kernels, what, with_axis(a, 1), with_axis(b, 0), c, "ger");
  }
}

}  // namespace knd::detail::linalg
