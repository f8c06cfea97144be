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

/// A transform whose arguments have been checked.
struct fft_job {
  /// Lengths and axes follow NumPy's n-D rules, in which a length of -1 is the input's own.
  fft_job(const char* name, fft_kind direction, const shape& extents, const shape& asked,
          const axes& over, fft::norm norm);

  const char* operation;
  fft_kind kind;
  shape transformed;    // the axes; a real transform halves the last of them
  shape lengths;        // of every axis, in the space where none is halved
  shape input_extents;  // once cropped or padded
  shape output_extents;
  double scale = 1;
};

/// Throws if `n` is given and not positive. Over one axis, -1 has no meaning.
const shape& checked_length(const char* operation, const fft::length& n);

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
