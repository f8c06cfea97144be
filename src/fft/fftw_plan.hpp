#pragma once

#include <memory>

#include "fft/step.hpp"

namespace knd::detail {

/// A length or a count, with its strides in elements.
struct fftw_axis {
  index_t count = 1, in = 0, out = 0;
  bool operator==(const fftw_axis&) const = default;
};

/// Transforms along `line`, for each position on two other axes.
struct fftw_problem {
  fft_kind kind;
  bool is_double, in_place;
  fftw_axis line, outer, inner;
  int threads = 1;
  bool operator==(const fftw_problem&) const = default;
};

class fftw_transform {
 public:
  /// A plan from the cache.
  static std::shared_ptr<const fftw_transform> of(const fftw_problem& problem,
                                                  const char* operation);

  fftw_transform(const fftw_problem& problem, const char* operation);
  fftw_transform(const fftw_transform&) = delete;
  fftw_transform& operator=(const fftw_transform&) = delete;
  ~fftw_transform();

  /// Any number of threads may call this at once. Both addresses are aligned to 16 bytes.
  void operator()(std::byte* in, std::byte* out) const;

 private:
  fftw_problem problem_;
  void* plan_;
};

}  // namespace knd::detail
