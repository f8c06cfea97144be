// Where the elements of an operand lie, for each index of a result.
#pragma once

#include <array>
#include <knd/core/operands.hpp>

#include "dist/field.hpp"

namespace knd::detail::mpi {

/// Indices of the result for which an operand lies evenly spaced in one block.
struct piece {
  box at;
  int home;
};

/// Maps a result's indices to those of a field, or of an ordinary array that every rank holds.
class window {
 public:
  /// How one axis of the array follows the result.
  struct track {
    int axis = -1;  // of the result, or none if the index is fixed
    index_t first = 0, step = 1, length = 1;
    index_t start = 0;  // of a roll: index i stands for (i + start) % length
  };

  /// An operand, broadcast to a result of `rank` axes.
  window(const operand& read, int rank);
  explicit window(const strided& a) : window({&a, access::elements}, a.rank()) {}
  /// A result with this layout.
  explicit window(const layout& whole);

  /// Cuts a box where the blocks end and where a roll wraps.
  heap_vector<piece> pieces(const box& at) const { return cut(at, false); }
  /// Those of them that this rank holds.
  heap_vector<piece> own_pieces(const box& at) const { return cut(at, true); }

  /// The array's indices for a piece. A roll of a whole axis gives the image nearest to the result,
  /// so if `is_unbroken`, any box may be given.
  region region_of(const box& at) const;
  bool is_unbroken() const;
  bool is_rolled() const;

  /// The elements of a piece's region, with the axes of the result.
  strided aligned(strided elements, const box& at) const;

  const field* source = nullptr;   // null for an ordinary array or a result
  const layout* blocks = nullptr;  // null for an ordinary array
  int rank = 0;                    // of the array
  std::array<track, max_rank> tracks;

 private:
  bool has_images(int axis) const;
  heap_vector<piece> cut(const box& at, bool only_own) const;
  void cut_from(int axis, piece rest, bool only_own, heap_vector<piece>& found) const;
};

/// The form of a result: that of the operand which is spread over the most ranks.
form result_form(std::span<const operand> reads, const shape& extents, const char* operation);
form form_of(const strided& outline, const char* operation);

}  // namespace knd::detail::mpi
