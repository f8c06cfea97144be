// Steps that reduce, scan and sort along any axes.
#include <knd/engine/sort.hpp>

#include "properties/machine.hpp"

namespace test {
namespace {

knd::dtype total_type(const machine& m) {
  return m.lib.type.itemsize == 1 ? knd::dtype_of<std::uint64_t> : m.lib.type;
}

numbers some_axes(machine& m, int rank) {
  numbers axes = sequence(rank);
  std::erase_if(axes, [&](index_t /*axis*/) { return m.choose.below(5) < 2; });
  return axes;
}

/// `fold(first, last)` of each output's terms.
template <class Fold>
contents reduced(const contents& terms, const numbers& axes, Fold fold) {
  const contents rows = terms.permute(with_last(axes, terms.rank()));
  const int kept = terms.rank() - static_cast<int>(axes.size());
  const index_t length = volume(rows.extents, kept);
  contents result{spliced(rows.extents, kept, rows.rank(), {}), {}};
  for (index_t i = 0, count = volume(result.extents); i < count; ++i) {
    const auto first = rows.items.begin() + i * length;
    result.items.push_back(static_cast<double>(fold(first, first + length)));
  }
  return result;
}

/// The values once `change(first, last)` has run on each line along the axis.
template <class Change>
contents along(const contents& values, int axis, Change change) {
  const numbers order = with_last({axis}, values.rank());
  contents rows = values.permute(order);
  for (auto row = rows.items.begin(); row != rows.items.end(); row += values.extents[axis]) {
    change(row, row + values.extents[axis]);
  }
  return rows.permute(inverse(order));
}

void sum(machine& m) {
  const variable a = m.part_of(m.any());
  const variable b = m.operand(a, m.choose.broadcastable_to(a.extents()));
  const numbers axes = some_axes(m, a.rank());
  const auto total = [](auto first, auto last) { return std::accumulate(first, last, 0.0); };
  m.expect(m.lib.sum(a.view, b.view, axes), total_type(m),
           reduced(sum_of(m, a.read(), b.read(), a.extents()), axes, total));
}

void argmax(machine& m) {
  const variable a = m.part_of(m.any());
  if (a.at.size() == 0) return;
  const numbers axes = some_axes(m, a.rank());
  const auto position = [](auto first, auto last) { return std::max_element(first, last) - first; };
  m.expect(m.lib.argmax(a.view, axes), knd::dtype_of<index_t>, reduced(a.read(), axes, position));
}

void cumsum(machine& m) {
  const variable a = m.part_of(m.any());
  contents terms = a.read();
  const bool flat = a.rank() == 0 || m.choose.one_in(4);
  if (flat) terms.extents = terms.size();
  const int axis = m.choose.below(terms.rank());
  m.expect(m.lib.cumsum(a.view, flat ? std::nullopt : std::optional<index_t>(axis)), total_type(m),
           along(terms, axis, [](auto first, auto last) { std::partial_sum(first, last, first); }));
}

void sort(machine& m) {
  const variable a = m.part_of(m.any());
  if (a.rank() == 0 || m.bits > 20) return;
  const int axis = m.choose.below(a.rank());
  if (m.choose.one_in(2)) {
    return m.keep(knd::detail::sort(a.view, m.lib.type, axis),
                  along(a.read(), axis, [](auto first, auto last) { std::sort(first, last); }));
  }
  const auto by_value = [](auto first, auto last) {
    numbers order = sequence(last - first);
    std::ranges::sort(order, {}, [&](index_t i) { return std::pair(first[i], i); });
    std::ranges::copy(order, first);
  };
  m.expect(knd::detail::argsort(a.view, m.lib.type, axis), knd::dtype_of<index_t>,
           along(a.read(), axis, by_value));
}

}  // namespace

const std::vector<step> reducing_steps{
    {"sum", sum}, {"argmax", argmax}, {"cumsum", cumsum}, {"sort", sort}};

}  // namespace test
