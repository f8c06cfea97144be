// Copies many sources, side by side, into the columns of one matrix.
#pragma once

#include <knd/engine/kokkos_backend.hpp>
#include <knd/engine/run.hpp>
#include <knd/expr/nodes.hpp>

namespace knd::detail {

/// One source's columns, from `start` on. Its element (row, column) of the whole matrix lies at
/// origin + row * pitch + column * step.
struct band {
  index_t start;
  std::uintptr_t origin;
  index_t pitch, step;
};

/// As many bands as fit among a kernel's arguments, so that nothing waits for an upload.
struct band_table {
  static constexpr int capacity = 96;
  int count;
  band bands[capacity];
};

template <class Word>
struct band_reader {
  KOKKOS_FORCEINLINE_FUNCTION Word operator()(index_t row, index_t column) const {
    int k = 0;
    KND_NO_UNROLL
    for (int left = table.count; left > 1; left -= left >> 1) {
      if (table.bands[k + (left >> 1)].start <= column) k += left >> 1;
    }
    const band& source = table.bands[k];
    return *reinterpret_cast<const Word*>(
        source.origin + static_cast<std::uintptr_t>(row * source.pitch + column * source.step));
  }

  band_table table;
};

/// Device only: one kernel that fills a matrix of words. `reads` counts the rows and the columns.
template <class Space>
void stitch_words([[maybe_unused]] const strided& matrix, [[maybe_unused]] const band_table& table,
                  [[maybe_unused]] const operands& reads) {
  if constexpr (!runs_on_host<Space>) {
    with_word(matrix.itemsize, [&](auto word) {
      const auto node = make_apply(band_reader<decltype(word)>{table}, counter{}, counter{});
      assign({&matrix, 1}, kernel_for<Space>("knd::join", node), reads);
    });
  }
}

extern template void stitch_words<device>(const strided&, const band_table&, const operands&);

using word_stitcher = void (*)(const strided&, const band_table&, const operands&);

/// Whether `stitch` can take a source that lies so.
bool is_stitchable(const band& source, int itemsize);

/// Fills a new matrix's columns from the first band's start up to `end`.
void stitch(const strided& matrix, std::span<const band> bands, index_t end,
            word_stitcher on_device);

}  // namespace knd::detail
