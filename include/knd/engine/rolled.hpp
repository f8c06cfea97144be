// An expression read from a shifted position, around the ends of its axes. The host's planner does
// that for any node (see operand::start); a device thread moves each port's address itself.
#pragma once

#include <knd/engine/flat.hpp>

namespace knd::detail {

/// How far a port moves for one rolled axis: before that axis wraps, and after.
struct port_shift {
  index_t before, after;
};

/// The addresses of Node's ports, which are read once they have been moved, and then some counters.
template <class Node, int Counters>
struct rolled_ports {
  using value_type = typename Node::value_type;
  static constexpr int arity = Node::arity + Counters;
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

  KOKKOS_FORCEINLINE_FUNCTION value_type value_at(const inputs& at) const {
    return node(Node::template load<false>(at.data(), 0));
  }

  Node node;
};

/// Each of Axes axes has a counter, which is negative until the axis wraps.
template <class Node, int Axes>
struct rolled : rolled_ports<Node, Axes> {
  using typename rolled_ports<Node, Axes>::inputs;

  KOKKOS_FORCEINLINE_FUNCTION typename Node::value_type operator()(inputs at) const {
    KND_UNROLL
    for (int k = 0; k < Axes * Node::arity; ++k) {
      const bool wrapped = reinterpret_cast<index_t>(at[Node::arity + k % Axes]) >= 0;
      const index_t shift = wrapped ? shifts[k].after : shifts[k].before;
      at[k / Axes] = reinterpret_cast<std::byte*>(reinterpret_cast<index_t>(at[k / Axes]) + shift);
    }
    return this->value_at(at);
  }

  Kokkos::Array<port_shift, Axes * Node::arity> shifts = {};  // for each port, its axes
};

/// Adds what a `rolled` node of `axis_count` axes reads, and sets its shifts. No more axes than
/// that may have a start other than 0.
void roll_ports(operands& reads, const shape& start, int axis_count, port_shift* shifts);

/// The axes that a roll over several gives a counter each.
inline constexpr int counted_axes = 3;
inline constexpr int most_other_axes = max_rank - counted_axes;

struct rolled_digit {
  divider extent;
  index_t start;
};

/// Rolls any other axes. They share one counter, whose digits a loop takes apart.
template <class Node>
struct rolled_by_digits : rolled_ports<Node, 1> {
  using typename rolled_ports<Node, 1>::inputs;

  KOKKOS_FORCEINLINE_FUNCTION typename Node::value_type operator()(inputs at) const {
    auto rest = reinterpret_cast<index_t>(at.data()[Node::arity]);
    KND_NO_UNROLL
    for (int d = 0; d < count; ++d) {
      const auto& [extent, start] = digits[d];
      const index_t steps =
          start - (extent.remainder(rest) + start < extent.divisor ? 0 : extent.divisor);
      rest = extent.quotient(rest);
      KND_UNROLL
      for (int k = 0; k < Node::arity; ++k) {
        at[k] = reinterpret_cast<std::byte*>(reinterpret_cast<index_t>(at[k]) +
                                             steps * strides[k * most_other_axes + d]);
      }
    }
    return this->value_at(at);
  }

  int count = 0;
  rolled_digit digits[most_other_axes] = {};
  index_t strides[most_other_axes * Node::arity] = {};  // for each port, its axes
};

/// The same for a rolled_by_digits node, whose count it returns. It takes all axes that move but
/// the last `counted_axes`, and clears their starts.
int roll_other_ports(operands& reads, shape& start, rolled_digit* digits, index_t* strides);

}  // namespace knd::detail
