// A transform's arguments, and the compiled code that checks and runs it.
#pragma once

#include <knd/core/operands.hpp>
#include <knd/engine/kernels.hpp>

namespace knd::fft {

/// Which direction is divided by the length: the inverse, both by its root, or the forward one.
enum class norm : std::uint8_t { backward, ortho, forward };

/// The `n` of a transform over one axis: an integer, or `_` or `{}` for the input's own.
struct length {
  length() = default;
  length(all_t /*unused*/) {}
  template <detail::integer I>
  length(I n) : given(n) {}

  shape given;
};

}  // namespace knd::fft

namespace knd::detail {

enum class fft_kind : std::uint8_t { forward, inverse, from_real, to_real };

/// A transform's arguments, as they were given.
struct fft_request {
  const char* operation;
  shape lengths;
  axes over;
  fft::norm scaling;
  bool is_of_one_axis = false;  // otherwise, as in NumPy, a length of -1 is the input's own
};

/// A transform whose arguments have been checked.
struct fft_job {
  fft_job(fft_kind direction, const shape& extents, const fft_request& asked);

  const char* operation;
  fft_kind kind;
  shape transformed;    // the axes; a real transform halves the last of them
  shape lengths;        // of every axis, in the space where none is halved
  shape input_extents;  // once cropped or padded
  shape output_extents;
  double scale = 1;
};

/// Half the length of each of the axes, times `sign`.
shape half_lengths(const char* operation, const shape& extents, const axes& over, int sign);

struct fft_library;
const fft_library& fftw_library();
const fft_library& device_fft_library();

/// Transforms an array, which it leaves as it is. Only FFTW's route can apply a scale.
strided run_fft(const fft_library& library, const fft_job& job, const strided& input);

/// Transforms a kernel's values, which have been scaled already.
strided run_fft(const fft_library& library, const fft_job& job, backend& where, int itemsize,
                const elementwise_kernel& values, const operands& reads);

}  // namespace knd::detail
