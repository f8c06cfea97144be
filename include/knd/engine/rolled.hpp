// An expression read from a shifted position, around the ends of its axes. The host's planner does
// that for any node (see operand::start); a device thread moves each port's address itself.
#pragma once

#include <knd/core/operands.hpp>
#include <knd/engine/ports.hpp>
#include <knd/engine/walk.hpp>

namespace knd::detail {

/// How far a port moves for one rolled axis: before that axis wraps, and after.
struct port_shift {
  index_t before, after;
};

/// Reads Node's ports, and then a counter for each of Axes axes, which is negative until it wraps.
template <class Node, int Axes>
struct rolled {
  using value_type = typename Node::value_type;
  static constexpr int arity = Node::arity + Axes;
  static constexpr int bytes = Node::bytes;
  static constexpr int narrowest = Node::narrowest;
  using inputs = Kokkos::Array<std::byte*, arity>;

  template <bool InRows>
  KOKKOS_FORCEINLINE_FUNCTION static inputs load(std::byte* const* ports, index_t /*i*/) {
    static_assert(!InRows);
    inputs at;
    KND_UNROLL
    for (int k = 0; k < arity; ++k) at[k] = ports[k];
    return at;
  }

  KOKKOS_FORCEINLINE_FUNCTION value_type operator()(inputs at) const {
    KND_UNROLL
    for (int k = 0; k < Axes * Node::arity; ++k) {
      const bool wrapped = reinterpret_cast<index_t>(at[Node::arity + k % Axes]) >= 0;
      const index_t shift = wrapped ? shifts[k].after : shifts[k].before;
      at[k / Axes] = reinterpret_cast<std::byte*>(reinterpret_cast<index_t>(at[k / Axes]) + shift);
    }
    return node(Node::template load<false>(at.data(), 0));
  }

  Node node;
  Kokkos::Array<port_shift, Axes * Node::arity> shifts;  // for each port, its axes
};

/// Adds what a `rolled` node of `axis_count` axes reads, and sets its shifts. No more axes than
/// that may have a start other than 0.
void roll_ports(operands& reads, const shape& start, int axis_count, port_shift* shifts);

}  // namespace knd::detail
