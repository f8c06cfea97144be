// NumPy's rules for the shapes of each product.
#include <algorithm>
#include <knd/core/error.hpp>
#include <knd/core/rearrange.hpp>
#include <knd/engine/run.hpp>

#include "linalg/contract.hpp"
#include "linalg/stacks.hpp"

namespace knd::detail::linalg {
namespace {

shape axis_range(int first, int last) {
  shape listed;
  for (int axis = first; axis < last; ++axis) listed.push_back(axis);
  return listed;
}

axis_roles summing(const strided& x, const shape& summed) {
  axis_roles roles{{}, {}, summed};
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (std::ranges::count(summed, axis) == 0) roles.free.push_back(axis);
  }
  return roles;
}

strided sum_over(const product_kernels& kernels, const strided& a, const shape& of_a,
                 const strided& b, const shape& of_b, const char* operation) {
  for (int i = 0; i < of_a.size(); ++i) {
    require_aligned(a.extents, static_cast<int>(of_a[i]), b.extents, static_cast<int>(of_b[i]),
                    operation);
  }
  return contract(kernels, a, summing(a, of_a), b, summing(b, of_b), operation);
}

strided matrix_product(const product_kernels& kernels, const strided& a, const strided& b,
                       const char* operation) {
  require_aligned(a.extents, a.rank() - 1, b.extents, std::max(b.rank() - 2, 0), operation);
  if (a.rank() > 1 && b.rank() > 1) return multiply_stacks(kernels, a, b, operation);
  if (a.rank() == 1 && b.rank() == 1) return inner_product(kernels, a, b, 1, false);
  strided c = a.rank() == 1 ? multiply_stacks(kernels, with_axis(a, 0), b, operation)
                            : multiply_stacks(kernels, a, with_axis(b, 1), operation);
  drop_axis(c, c.rank() - (a.rank() == 1 ? 2 : 1));
  return c;
}

}  // namespace

void require_aligned(const shape& a, int of_a, const shape& b, int of_b, const char* operation) {
  if (a[of_a] == b[of_b]) return;
  fail<shape_error>(operation, "shapes ", a, " and ", b, " are not aligned: axis ", of_a,
                    " of the first has length ", a[of_a], ", and axis ", of_b,
                    " of the second has length ", b[of_b]);
}

strided matmul(const product_kernels& kernels, const strided& a, const strided& b) {
  if (a.rank() == 0 || b.rank() == 0) {
    fail<shape_error>("matmul", "each operand needs an axis, but the shapes are ", a.extents,
                      " and ", b.extents, "; to scale, use *");
  }
  return matrix_product(kernels, a, b, "matmul");
}

strided dot(const product_kernels& kernels, const strided& a, const strided& b) {
  if (a.rank() == 0 || b.rank() == 0) return sum_over(kernels, a, {}, b, {}, "dot");
  if (a.rank() == 1 || b.rank() <= 2) return matrix_product(kernels, a, b, "dot");
  return sum_over(kernels, a, a.rank() - 1, b, b.rank() - 2, "dot");
}

strided vdot(const product_kernels& kernels, const strided& a, const strided& b) {
  if (a.size() != b.size()) {
    fail<shape_error>("vdot", "shapes ", a.extents, " and ", b.extents, " differ in size");
  }
  const std::uint32_t all = axes::all().mask(a.rank(), "vdot");
  return inner_product(kernels, a, reshaped(b, a.extents), all, true);
}

std::uint32_t common_vector_axis(const shape& a, const shape& b, index_t axis) {
  const int of_a = resolve_axis(axis, a.size(), "vecdot");
  const int of_b = resolve_axis(axis, b.size(), "vecdot");
  require_aligned(a, of_a, b, of_b, "vecdot");
  return a.size() - of_a == b.size() - of_b ? 1U << std::max(of_a, of_b) : 0;
}

strided vecdot(const product_kernels& kernels, const strided& a, const strided& b, index_t axis) {
  if (const std::uint32_t mask = common_vector_axis(a.extents, b.extents, axis)) {
    broadcast_shapes(a.extents, b.extents, "vecdot");
    return inner_product(kernels, a, b, mask, true);
  }
  return vecdot(kernels, with_axes_moved(a, axis, -1), with_axes_moved(b, axis, -1), -1);
}

strided outer(const product_kernels& kernels, const strided& a, const strided& b) {
  return sum_over(kernels, reshaped(a, a.size()), {}, reshaped(b, b.size()), {}, "outer");
}

strided tensordot(const product_kernels& kernels, const strided& a, const strided& b,
                  index_t count) {
  if (count < 0 || count > std::min(a.rank(), b.rank())) {
    fail<index_error>("tensordot", "cannot sum over ", count, " axes of shapes ", a.extents,
                      " and ", b.extents);
  }
  const auto summed = static_cast<int>(count);
  return sum_over(kernels, a, axis_range(a.rank() - summed, a.rank()), b, axis_range(0, summed),
                  "tensordot");
}

strided tensordot(const product_kernels& kernels, const strided& a, const strided& b,
                  const axes& of_a, const axes& of_b) {
  const shape first = of_a.resolve(a.rank(), "tensordot");
  const shape second = of_b.resolve(b.rank(), "tensordot");
  if (first.size() != second.size()) {
    fail<shape_error>("tensordot", "the axes ", first, " and ", second, " do not pair up");
  }
  return sum_over(kernels, a, first, b, second, "tensordot");
}

}  // namespace knd::detail::linalg
