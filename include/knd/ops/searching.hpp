// Searching what is sorted.
#pragma once

#include <knd/engine/search.hpp>
#include <knd/ops/copy.hpp>

namespace knd {

/// Which end of a run of equal elements searchsorted gives.
enum class side : std::uint8_t { left, right };

namespace detail {

inline void require_one_axis(const shape& extents, const char* operation, const char* argument) {
  if (extents.size() == 1) return;
  fail<shape_error>(operation, argument, " must have one axis, not shape ", extents);
}

struct place_itself {
  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION index_t operator()(index_t place, const V& /*value*/) const {
    return place;
  }
};

/// The type in which values of type V are looked up among elements of type T.
template <class T, class V>
using searched_t = std::conditional_t<integer<T> && integer<V>, V, promote_t<T, V>>;

/// `finish(place, value)` for each value's place in a dense, sorted table.
template <class Table, class Values, class Finish>
auto search_table(const char* operation, const char* label, const Table& table,
                  const Values& values, side from, const Finish& finish) {
  using space = space_t<Table, Values>;
  using V = searched_t<value_t<Table>, value_t<Values>>;
  using search = table_search<value_t<Table>, V, Finish>;
  operands reads = reads_of(operation, values);
  reads.add_table(table.untyped());
  // Not data(), which other instances would have to take for a write.
  const auto* const sorted = reinterpret_cast<const value_t<Table>*>(table.untyped().data);
  return array<typename search::result, space>(
      search_each<space>(label, search{sorted, table.size(), from == side::right, finish},
                         node_as<V>(values, operation), reads));
}

}  // namespace detail

/// Where each value would go in a sorted table of one axis. As in NumPy, a scalar keeps its
/// precision here.
template <array_like Table, class Values>
auto searchsorted(const Table& sorted, const Values& values, side from = side::left) {
  static_assert(detail::number<detail::value_t<Table>> && detail::number<detail::value_t<Values>>,
                "knd: searchsorted takes numbers; of a struct, search one knd::field");
  detail::require_one_axis(sorted.shape(), "searchsorted", "the table");
  return detail::search_table("searchsorted", "knd::searchsorted", knd::ascontiguousarray(sorted),
                              values, from, detail::place_itself{});
}

}  // namespace knd
