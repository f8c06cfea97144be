// A device reaches only pinned memory at the bus's speed. So a large transfer goes through two
// pinned buffers: the host's threads copy to or from one while the other crosses the bus.
#include "engine/transfer.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <knd/core/strided.hpp>
#include <knd/engine/kokkos_backend.hpp>

#include "engine/host_tasks.hpp"

namespace knd::detail {
namespace {

constexpr index_t least_chunk = index_t{1} << 20;
constexpr index_t most_chunk = index_t{16} << 20;

class relay {
 public:
  explicit relay(index_t bytes)
      : bytes_(bytes),
        chunk_(
            std::clamp(static_cast<index_t>(std::bit_floor(static_cast<std::size_t>(bytes / 16))),
                       least_chunk, most_chunk)),
        buffers_(allocate(pinned_backend(), 1, shape(2 * chunk_), "copy")) {}

  index_t count() const { return ceil_div(bytes_, chunk_); }
  index_t offset(index_t i) const { return i * chunk_; }
  std::size_t size(index_t i) const {
    return static_cast<std::size_t>(std::min(chunk_, bytes_ - offset(i)));
  }
  std::byte* buffer(index_t i) const { return buffers_.data + i % 2 * chunk_; }

 private:
  index_t bytes_, chunk_;
  strided buffers_;
};

void copy_on_all_threads(std::byte* to, const std::byte* from, std::size_t bytes) {
  const auto total = static_cast<index_t>(bytes);
  share_out(host_backend(), "knd::transfer", total, total / 4, [&](index_t first, index_t last) {
    std::memcpy(to + first, from + first, static_cast<std::size_t>(last - first));
  });
}

}  // namespace

backend& pinned_backend() {
  return make_backend<execution_t<host>, Kokkos::SharedHostPinnedSpace, true>();
}

void upload_bytes(const backend& device, std::byte* to, const std::byte* from, index_t bytes) {
  if (bytes < 4 * least_chunk) {
    device.upload(to, from, static_cast<std::size_t>(bytes));
    return;
  }
  const relay chunks(bytes);
  for (index_t i = 0; i < chunks.count(); ++i) {
    copy_on_all_threads(chunks.buffer(i), from + chunks.offset(i), chunks.size(i));
    device.wait();
    device.start_upload(to + chunks.offset(i), chunks.buffer(i), chunks.size(i));
  }
  device.wait();
}

void download_bytes(const backend& device, std::byte* to, const std::byte* from, index_t bytes) {
  if (bytes < 4 * least_chunk) {
    device.download(to, from, static_cast<std::size_t>(bytes));
    return;
  }
  const relay chunks(bytes);
  for (index_t i = 0; i <= chunks.count(); ++i) {
    if (i < chunks.count())
      device.start_download(chunks.buffer(i), from + chunks.offset(i), chunks.size(i));
    if (i > 0)
      copy_on_all_threads(to + chunks.offset(i - 1), chunks.buffer(i - 1), chunks.size(i - 1));
    device.wait();
  }
}

}  // namespace knd::detail
