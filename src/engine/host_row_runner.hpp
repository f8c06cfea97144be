#pragma once

#include <knd/engine/kernels.hpp>

#include "engine/host_tasks.hpp"
#include "engine/iteration.hpp"

namespace knd::detail {

/// Runs an elementwise kernel over rows of any length, in place too.
class row_runner {
 public:
  /// `ports` are the kernel's: `outputs` of them first.
  row_runner(const elementwise_kernel& kernel, std::span<const port> ports, int outputs,
             bool in_place, scratch& memory);

  void operator()(std::byte* const* at, index_t length) {
    if ((length & (kernel_.granule - 1)) == 0 || (length > kernel_.granule && !in_place_)) {
      kernel_.row(kernel_.node, at, length);
    } else {
      run_with_tail(at, length);
    }
  }

 private:
  void run_with_tail(std::byte* const* at, index_t length);

  const elementwise_kernel& kernel_;
  std::span<const port> ports_;
  std::size_t outputs_;
  bool in_place_;
  std::byte** tail_;
  std::byte* spare_;  // one granule for each port
};

}  // namespace knd::detail
