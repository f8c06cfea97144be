// Contracts the operands of an einsum two at a time, always taking the cheapest pair.
#include <algorithm>
#include <bitset>
#include <knd/engine/run.hpp>
#include <tuple>

#include "linalg/contract.hpp"
#include "linalg/stacks.hpp"
#include "linalg/subscripts.hpp"

namespace knd::detail::linalg {
namespace {

using label_set = std::bitset<label_count>;

label_set set_of(const shape& labels) {
  label_set set;
  for (const index_t label : labels) set.set(static_cast<std::size_t>(label));
  return set;
}

bool holds(const label_set& set, index_t label) { return set[static_cast<std::size_t>(label)]; }

/// An array whose axes have distinct labels. None has length 1, so nothing needs broadcasting.
struct term {
  term(strided elements, const shape& axis_labels)
      : values(std::move(elements)), labels(axis_labels) {
    for (int axis = labels.size() - 1; axis >= 0; --axis) {
      const int first = axis_of(labels[axis]);
      if (first == axis && values.extents[axis] != 1) continue;
      if (first != axis) values.strides[first] += values.strides[axis];  // a diagonal
      drop_axis(values, axis);
      labels.erase(axis);
    }
    set = set_of(labels);
  }

  int axis_of(index_t label) const {
    return static_cast<int>(std::ranges::find(labels, label) - labels.begin());
  }

  strided values;
  shape labels;
  label_set set;
};

/// The labels that the output needs, or a term other than these two.
label_set needed_beyond(const heap_vector<term>& terms, const term& a, const term& b,
                        label_set output) {
  for (const term& other : terms) {
    if (&other != &a && &other != &b) output |= other.set;
  }
  return output;
}

term summed_down_to(const term& x, const label_set& needed, sum_function sum) {
  shape kept;
  std::uint32_t mask = 0;
  for (int axis = 0; axis < x.labels.size(); ++axis) {
    if (holds(needed, x.labels[axis])) {
      kept.push_back(x.labels[axis]);
    } else {
      mask |= 1U << axis;
    }
  }
  return mask == 0 ? x : term(sum(x.values, mask), kept);
}

/// Orders the pairs: outer products last, then by the growth in memory, then by the arithmetic.
std::tuple<bool, double, double> cost_of(const term& a, const term& b, const label_set& needed) {
  double result = 1, work = 1;
  for (const term* x : {&a, &b}) {
    for (int axis = 0; axis < x->labels.size(); ++axis) {
      if (x == &b && holds(a.set, b.labels[axis])) continue;
      const auto extent = static_cast<double>(x->values.extents[axis]);
      work *= extent;
      if (holds(needed, x->labels[axis])) result *= extent;
    }
  }
  const bool is_outer = (a.set & b.set).none() && a.set.any() && b.set.any();
  return {is_outer, result - static_cast<double>(a.values.size() + b.values.size()), work};
}

term contracted(const product_kernels& kernels, const term& a, const term& b,
                const label_set& needed) {
  // Each group of axes follows the memory, so that it can become one axis without a copy.
  axis_roles of_a, of_b;
  for (const index_t axis : memory_order(a.values, axis_order(a.labels.size(), order::c))) {
    const index_t label = a.labels[static_cast<int>(axis)];
    if (holds(b.set, label)) {
      const auto role = holds(needed, label) ? &axis_roles::batch : &axis_roles::summed;
      (of_a.*role).push_back(axis);
      (of_b.*role).push_back(b.axis_of(label));
    } else {
      of_a.free.push_back(axis);
    }
  }
  for (const index_t axis : memory_order(b.values, axis_order(b.labels.size(), order::c))) {
    if (!holds(a.set, b.labels[static_cast<int>(axis)])) of_b.free.push_back(axis);
  }
  const shape labels =
      joined(picked(a.labels, joined(of_a.batch, of_a.free)), picked(b.labels, of_b.free));
  return {contract(kernels, a.values, of_a, b.values, of_b, "einsum"), labels};
}

void contract_cheapest_pair(const product_kernels& kernels, heap_vector<term>& terms,
                            const label_set& output) {
  auto first = terms.begin(), second = first + 1;
  const auto cost = [&](const term& a, const term& b) {
    return cost_of(a, b, needed_beyond(terms, a, b, output));
  };
  auto least = cost(*first, *second);
  for (auto a = terms.begin(); a != terms.end(); ++a) {
    for (auto b = a + 1; b != terms.end(); ++b) {
      if (const auto candidate = cost(*a, *b); candidate < least) {
        std::tie(least, first, second) = std::tie(candidate, a, b);
      }
    }
  }
  *first = contracted(kernels, *first, *second, needed_beyond(terms, *first, *second, output));
  terms.erase(second);
}

}  // namespace

strided einsum(const product_kernels& kernels, sum_function sum, std::string_view subscripts,
               std::span<const strided> operands) {
  heap_vector<shape> shapes(operands.size());
  std::ranges::transform(operands, shapes.begin(), &strided::extents);
  const einsum_labels parsed = parse_subscripts(subscripts, shapes);
  backend& where = *operands[0].where;
  shape extents;
  for (const index_t label : parsed.output) extents.push_back(parsed.extent[label]);
  // Not left to the pairs, where an empty sum times an infinity would be NaN.
  if (std::ranges::count(parsed.extent, 0) > 0) {
    strided zeros = allocate(where, kernels.type.itemsize, extents, "einsum");
    const heap_vector<std::byte> zero(static_cast<std::size_t>(zeros.itemsize));
    fill(zeros, zero.data());
    return zeros;
  }

  const label_set output = set_of(parsed.output);
  heap_vector<term> terms;
  terms.reserve(operands.size());
  for (std::size_t i = 0; i < operands.size(); ++i)
    terms.emplace_back(operands[i], parsed.inputs[i]);
  for (term& x : terms) x = summed_down_to(x, needed_beyond(terms, x, x, output), sum);
  while (terms.size() > 1) contract_cheapest_pair(kernels, terms, output);

  const term& last = terms.front();
  strided result = last.values;
  result.extents = result.strides = extents;
  for (int axis = 0; axis < extents.size(); ++axis) {
    result.strides[axis] = extents[axis] == 1
                               ? result.itemsize
                               : last.values.strides[last.axis_of(parsed.output[axis])];
  }
  return result.memory == operands[0].memory ? copy_of(result, where) : result;
}

}  // namespace knd::detail::linalg
