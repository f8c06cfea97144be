#include "engine/host_row_runner.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace knd::detail {

row_runner::row_runner(const elementwise_kernel& kernel, std::span<const port> ports, int outputs,
                       bool in_place, scratch& memory)
    : kernel_(kernel),
      ports_(ports),
      outputs_(static_cast<std::size_t>(outputs)),
      in_place_(in_place),
      tail_(memory.items<std::byte*>(std::ssize(ports))) {
  index_t bytes = 0;
  for (const port& p : ports) bytes += ceil_div(index_t{p.itemsize} * kernel.granule, 64) * 64;
  spare_ = memory.bytes(bytes);
}

// Computes the last granule aside: in place, it must be read before the body is written, and
// written after it is read. A shorter row is repeated, so that the kernel meets only the user's
// values.
void row_runner::run_with_tail(std::byte* const* at, index_t length) {
  const index_t granule = kernel_.granule;
  const index_t start = std::max<index_t>(length - granule, 0);
  const bool padded = length < granule;
  std::byte* spare = spare_;
  for (std::size_t k = 0; k < ports_.size(); ++k) {
    const index_t size = ports_[k].itemsize;
    tail_[k] = at[k] + start * size;
    if (k >= outputs_ && !padded) continue;
    tail_[k] = std::exchange(spare, spare + ceil_div(size * granule, 64) * 64);
    if (k < outputs_) continue;
    std::memcpy(tail_[k], at[k], static_cast<std::size_t>(length * size));
    for (index_t filled = length; filled < granule; filled *= 2) {
      std::memcpy(tail_[k] + filled * size, tail_[k],
                  static_cast<std::size_t>(std::min(filled, granule - filled) * size));
    }
  }
  kernel_.row(kernel_.node, tail_, granule);
  if (!padded) kernel_.row(kernel_.node, at, length & -granule);
  for (std::size_t k = 0; k < outputs_; ++k) {
    const index_t size = ports_[k].itemsize;
    std::memcpy(at[k] + start * size, tail_[k], static_cast<std::size_t>((length - start) * size));
  }
}

}  // namespace knd::detail
