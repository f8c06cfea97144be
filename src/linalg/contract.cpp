// A contraction of two tensors, as a product of stacks of matrices.
#include "linalg/contract.hpp"

#include <algorithm>
#include <cstdlib>
#include <knd/engine/run.hpp>

#include "linalg/stacks.hpp"

namespace knd::detail::linalg {
namespace {

/// An operand's axes in three groups, of which the last two are to become one axis each.
struct grouped {
  grouped(const strided& x, const shape& batch, const shape& rows, const shape& columns)
      : elements(permuted(x, joined(joined(batch, rows), columns))),
        stack(joined(picked(x.extents, batch), {size_of(x, rows), size_of(x, columns)})),
        view(reshaped_view(elements, stack, order::c)) {}

  static index_t size_of(const strided& x, const shape& group) {
    return element_count(picked(x.extents, group), "tensordot");
  }

  strided matrices() const { return view ? *view : reshaped(elements, stack); }

  strided elements;
  shape stack;
  std::optional<strided> view;
};

/// `x` with its axes as batch, then `before` new ones, its free ones, `after` new ones, summed.
strided aligned(const strided& x, const axis_roles& roles, int before, int after) {
  strided result = permuted(x, joined(joined(roles.batch, roles.free), roles.summed));
  const int free_end = roles.batch.size() + roles.free.size();
  for (int i = 0; i < after; ++i) result = with_axis(std::move(result), free_end);
  for (int i = 0; i < before; ++i) result = with_axis(std::move(result), roles.batch.size());
  return result;
}

}  // namespace

shape joined(shape first, const shape& second) {
  for (const index_t value : second) first.push_back(value);
  return first;
}

shape picked(const shape& values, const shape& positions) {
  shape result;
  for (const index_t position : positions) result.push_back(values[static_cast<int>(position)]);
  return result;
}

shape memory_order(const strided& a, const shape& listed) {
  const shape strides = picked(a.strides, listed);
  shape positions;
  for (int i = 0; i < listed.size(); ++i) {
    const auto slower = [&](index_t other) {
      return std::abs(strides[static_cast<int>(other)]) >= std::abs(strides[i]);
    };
    positions.insert(static_cast<int>(std::ranges::count_if(positions, slower)), i);
  }
  return positions;
}

strided contract(const product_kernels& kernels, const strided& a, axis_roles of_a,
                 const strided& b, axis_roles of_b, const char* operation) {
  const shape extents =
      joined(picked(a.extents, joined(of_a.batch, of_a.free)), picked(b.extents, of_b.free));
  const auto left = [&] { return aligned(a, of_a, 0, of_b.free.size()); };
  const auto right = [&] { return aligned(b, of_b, of_a.free.size(), 0); };
  if (of_a.summed.empty()) {
    strided c = allocate(*a.where, a.itemsize, extents, operation);
    kernels.scale_products(left(), right(), c, {});
    return c;
  }
  const auto reduce_in_place = [&] {
    const std::uint32_t summed = ((1U << of_a.summed.size()) - 1) << extents.size();
    return inner_product(kernels, left(), right(), summed, false);
  };
  if (of_a.free.empty() && of_b.free.empty()) return reduce_in_place();

  // The order of the terms is free, so it is the one that spares the larger operand a copy.
  const shape terms =
      a.size() >= b.size() ? memory_order(a, of_a.summed) : memory_order(b, of_b.summed);
  of_a.summed = picked(of_a.summed, terms);
  of_b.summed = picked(of_b.summed, terms);
  const grouped x(a, of_a.batch, of_a.free, of_a.summed), y(b, of_b.batch, of_b.summed, of_b.free);
  // Against a vector each element is used once, so a copy would cost more than the product.
  if ((of_b.free.empty() && !x.view) || (of_a.free.empty() && !y.view)) return reduce_in_place();
  return reshaped(multiply_stacks(kernels, x.matrices(), y.matrices(), operation), extents);
}

}  // namespace knd::detail::linalg
