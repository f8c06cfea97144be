#pragma once

#include <rocblas/rocblas.h>

namespace knd::detail::linalg {

// ROCm 6.4 marks these calls deprecated only to announce the new default.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

/// Before ROCm 7 a handle allows atomics by default, whose sums differ from run to run. This
/// forbids them while it lives. Its calls fail only for a null handle.
class without_atomics {
 public:
  explicit without_atomics(rocblas_handle handle) : handle_(handle) {
    rocblas_get_atomics_mode(handle_, &before_);
    rocblas_set_atomics_mode(handle_, rocblas_atomics_not_allowed);
  }
  without_atomics(const without_atomics&) = delete;
  without_atomics& operator=(const without_atomics&) = delete;
  ~without_atomics() { rocblas_set_atomics_mode(handle_, before_); }

 private:
  rocblas_handle handle_;
  rocblas_atomics_mode before_{};
};

#pragma GCC diagnostic pop

}  // namespace knd::detail::linalg
