#include <algorithm>
#include <bit>
#include <knd/engine/stitch.hpp>

#include "engine/host_moves.hpp"
#include "engine/host_tasks.hpp"

namespace knd::detail {

template void stitch_words<device>(const strided&, const band_table&, const operands&);

namespace {

constexpr index_t widest_word = sizeof(wide_word);

std::uintptr_t bits_of(index_t value) { return static_cast<std::uintptr_t>(value); }

// Rows [top, top + height) of the columns [left, right).
struct tile {
  index_t top, height, left, right;
};

// Moves each band's part of the tile to where `to` says; its base is the tile's corner.
void move_bands(std::span<const band> bands, const tile& part, int itemsize, strided_bytes to) {
  auto source = std::ranges::upper_bound(bands, part.left, {}, &band::start) - 1;
  for (index_t column = part.left; column < part.right; ++source) {
    const index_t stop =
        source + 1 == bands.end() ? part.right : std::min(source[1].start, part.right);
    const index_t extent[] = {stop - column, part.height};
    const index_t from[] = {source->step, source->pitch};
    move_box(2, extent, itemsize,
             {shifted(to.base, (column - part.left) * to.stride[0]), to.stride},
             {shifted(source->origin, column * from[0] + part.top * from[1]), from});
    column = stop;
  }
}

// Single columns are gathered end to end and then transposed together, which vectorises.
void move_columns(std::span<const band> bands, const tile& part, int itemsize, strided_bytes to) {
  scratch memory;
  const index_t extent[] = {part.right - part.left, part.height};
  const index_t stride[] = {(part.height | 16) * itemsize, itemsize};  // no round pitch
  const strided_bytes gathered{
      reinterpret_cast<std::uintptr_t>(memory.bytes(extent[0] * stride[0])), stride};
  move_bands(bands, part, itemsize, gathered);
  move_box(2, extent, itemsize, to, gathered);
}

// Threads share out tiles of the matrix. A tile is tall enough that each band's part of it pays
// for a call, and small enough that narrow bands meet in the cache.
void stitch_on_host(const strided& matrix, std::span<const band> bands, index_t end) {
  const index_t size = matrix.itemsize;
  const index_t rows = matrix.extents[0];
  const index_t start = bands.front().start;
  const index_t band_bytes = ceil_div((end - start) * size, std::ssize(bands));
  constexpr index_t tile_bytes = 131072;
  const index_t tallest = std::max<index_t>(512, tile_bytes / ((end - start) * size));
  const index_t height = std::min({rows, ceil_div(16384, band_bytes), tallest});
  const index_t width = ceil_div(tile_bytes, height * size);
  const index_t across = ceil_div(end - start, width);
  const index_t stride[] = {size, matrix.strides[0]};
  const auto move = end - start == std::ssize(bands) && rows >= 16 ? move_columns : move_bands;
  const auto fill = [&](index_t first, index_t last) {
    for (index_t k = first; k < last; ++k) {
      const index_t top = k / across * height;
      const index_t left = start + k % across * width;
      const std::byte* const corner = matrix.data + left * stride[0] + top * stride[1];
      move(bands, {top, std::min(height, rows - top), left, std::min(left + width, end)},
           matrix.itemsize, {reinterpret_cast<std::uintptr_t>(corner), stride});
    }
  };
  share_out(*matrix.where, "knd::join", ceil_div(rows, height) * across, 2 * rows * (end - start),
            fill);
}

// The widest word at whose multiples every band's rows begin and end, in the source and the target.
index_t common_word(const strided& matrix, std::span<const band> bands, index_t end) {
  const index_t size = matrix.itemsize;
  std::uintptr_t bits = bits_of(widest_word | end * size | matrix.strides[0]);
  for (const band& source : bands) {
    bits |= source.origin | bits_of(source.pitch | source.start * size);
    if (source.step != size) bits |= bits_of(size);
  }
  return index_t{1} << std::countr_zero(bits | reinterpret_cast<std::uintptr_t>(matrix.data));
}

void stitch_on_device(strided matrix, std::span<const band> bands, index_t end,
                      word_stitcher launch) {
  const index_t size = matrix.itemsize;
  const index_t word = common_word(matrix, bands, end);
  band_table table{static_cast<int>(bands.size()), {}};
  std::ranges::transform(bands, table.bands, [&](band source) {
    source.start = source.start * size / word;
    if (source.step == size) source.step = word;
    return source;
  });
  const index_t first = table.bands[0].start;
  matrix.data += first * word;
  matrix.extents[1] = end * size / word - first;
  matrix.strides[1] = word;
  matrix.itemsize = static_cast<int>(word);

  operands reads;
  reads.add_counter(matrix.extents, shape(1, 0), 0, "concatenate");
  reads.add_counter(matrix.extents, shape(0, 1), first, "concatenate");

  launch(matrix, table, reads);
}

}  // namespace

bool is_stitchable(const band& source, int itemsize) {
  if (itemsize > widest_word || !std::has_single_bit(bits_of(itemsize))) {
    return source.step == itemsize;
  }
  return (source.origin | bits_of(source.pitch | source.step)) % bits_of(itemsize) == 0;
}

void stitch(const strided& matrix, std::span<const band> bands, index_t end,
            word_stitcher on_device) {
  if (bands.empty()) return;
  if (matrix.where->on_host()) {
    stitch_on_host(matrix, bands, end);
    return;
  }
  for (std::size_t first = 0; first < bands.size(); first += band_table::capacity) {
    const std::size_t count = std::min<std::size_t>(band_table::capacity, bands.size() - first);
    const index_t stop = first + count < bands.size() ? bands[first + count].start : end;
    stitch_on_device(matrix, bands.subspan(first, count), stop, on_device);
  }
}

}  // namespace knd::detail
