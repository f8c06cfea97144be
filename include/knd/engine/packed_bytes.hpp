// A device loads a byte no faster than a word, so formulas of bytes take four elements at a time.
#pragma once

#include <knd/engine/ports.hpp>
#include <knd/engine/walk.hpp>

namespace knd::detail {

/// Whether each of a node's inputs is one byte.
template <class Inputs>
inline constexpr bool reads_only_bytes = std::is_integral_v<Inputs> && sizeof(Inputs) == 1;
template <class Indices, class... Inputs>
inline constexpr bool reads_only_bytes<indexed_tuple<Indices, Inputs...>> =
    (reads_only_bytes<Inputs> && ...);  // NOLINT(misc-redundant-expression)

template <class Node>
concept works_on_bytes =
    std::is_integral_v<typename Node::value_type> && sizeof(typename Node::value_type) == 1 &&
    reads_only_bytes<typename Node::inputs> && Node::arity > 0;

/// The node's values for the four bytes of a word from each port.
template <works_on_bytes Node>
struct packed_bytes {
  using value_type = std::uint32_t;
  using inputs = Kokkos::Array<value_type, Node::arity>;
  static constexpr int arity = Node::arity;
  static constexpr int bytes = arity * packed_per_word;

  template <bool InRows>
  KOKKOS_FORCEINLINE_FUNCTION static inputs load(std::byte* const* ports, index_t i) {
    inputs words;
    KND_UNROLL
    for (int k = 0; k < arity; ++k) words[k] = leaf<value_type>::load<InRows>(ports + k, i);
    return words;
  }

  KOKKOS_FORCEINLINE_FUNCTION value_type operator()(const inputs& words) const {
    value_type result = 0;
    KND_UNROLL
    for (int shift = 0; shift < 8 * packed_per_word; shift += 8) {
      std::uint8_t own[arity];
      std::byte* at[arity];
      KND_UNROLL
      for (int k = 0; k < arity; ++k) {
        own[k] = static_cast<std::uint8_t>(words[k] >> shift);
        at[k] = reinterpret_cast<std::byte*>(own + k);
      }
      result |= value_type{static_cast<std::uint8_t>(node(Node::template load<false>(at, 0)))}
                << shift;
    }
    return result;
  }

  Node node;
};

}  // namespace knd::detail
