// The loop nest that the planners work on. It sees only extents, strides and item sizes.
#pragma once

#include <array>
#include <cstdint>
#include <knd/core/heap.hpp>
#include <knd/core/operands.hpp>
#include <span>

namespace knd::detail {

/// One more than an array has, for the words within an element.
inline constexpr int max_axes = max_rank + 1;

using per_axis = std::array<index_t, max_axes>;

struct port {
  enum class role : std::uint8_t {
    memory,
    counter,   // the kernel reads the address as a value
    position,  // the same, but for the engine's own use: it is never loaded or staged
  };

  std::uintptr_t base;  // an integer, since a counter's is no address
  per_axis stride;
  int itemsize;
  role what;
};

inline std::uintptr_t shifted(std::uintptr_t base, index_t offset) {
  return base + static_cast<std::uintptr_t>(offset);
}

inline std::byte* address(std::uintptr_t value) { return reinterpret_cast<std::byte*>(value); }

/// Index i of an axis stands, in one port, for (i + start) % extent. box_rows follows it.
struct rotation {
  int port, axis;
  index_t start;
};

/// Axis 0 is the innermost. The ports are the outputs, then the inputs.
struct iteration {
  iteration(const shape& extents, std::size_t expected_ports);

  /// Adds an array that broadcasts to the extents. Call these before any of the rest.
  void add(const strided& array, port::role what = port::role::memory);
  void add(std::span<const operand> reads);

  /// Orders the axes as the ports in [first, last) lie in memory, turns those that they walk
  /// backwards, drops axes of length 1, and merges axes that are contiguous in every port.
  void simplify(int first, int last);

  /// Axis i becomes the former axis order[i].
  void permute(const std::array<int, max_axes>& order);

  /// The axes that a port moves along, the fastest first; then -1.
  std::array<int, max_axes + 1> axes_by_stride(int port_index) const;

  /// The first memory port from `first` on whose fastest axis is not axis 0; -1 if there is none.
  int crossing_port(int first) const;

  index_t size() const;
  int port_count() const { return static_cast<int>(ports.size()); }
  const port& at(int k) const { return ports[static_cast<std::size_t>(k)]; }
  port& at(int k) { return ports[static_cast<std::size_t>(k)]; }

  int rank;
  per_axis extent;
  heap_vector<port> ports;
  heap_vector<rotation> rotations;  // in the order of their ports

 private:
  void add_port(const strided& array, port::role what);
};

/// The axes of a result, from the slowest to the fastest, as its operands have them.
shape result_order(const shape& extents, std::span<const operand> reads);

/// A part of an iteration.
struct box {
  per_axis origin, extent;
};

/// Cuts the axes in `mask` into tiles, numbered with axis 0 the fastest.
class box_grid {
 public:
  box_grid(const iteration& loops, const per_axis& tile, std::uint32_t mask = ~0U);

  index_t count() const { return count_; }
  /// Sets this grid's axes of `part` to those of tile number `index`.
  void locate(index_t index, box& part) const;

 private:
  const iteration& loops_;
  const per_axis& tile_;
  std::uint32_t mask_;
  per_axis tiles_;
  index_t count_ = 1;
};

std::uintptr_t base_in(const port& p, const box& part, int rank);

/// The axes along which port 0, a reduction's output, stands still.
std::uint32_t reduced_axes(const iteration& loops);

}  // namespace knd::detail
