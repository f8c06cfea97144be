// Stream compaction: the elements that a mask chooses, in C order.
#pragma once

#include <knd/engine/compact_teams.hpp>
#include <knd/engine/run.hpp>
#include <knd/engine/scan.hpp>

namespace knd::detail {

/// An evaluated mask, which can choose from any number of arrays.
struct selection {
  shape extents;
  index_t count;  // of true elements
  strided flags;  // on a host a bool, and on a device a bit, for each element
  strided ends;   // the true elements up to the end of each block of bools, or word_group
};

selection select_on_host(backend& where, const elementwise_kernel& mask, const operands& reads,
                         const char* operation);
void compact_on_host(const selection& chosen, const elementwise_kernel& values,
                     const operands& reads, const strided& result, const char* operation);
void locate_on_host(const selection& chosen, const strided& result);

flat_plan plan_in_c_order(const operands& reads, const char* operation);
/// The last of some counts. The host waits for it.
index_t last_count(const strided& counts);
/// A counter that gives each element's index along one axis.
operands index_along(const shape& extents, int axis);

struct bit_counts : leaf<word_group> {
  using value_type = index_t;
  KOKKOS_FORCEINLINE_FUNCTION index_t operator()(const word_group& group) const {
    int count = 0;
    KND_UNROLL
    for (const std::uint32_t word : group.words) count += count_bits(word);
    return count;
  }
};

struct running_count {
  using state = index_t;
  using result = index_t;
  KOKKOS_FORCEINLINE_FUNCTION index_t identity() const { return 0; }
  KOKKOS_FORCEINLINE_FUNCTION void absorb(index_t& s, index_t x, index_t /*at*/) const { s += x; }
  KOKKOS_FORCEINLINE_FUNCTION void merge(index_t& s, index_t t) const { s += t; }
  KOKKOS_FORCEINLINE_FUNCTION index_t finish(index_t s, index_t /*count*/) const { return s; }
};

/// Evaluates a node of bool. The host waits for the count.
template <class Space, class Node>
selection select_where(const Node& mask, const operands& reads, const char* operation) {
  backend& where = backend_of<Space>();
  if constexpr (runs_on_host<Space>) {
    return select_on_host(where, values_kernel<Space>("knd::select", mask), reads, operation);
  } else {
    using pack = pack_teams<execution_t<Space>, Node>;
    const flat_plan layout = plan_in_c_order(reads, operation);
    const index_t size = element_count(reads.extents(), operation);
    const index_t tiles = ceil_div(size, pack::tile);
    const strided words = allocate(where, sizeof(word_group),
                                   shape(tiles * most_lanes / word_group::size), operation);
    if (size == 0) return {reads.extents(), 0, words, words};
    Kokkos::parallel_for(
        "knd::select",
        teams_of_lanes<execution_t<Space>>(tiles, most_lanes, team_bytes<bool>(pack::tile)),
        pack{size, reinterpret_cast<std::uint32_t*>(words.data), {mask, layout}});
    operands packed;
    packed.add(words, operation);
    const strided ends =
        scan_with<Space, running_count>(operation, "knd::select", bit_counts{}, packed, 0);
    return {reads.extents(), last_count(ends), words, ends};
  }
}

template <class Space, class Node>
void compact_on_device(const selection& chosen, const Node& node, const operands& reads,
                       std::byte* results, const char* operation) {
  using threads = compact_threads<Node>;
  const flat_plan layout = plan_in_c_order(reads, operation);
  if (chosen.count == 0) return;
  const index_t groups =
      ceil_div(element_count(chosen.extents, operation), index_t{bits_per_word} * word_group::size);
  Kokkos::parallel_for("knd::compact", thread_range<execution_t<Space>>(groups * bits_per_word),
                       threads{groups - 1,
                               reinterpret_cast<const std::uint32_t*>(chosen.flags.data),
                               reinterpret_cast<const index_t*>(chosen.ends.data),
                               reinterpret_cast<typename Node::value_type*>(results),
                               {node, layout}});
}

/// The chosen values of a node that has as many elements as the mask.
template <class Space, class Node>
strided compact(const selection& chosen, const Node& node, const operands& reads,
                const char* operation) {
  strided result = allocate(backend_of<Space>(), sizeof(typename Node::value_type),
                            shape(chosen.count), operation);
  if constexpr (runs_on_host<Space>) {
    compact_on_host(chosen, values_kernel<Space>("knd::compact", node), reads, result, operation);
  } else {
    compact_on_device<Space>(chosen, node, reads, result.data, operation);
  }
  return result;
}

/// The indices of the chosen elements: one row for each axis of the mask.
template <class Space>
strided locate(const selection& chosen, const char* operation) {
  const int rank = chosen.extents.size();
  strided result =
      allocate(backend_of<Space>(), sizeof(index_t), shape(rank, chosen.count), operation);
  if constexpr (runs_on_host<Space>) {
    locate_on_host(chosen, result);
  } else {
    for (int axis = 0; axis < rank; ++axis) {
      compact_on_device<Space>(chosen, counter{}, index_along(chosen.extents, axis),
                               result.data + axis * chosen.count * result.itemsize, operation);
    }
  }
  return result;
}

}  // namespace knd::detail
