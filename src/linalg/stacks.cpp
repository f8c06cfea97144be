// The loops of a stack of products, and their sharing among host threads.
#include "linalg/stacks.hpp"

#include <algorithm>
#include <knd/core/error.hpp>

#include "engine/host_tasks.hpp"

namespace knd::detail::linalg {
namespace {

constexpr index_t block_rows = 128;  // of a: they stay in the second-level cache
constexpr index_t block_columns = 256;
constexpr index_t terms_per_element = 16;  // multiply-adds that cost as much as touching an element

index_t from_end(const shape& values, int place, index_t missing) {
  return place <= values.size() ? values[values.size() - place] : missing;
}

matrix matrix_of(const strided& x) {
  return {x.data, from_end(x.strides, 2, 0), from_end(x.strides, 1, 0)};
}

index_t batch_step(const strided& x, int place) {
  return from_end(x.extents, place, 1) == 1 ? 0 : from_end(x.strides, place, 0);
}

bool continues(const batch_axis& inner, const batch_axis& outer) {
  return outer.a_step == inner.a_step * inner.extent &&
         outer.b_step == inner.b_step * inner.extent && outer.c_step == inner.c_step * inner.extent;
}

/// Joins an axis to a faster one, if one stride can describe both.
bool merge(batch_axis& inner, const batch_axis& outer) {
  if (inner.extent == 1) {
    inner = outer;
  } else if (continues(inner, outer)) {
    inner.extent *= outer.extent;
  } else {
    return false;
  }
  return true;
}

}  // namespace

shape product_shape(const strided& a, const strided& b, const char* operation) {
  shape extents;
  for (int place = std::max(a.rank(), b.rank()); place > 2; --place) {
    const index_t of_a = from_end(a.extents, place, 1), of_b = from_end(b.extents, place, 1);
    if (of_a != of_b && of_a != 1 && of_b != 1) {
      fail<shape_error>(operation, "the batch axes of shapes ", a.extents, " and ", b.extents,
                        " do not broadcast together");
    }
    extents.push_back(of_a == 1 ? of_b : of_a);
  }
  extents.push_back(from_end(a.extents, 2, 0));
  extents.push_back(from_end(b.extents, 1, 0));
  return extents;
}

stacked_product describe(const strided& a, const strided& b, const strided& c) {
  stacked_product p;
  p.n = from_end(c.extents, 1, 0);
  p.k = from_end(a.extents, 1, 0);
  p.a = matrix_of(a);
  p.b = matrix_of(b);
  p.c = matrix_of(c);
  p.count = 1;
  p.batch_rank = 0;
  batch_axis rows{from_end(c.extents, 2, 0), p.a.row_step, 0, p.c.row_step};
  for (int place = 3; place <= c.rank(); ++place) {
    const batch_axis axis{from_end(c.extents, place, 1), batch_step(a, place), batch_step(b, place),
                          batch_step(c, place)};
    if (axis.extent == 1) continue;
    // Matrices that share one b are one taller matrix.
    if (axis.b_step == 0 && axis.a_step > 0 && merge(rows, axis)) continue;
    p.count *= axis.extent;
    if (p.batch_rank == 0 || !merge(p.batch[p.batch_rank - 1], axis)) {
      p.batch[p.batch_rank++] = axis;
    }
  }
  p.m = rows.extent;
  p.a.row_step = rows.a_step;
  p.c.row_step = rows.c_step;
  return p;
}

void transpose(stacked_product& p) {
  std::swap(p.m, p.n);
  std::swap(p.a, p.b);
  for (matrix* x : {&p.a, &p.b, &p.c}) std::swap(x->row_step, x->column_step);
  for (int d = 0; d < p.batch_rank; ++d) std::swap(p.batch[d].a_step, p.batch[d].b_step);
}

void run_tiles(const product_kernels& kernels, backend& where, const stacked_product& p,
               const scaling& by) {
  if (!where.on_host()) {
    kernels.tiles(p, by);
    return;
  }
  const index_t across = ceil_div(p.n, block_columns);
  const index_t blocks = ceil_div(p.m, block_rows) * across;
  const index_t cost = p.count * p.m * p.n * (2 + std::min<index_t>(p.k, 4096) / terms_per_element);
  share_out(where, "knd::matmul", p.count * blocks, cost, [&](index_t first, index_t last) {
    stacked_product whole = p;
    index_t index[max_rank] = {};
    index_t rest = first / blocks;
    for (int d = 0; rest > 0; ++d) {
      index[d] = rest % p.batch[d].extent;
      rest /= p.batch[d].extent;
      whole.a.data += index[d] * p.batch[d].a_step;
      whole.b.data += index[d] * p.batch[d].b_step;
      whole.c.data += index[d] * p.batch[d].c_step;
    }
    if (blocks == 1) {
      for (index_t task = first; task < last; ++task, advance(whole, index)) {
        kernels.tiles(whole, by);
      }
      return;
    }
    stacked_product part = p;
    for (index_t task = first; task < last; ++task) {
      const index_t block = task % blocks;
      const index_t row = block / across * block_rows, column = block % across * block_columns;
      part.m = std::min(block_rows, p.m - row);
      part.n = std::min(block_columns, p.n - column);
      part.a = block_at(whole.a, row, 0);
      part.b = block_at(whole.b, 0, column);
      part.c = block_at(whole.c, row, column);
      kernels.tiles(part, by);
      if (block + 1 == blocks) advance(whole, index);
    }
  });
}

void clear_or_scale(const product_kernels& kernels, const strided& c, const void* beta) {
  if (c.size() == 0) return;
  stacked_product p = describe(c, c, c);
  p.k = 0;
  run_tiles(kernels, *c.where, p, {nullptr, beta});
}

}  // namespace knd::detail::linalg
