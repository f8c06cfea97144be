// The test that indices lie within an axis. A mesh or a particle code uses the same indices step
// after step, so those that passed, and have not been written to since, pass again without a wait.
#include <algorithm>
#include <array>
#include <knd/core/error.hpp>
#include <knd/core/storage.hpp>
#include <knd/engine/gather.hpp>
#include <knd/engine/run.hpp>

#include "core/recorder.hpp"
#include "engine/planners.hpp"
#include "engine/transfer.hpp"

namespace knd::detail {
namespace {

// The kernel writes straight to the host's memory, which spares the wait a transfer.
template <class Index>
bool fit_on_device(const gather_kernels& kernels, const strided& indices, index_t extent) {
  const strided pinned = allocate(pinned_backend(), sizeof(int), shape(), "array");
  auto* const flag = reinterpret_cast<volatile int*>(pinned.data);
  *flag = 0;
  iteration loops(indices.extents, 1);
  loops.add(indices);
  loops.simplify(0, 1);
  // Backwards: new indices have their end in the cache, and the gather needs their start there.
  port& all = loops.at(0);
  const int slowest = loops.rank - 1;
  all.base = shifted(all.base, (loops.extent[slowest] - 1) * all.stride[slowest]);
  all.stride[slowest] = -all.stride[slowest];
  elementwise_on_device(kernels.check(make_apply(flag_outside{extent, flag}, leaf<Index>{})),
                        loops);
  indices.where->wait();
  return *flag == 0;
}

template <class Index>
bool fit(const gather_kernels& kernels, const strided& indices, index_t extent) {
  if (!indices.where->on_host()) return fit_on_device<Index>(kernels, indices, extent);
  // A list lies on the host, whatever the array's space.
  const gather_kernels& own = indices.where == &host_backend() ? host_gather_kernels() : kernels;
  return read_item<Index>(own.reach(indices)) < extent;
}

template <class Index>
void check_as(const gather_kernels& kernels, const strided& indices, const shape& extents, int axis,
              const char* operation) {
  const index_t extent = extents[axis];
  const auto outside = [extent](Index index) { return index < -extent || index >= extent; };
  const index_t count = indices.size();
  // A short row on the host is read in less time than a reduction takes to plan.
  const bool at_hand = indices.where->on_host() && count <= 65536;
  if (!at_hand && fit<Index>(kernels, indices, extent)) return;

  const strided dense =
      at_hand ? contiguous(indices, order::c) : copy_of(indices, host_backend(), order::c);
  const std::span values(reinterpret_cast<const Index*>(dense.data),
                         static_cast<std::size_t>(count));
  std::uint64_t signs = 0;
  for (const index_t index : values) {
    const auto bits = static_cast<std::uint64_t>(index);
    const auto limit = static_cast<std::uint64_t>(extent);
    signs |= (bits + limit) | (limit - 1 - bits);  // negative if it is too low, or too high
  }
  if (static_cast<index_t>(signs) >= 0) return;
  const auto found = std::find_if(values.begin(), values.end(), outside);
  if (found == values.end()) return;
  fail<index_error>(operation, "index ", *found, " is out of bounds for axis ", axis, " of shape ",
                    extents);
}

/// The checks that this thread passed last.
class passed_checks {
 public:
  bool cover(std::uint64_t stamp, const strided& indices, index_t extent) const {
    return std::ranges::any_of(entries_, [&](const entry& e) {
      return e.stamp == stamp && e.data == indices.data && e.itemsize == indices.itemsize &&
             e.extent <= extent && e.extents == indices.extents && e.strides == indices.strides;
    });
  }

  void add(std::uint64_t stamp, const strided& indices, index_t extent) {
    entries_[added_++ % entries_.size()] = {stamp,  indices.data,    indices.itemsize,
                                            extent, indices.extents, indices.strides};
  }

 private:
  struct entry {
    std::uint64_t stamp = 0;
    const std::byte* data = nullptr;
    int itemsize = 0;
    index_t extent = 0;
    shape extents, strides;
  };

  std::array<entry, 16> entries_;
  std::size_t added_ = 0;
};

}  // namespace

void check_indices(const gather_kernels& kernels, const strided& indices, const shape& extents,
                   int axis, const char* operation) {
  if (indices.size() == 0) return;
  refuse_in_recording(operation,
                      "wait to check indices; give take or put mode::wrap or mode::clip");
  thread_local passed_checks passed;
  const std::uint64_t stamp = indices.memory ? indices.memory->stamp() : 0;
  if (stamp != 0 && passed.cover(stamp, indices, extents[axis])) return;
  (indices.itemsize == 4 ? check_as<std::int32_t>
                         : check_as<std::int64_t>)(kernels, indices, extents, axis, operation);
  if (stamp != 0) passed.add(stamp, indices, extents[axis]);
}

}  // namespace knd::detail
