#include "engine/host_moves.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace knd::detail {
namespace {

constexpr index_t least_plane = 32;  // a smaller one costs more in calls than in moves

struct axis_pair {
  index_t extent, to, from;
};

/// The two fastest axes of a move: `x` for the target, and `y` for the source if it differs.
struct plane {
  axis_pair x, y;
  index_t itemsize;
};

using plane_mover = void (*)(const plane& p, std::byte* to, const std::byte* from);

template <void (*Move)(std::byte* to, const std::byte* from, index_t itemsize)>
void each_item(const plane& p, std::byte* to, const std::byte* from) {
  const auto [x, y] =
      p.x.extent >= 8 || p.x.extent >= p.y.extent ? std::pair(p.x, p.y) : std::pair(p.y, p.x);
  const index_t itemsize = p.itemsize;
  for (index_t j = 0; j < y.extent; ++j, to += y.to, from += y.from) {
#ifndef __CUDACC__
#pragma GCC unroll 4
#endif
    for (index_t i = 0; i < x.extent; ++i) Move(to + i * x.to, from + i * x.from, itemsize);
  }
}

// Items are moved as words that may alias anything and lie anywhere.
template <class Word>
struct words {
  static constexpr index_t size = sizeof(Word);

  static Word read(const std::byte* from) {
    Word word;
    std::memcpy(&word, from, size);
    return word;
  }
  static void write(std::byte* to, const Word& word) { std::memcpy(to, &word, size); }

  static void one(std::byte* to, const std::byte* from, index_t /*itemsize*/) {
    write(to, read(from));
  }

  /// An item of between one and two words, as two that overlap.
  static void two(std::byte* to, const std::byte* from, index_t itemsize) {
    write(to, read(from));
    write(to + itemsize - size, read(from + itemsize - size));
  }

  static void any(const plane& p, std::byte* to, const std::byte* from) {
    each_item<one>(p, to, from);
  }

  // A step that the compiler knows becomes shuffles of whole vectors.
  template <int Step>
  static void stepped(const plane& p, std::byte* to, const std::byte* from) {
    const plane q = p;
    for (index_t j = 0; j < q.y.extent; ++j, to += q.y.to, from += q.y.from) {
#pragma omp simd
      for (index_t i = 0; i < q.x.extent; ++i) write(to + i * size, read(from + i * Step * size));
    }
  }

  /// Rows of a few items, which are dense in the target.
  template <int Count>
  static void short_rows(const plane& p, std::byte* to, const std::byte* from) {
    const plane q = p;
    for (index_t j = 0; j < q.y.extent; ++j, to += q.y.to, from += q.y.from) {
      for (int i = 0; i < Count; ++i) write(to + i * size, read(from + i * q.x.from));
    }
  }

  /// Weaves Count rows, `pitch` bytes apart, into one dense row.
  template <int Count>
  static void weave(std::byte* to, const std::byte* from, index_t pitch, index_t n) {
#pragma omp simd
    for (index_t j = 0; j < n; ++j) {
      for (int i = 0; i < Count; ++i)
        write(to + (j * Count + i) * size, read(from + i * pitch + j * size));
    }
  }

  template <int Count>
  static void woven(const plane& p, std::byte* to, const std::byte* from) {
    weave<Count>(to, from, p.x.from, p.y.extent);
  }

  /// The reverse: deals one dense row out to Count rows.
  template <int Count>
  static void dealt(const plane& p, std::byte* to, const std::byte* from) {
    const index_t n = p.x.extent, pitch = p.y.to;
#pragma omp simd
    for (index_t j = 0; j < n; ++j) {
      for (int i = 0; i < Count; ++i)
        write(to + i * pitch + j * size, read(from + (j * Count + i) * size));
    }
  }

  /// In square blocks, of which the last in each direction overlaps the one before it.
  template <int Side>
  static void transposed(const plane& p, std::byte* to, const std::byte* from) {
    const plane q = p;
    const index_t last_i = q.x.extent - Side, last_j = q.y.extent - Side;
    for (index_t strip = 0; strip < q.x.extent; strip += Side) {
      const index_t i = std::min(strip, last_i);
      for (index_t next = 0; next < q.y.extent; next += Side) {
        const index_t j = std::min(next, last_j);
        alignas(64) std::byte block[Side][Side * size];
        weave<Side>(block[0], from + i * q.x.from + j * size, q.x.from, Side);
        for (int row = 0; row < Side; ++row) {
          std::memcpy(to + i * size + (j + row) * q.y.to, block[row], Side * size);
        }
      }
    }
  }

  static plane_mover choose(const plane& p) {
    if (p.x.to != size) return any;
    if (p.y.from == size && p.y.to == p.x.extent * size) {
      if (p.x.extent == 2) return woven<2>;
      if (p.x.extent == 3) return woven<3>;
      if (p.x.extent == 4) return woven<4>;
    }
    if (p.y.from == size && p.x.from == p.y.extent * size) {
      if (p.y.extent == 2) return dealt<2>;
      if (p.y.extent == 3) return dealt<3>;
      if (p.y.extent == 4) return dealt<4>;
      if (p.y.extent == 8) return dealt<8>;
    }
    if (p.x.extent >= 8) {
      if (p.x.from == 0) return stepped<0>;
      if (p.x.from == -size) return stepped<-1>;
      if (p.x.from == 2 * size) return stepped<2>;
      if (p.x.from == 3 * size) return stepped<3>;
      if (p.x.from == 4 * size) return stepped<4>;
      if (p.x.from == 8 * size && p.y.extent < 16) return stepped<8>;
    }
    const index_t side = p.y.from == size ? std::min(p.x.extent, p.y.extent) : 0;
    if constexpr (size <= 4) {
      if (side >= 16) return transposed<16>;
    }
    if (side >= 8) return transposed<8>;
    if (side >= 4 && size >= 4) return transposed<4>;
    constexpr plane_mover by_length[] = {any,           any,           short_rows<2>,
                                         short_rows<3>, short_rows<4>, short_rows<5>,
                                         short_rows<6>, short_rows<7>};
    return p.x.extent < std::ssize(by_length) ? by_length[p.x.extent] : any;
  }
};

template <std::size_t Size>
using blocks = words<std::array<std::byte, Size>>;

void copy_bytes(std::byte* to, const std::byte* from, index_t count) {
  std::memcpy(to, from, static_cast<std::size_t>(count));
}

void count_plane(const plane& p, std::byte* to, const std::byte* first) {
  const plane q = p;
  for (index_t j = 0; j < q.y.extent; ++j, to += q.y.to) {
    const std::uintptr_t start = shifted(reinterpret_cast<std::uintptr_t>(first), j * q.y.from);
    auto* const row = reinterpret_cast<std::uint64_t*>(to);
    if (q.x.to == sizeof *row) {
      // By addition, since AVX2 has no product of 64 bits.
      std::uintptr_t value = start;
      for (index_t i = 0; i < q.x.extent; ++i, value = shifted(value, q.x.from)) row[i] = value;
    } else {
      for (index_t i = 0; i < q.x.extent; ++i) {
        words<std::uint64_t>::write(to + i * q.x.to, shifted(start, i * q.x.from));
      }
    }
  }
}

plane_mover choose_mover(const plane& p) {
  if (p.itemsize == 1) return words<std::uint8_t>::choose(p);
  if (p.itemsize == 2) return words<std::uint16_t>::choose(p);
  if (p.itemsize == 4) return words<std::uint32_t>::choose(p);
  if (p.itemsize == 8) return words<std::uint64_t>::choose(p);
  if (p.itemsize == 16) return blocks<16>::any;
  if (p.itemsize < 4) return each_item<blocks<2>::two>;
  if (p.itemsize < 8) return each_item<blocks<4>::two>;
  if (p.itemsize < 16) return each_item<blocks<8>::two>;
  if (p.itemsize <= 32) return each_item<blocks<16>::two>;
  if (p.itemsize <= 64) return each_item<blocks<32>::two>;
  if (p.itemsize <= 128) return each_item<blocks<64>::two>;
  return each_item<copy_bytes>;
}

// Picks the plane, and calls the mover for each position on the other axes. If `joins`, an inner
// axis that is dense on both sides becomes one item.
template <class Choose>
void for_each_plane(int rank, const index_t* extent, index_t itemsize, bool joins, strided_bytes to,
                    strided_bytes from, Choose choose) {
  axis_pair axes[max_axes + 1];
  int count = 0;
  for (int axis = 0; axis < rank; ++axis) {
    if (extent[axis] == 1) continue;
    const axis_pair next{extent[axis], to.stride[axis], from.stride[axis]};
    axis_pair& last = axes[std::max(count - 1, 0)];
    if (count == 0 && joins && next.to == itemsize && next.from == itemsize) {
      itemsize *= next.extent;
    } else if (count > 0 && next.to == last.to * last.extent &&
               next.from == last.from * last.extent) {
      last.extent *= next.extent;
    } else {
      axes[count++] = next;
    }
  }
  while (count < 2) axes[count++] = {1, itemsize, itemsize};
  const auto source_step = [](const axis_pair& a) {
    return a.from == 0 ? INT64_MAX : std::abs(a.from);
  };
  axis_pair* y = std::min_element(
      axes + 1, axes + count, [&](auto& a, auto& b) { return source_step(a) < source_step(b); });
  if (axes[0].extent * y->extent * std::max<index_t>(itemsize / 8, 1) < least_plane) {
    y = std::max_element(axes + 1, axes + count,
                         [](auto& a, auto& b) { return a.extent < b.extent; });
  }
  std::rotate(axes + 1, y, y + 1);

  const plane p{axes[0], axes[1], itemsize};
  const plane_mover move = choose(p);
  index_t position[max_axes + 1];
  std::fill_n(position, count, 0);
  for (int axis = 0; axis < count;) {
    move(p, address(to.base), address(from.base));
    for (axis = 2; axis < count; ++axis) {
      const bool wraps = ++position[axis] == axes[axis].extent;
      const index_t steps = wraps ? 1 - axes[axis].extent : 1;
      to.base = shifted(to.base, steps * axes[axis].to);
      from.base = shifted(from.base, steps * axes[axis].from);
      if (!wraps) break;
      position[axis] = 0;
    }
  }
}

}  // namespace

void move_box(int rank, const index_t* extent, int itemsize, strided_bytes to, strided_bytes from) {
  for_each_plane(rank, extent, itemsize, true, to, from, choose_mover);
}

void count_box(int rank, const index_t* extent, strided_bytes to, strided_bytes counter) {
  for_each_plane(rank, extent, sizeof(index_t), false, to, counter,
                 [](const plane&) { return count_plane; });
}

}  // namespace knd::detail
