// A device reaches only pinned memory at the bus's speed. So a large transfer goes through a ring
// of pinned buffers: the host's threads copy to or from one while the others queue for the bus.
#include "engine/transfer.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <knd/core/strided.hpp>
#include <knd/engine/kokkos_backend.hpp>

#include "core/marker.hpp"
#include "engine/host_stream.hpp"

namespace knd::detail {
namespace {

constexpr index_t least_chunk = index_t{1} << 20;
constexpr index_t most_chunk = index_t{8} << 20;
constexpr index_t ring = 4;

class relay {
 public:
  relay(const backend& device, index_t bytes)
      : device_(device),
        bytes_(bytes),
        chunk_(
            std::clamp(static_cast<index_t>(std::bit_floor(static_cast<std::size_t>(bytes / 16))),
                       least_chunk, most_chunk)),
        buffers_(allocate(pinned_backend(), 1, shape(ring * chunk_), "copy")) {}

  index_t count() const { return ceil_div(bytes_, chunk_); }
  index_t offset(index_t i) const { return i * chunk_; }
  index_t size(index_t i) const { return std::min(chunk_, bytes_ - offset(i)); }
  std::byte* buffer(index_t i) const { return buffers_.data + i % ring * chunk_; }

  void send(index_t i, std::byte* to) {
    device_.start_upload(to + offset(i), buffer(i), static_cast<std::size_t>(size(i)));
    crossed_[i % ring].place(current_instance<marker::execution>());
  }
  void fetch(index_t i, const std::byte* from) {
    device_.start_download(buffer(i), from + offset(i), static_cast<std::size_t>(size(i)));
    crossed_[i % ring].place(current_instance<marker::execution>());
  }
  void await(index_t i) const { crossed_[i % ring].wait(); }

 private:
  const backend& device_;
  index_t bytes_, chunk_;
  strided buffers_;
  marker crossed_[ring];
};

// Threads take small pieces as they come, so that one which the system holds up delays no chunk.
template <class Copy>
void copy_on_all_threads(std::byte* to, const std::byte* from, index_t bytes, const Copy& copy) {
  constexpr index_t piece = index_t{128} << 10;
  std::atomic<index_t> next = 0;
  const auto take_pieces = [&](index_t /*first*/, index_t /*last*/) {
    for (index_t at = 0; (at = next.fetch_add(piece)) < bytes;) {
      copy(to + at, from + at, std::min(piece, bytes - at));
    }
  };
  share_out(host_backend(), "knd::transfer", ceil_div(bytes, piece), bytes / 4, take_pieces);
}

void copy_through_cache(std::byte* to, const std::byte* from, index_t bytes) {
  std::memcpy(to, from, static_cast<std::size_t>(bytes));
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
  relay chunks(device, bytes);
  for (index_t i = 0; i < chunks.count(); ++i) {
    if (i >= ring) chunks.await(i - ring);
    copy_on_all_threads(chunks.buffer(i), from + chunks.offset(i), chunks.size(i),
                        copy_through_cache);
    chunks.send(i, to);
  }
  device.wait();
}

void download_bytes(const backend& device, std::byte* to, const std::byte* from, index_t bytes) {
  if (bytes < 4 * least_chunk) {
    device.download(to, from, static_cast<std::size_t>(bytes));
    return;
  }
  relay chunks(device, bytes);
  const auto copy = outgrows_cache(host_backend(), bytes) ? copy_past_cache : copy_through_cache;
  for (index_t i = 1 - ring; i < chunks.count(); ++i) {
    if (i + ring - 1 < chunks.count()) chunks.fetch(i + ring - 1, from);
    if (i < 0) continue;
    chunks.await(i);
    copy_on_all_threads(to + chunks.offset(i), chunks.buffer(i), chunks.size(i), copy);
  }
}

}  // namespace knd::detail
