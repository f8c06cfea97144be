// How the tiles of a device scan learn what precedes them, in one pass and in a fixed order.
//
// The tiles are the leaves of a tree. Each posts one state: that of the largest subtree which it
// ends. What precedes a tile is then the earlier siblings of its ancestors. Unlike the usual
// look-back, which takes whatever is ready, this always joins the same states, and no tile waits
// for a chain longer than the tree is high.
#pragma once

#include <Kokkos_Core.hpp>
#include <knd/engine/walk.hpp>

namespace knd::detail {

/// Device memory, zero at first, in which each column of each tile posts a state once.
template <class State>
struct state_board {
  // Each word holds 32 bits of the state and its own mark of arrival, so it needs no fence.
  static constexpr int words_per_state = sizeof(State) / 4;
  static_assert(sizeof(State) % 4 == 0);

  // On a GPU, Kokkos' atomic load and store are loops of compare-and-swap, and many tiles poll one
  // word. A volatile access is whole there, and reaches the memory that all teams share.
  KOKKOS_FORCEINLINE_FUNCTION static void store(std::uint64_t* word, std::uint64_t value) {
    KOKKOS_IF_ON_HOST((Kokkos::atomic_store(word, value);))
    KOKKOS_IF_ON_DEVICE((*static_cast<volatile std::uint64_t*>(word) = value;))
  }
  KOKKOS_FORCEINLINE_FUNCTION static std::uint64_t load(std::uint64_t* word) {
    KOKKOS_IF_ON_HOST((return Kokkos::atomic_load(word);))
    KOKKOS_IF_ON_DEVICE((return *static_cast<volatile std::uint64_t*>(word);))
  }

  KOKKOS_FORCEINLINE_FUNCTION void post(index_t place, const State& state) const {
    std::uint32_t parts[words_per_state];
    memcpy(parts, &state, sizeof parts);
    KND_UNROLL
    for (int w = 0; w < words_per_state; ++w) {
      store(words + place * words_per_state + w, std::uint64_t{parts[w]} << 32 | 1U);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION State await(index_t place) const {
    std::uint32_t parts[words_per_state];
    for (std::uint64_t arrived = 0; arrived == 0;) {
      arrived = 1;
      KND_UNROLL
      for (int w = 0; w < words_per_state; ++w) {
        const std::uint64_t word = load(words + place * words_per_state + w);
        parts[w] = static_cast<std::uint32_t>(word >> 32);
        arrived &= word;
      }
    }
    State state;
    memcpy(static_cast<void*>(&state), parts, sizeof parts);
    return state;
  }

  std::uint64_t* words;
};

/// A tile's place in a tree whose nodes have 2^bits children.
struct tile_ancestry {
  /// The height of the largest subtree that this tile ends.
  KOKKOS_FORCEINLINE_FUNCTION int levels_ended() const {
    const int last = (1 << bits) - 1;
    int level = 0;
    while ((tile >> (level * bits) & last) == last) ++level;
    return level;
  }

  /// The height of the smallest subtree that holds both this tile and the first that it needs.
  KOKKOS_FORCEINLINE_FUNCTION int levels_needed() const {
    int level = 0;
    while (tile >> (level * bits) != first_needed >> (level * bits)) ++level;
    return level;
  }

  /// The tile that posts for a sibling of the ancestor at `level`; -1 if it is not needed.
  KOKKOS_FORCEINLINE_FUNCTION int poster(int level, int sibling) const {
    const int shift = level * bits;
    const int ancestor = tile >> shift;
    const int node = (ancestor >> bits << bits) + sibling;
    return node < ancestor && node >= first_needed >> shift ? ((node + 1) << shift) - 1 : -1;
  }

  int tile, first_needed, bits;
};

}  // namespace knd::detail
