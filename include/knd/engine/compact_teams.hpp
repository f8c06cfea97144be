// The device kernels of a selection: one packs a mask into bits, and one moves the chosen values.
#pragma once

#include <knd/engine/flat.hpp>
#include <knd/engine/lanes.hpp>

namespace knd::detail {

inline constexpr int bits_per_word = 32;

KOKKOS_FORCEINLINE_FUNCTION int count_bits(std::uint32_t word) {
  return Kokkos::Experimental::popcount_builtin(word);
}

/// The words of a mask that share one running count.
struct alignas(16) word_group {
  static constexpr int size = 8;
  std::uint32_t words[size];
};

/// Each team fills one word for each lane. The mask passes through scratch memory, so that
/// neighbouring lanes load neighbouring elements.
template <class Execution, class Node>
struct pack_teams {
  static constexpr int tile = most_lanes * bits_per_word;
  static constexpr int batch = Node::bytes <= 4 ? 16 : Node::bytes <= 8 ? 8 : 4;

  KOKKOS_FUNCTION void operator()(
      const typename lanes_policy<Execution>::member_type& member) const {
    auto* const groups = team_items<std::uint64_t>(member, tile / 8);
    auto* const flags = reinterpret_cast<unsigned char*>(groups);
    const index_t first = index_t{member.league_rank()} * tile;
    const auto count = static_cast<int>(size - first < tile ? size - first : tile);
    lane_step(member, most_lanes, [&](int lane) {
      mask.template read_all<batch>(
          first + lane, most_lanes, (count - lane + most_lanes - 1) / most_lanes,
          [&](int s, bool flag) { flags[lane + s * most_lanes] = flag ? 1 : 0; });
      for (int i = count + lane; i < tile; i += most_lanes) flags[i] = 0;
    });
    lane_step(member, most_lanes, [&](int lane) {
      std::uint32_t word = 0;
      KND_UNROLL
      for (int g = 0; g < 4; ++g) {
        // The product gathers the low bits of eight bytes in its top byte.
        word |= static_cast<std::uint32_t>(groups[4 * lane + g] * 0x0102040810204080U >> 56)
                << 8 * g;
      }
      words[first / bits_per_word + lane] = word;
    });
  }

  index_t size;
  std::uint32_t* words;
  flat_reader<Node> mask;
};

/// A thread takes one bit of each word of a group, and loads only the values that are chosen.
template <class Node>
struct compact_threads {
  using value = typename Node::value_type;
  static constexpr int batch = Node::bytes <= 8 ? 8 : Node::bytes <= 32 ? 4 : 2;

  KOKKOS_FUNCTION void operator()(index_t thread) const {
    const auto bit = static_cast<int>(thread & (bits_per_word - 1));
    // From the end, since the values that the mask read last are still in the cache.
    const index_t group = last_group - thread / bits_per_word;
    const index_t end = (group + 1) * word_group::size;
    value* next = results + (group == 0 ? 0 : ends[group - 1]);
    KND_NO_UNROLL
    for (index_t first = end - word_group::size; first < end; first += batch) {
      int place[batch];
      int before = 0;
      KND_UNROLL
      for (int s = 0; s < batch; ++s) {
        const std::uint32_t word = words[first + s];
        place[s] = (word >> bit & 1U) != 0 ? before + count_bits(word & ((1U << bit) - 1)) : -1;
        before += count_bits(word);
      }
      values.template read<batch>(
          first * bits_per_word + bit, bits_per_word, [&](int s) { return place[s] >= 0; },
          [&](int s, const value& x) { next[place[s]] = x; });
      next += before;
    }
  }

  index_t last_group;
  const std::uint32_t* words;
  const index_t* ends;
  value* results;
  flat_reader<Node> values;
};

}  // namespace knd::detail
