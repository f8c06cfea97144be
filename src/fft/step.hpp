// What an FFT library is asked to do.
#pragma once

#include <algorithm>
#include <knd/fft/job.hpp>

namespace knd::detail {

/// A batch of transforms over neighbouring axes, of which a real one halves the last. Both arrays
/// are dense, aligned to 16 bytes, and seen as (outer, one transform's elements, inner). They may
/// be the same if both are complex. A transform to real numbers may overwrite its input.
struct fft_step {
  index_t outer() const { return in.extents[0]; }
  index_t inner() const { return in.extents[2]; }
  bool is_double() const { return std::max(in.itemsize, out.itemsize) == 16; }

  const char* operation;
  fft_kind kind;
  shape lengths;
  strided in, out;
  double scale;
};

struct fft_library {
  int most_axes;  // in one step
  void (*run)(const fft_step& step);
  bool overwrites_any_input = false;  // and not only that of a transform to real numbers
};

inline constexpr index_t fft_alignment = 16;

}  // namespace knd::detail
