// Products of stacks of matrices, to which every other product comes down. Each operand has at
// least two axes, and the callers have checked that the inner extents agree.
#pragma once

#include <knd/linalg/run.hpp>

namespace knd::detail::linalg {

/// Throws unless an axis of a is as long as one of b.
void require_aligned(const shape& a, int of_a, const shape& b, int of_b, const char* operation);

/// Throws unless the batch axes broadcast.
shape product_shape(const strided& a, const strided& b, const char* operation);

/// The loops of c = a b, with the batch axes merged where the strides allow.
stacked_product describe(const strided& a, const strided& b, const strided& c);

/// The same products, seen as c' = b' a'.
void transpose(stacked_product& p);

/// Moves the three matrices to the next index of the batch axes, which `index` holds.
inline void advance(stacked_product& p, index_t* index) {
  for (int d = 0; d < p.batch_rank; ++d) {
    const batch_axis& axis = p.batch[d];
    const bool wraps = ++index[d] == axis.extent;
    const index_t steps = wraps ? 1 - axis.extent : 1;
    p.a.data += steps * axis.a_step;
    p.b.data += steps * axis.b_step;
    p.c.data += steps * axis.c_step;
    if (!wraps) return;
    index[d] = 0;
  }
}

/// Runs the products on knd's own tiles.
void run_tiles(const product_kernels& kernels, backend& where, const stacked_product& p,
               const scaling& by);

/// c = beta * c, where a null beta is 0: what is left of a product with no terms.
void clear_or_scale(const product_kernels& kernels, const strided& c, const void* beta);

/// Runs the products on a BLAS. Each returns false, having done nothing, if it cannot take these
/// strides.
bool try_gemm(dtype type, const backend& where, stacked_product p, const scaling& by);
bool try_gemv(dtype type, const backend& where, stacked_product p, const scaling& by);
bool try_ger(dtype type, const backend& where, stacked_product p, const scaling& by);

/// Whether a BLAS can take this stack's matrices where they lie.
bool suits_blas(const strided& stack);

/// The products, in a new array.
strided multiply_stacks(const product_kernels& kernels, const strided& a, const strided& b,
                        const char* operation);

/// Updates a c that overlaps neither operand. Returns false, having done nothing, if the best
/// route cannot write into it.
bool try_multiply_into(const product_kernels& kernels, const strided& a, const strided& b,
                       const strided& c, const scaling& by);

/// Sums a * b, or conj(a) * b, over the axes in `mask` of their broadcast shape.
strided inner_product(const product_kernels& kernels, const strided& a, const strided& b,
                      std::uint32_t mask, bool conjugate);

/// A view with a new axis of length 1.
inline strided with_axis(strided a, int axis) {
  a.extents.insert(axis, 1);
  a.strides.insert(axis, 0);
  return a;
}

inline void drop_axis(strided& a, int axis) {
  a.extents.erase(axis);
  a.strides.erase(axis);
}

}  // namespace knd::detail::linalg
