// Long rows by CUB's radix sort, which is slow to compile: it is instantiated four times in all.
#include "sort/device_keys.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include <cub/device/device_radix_sort.cuh>
#include <knd/core/error.hpp>

#include "sort/launch.hpp"

namespace knd::detail {
namespace {

using position = std::uint32_t;

template <class Key>
struct before_sorting {
  KOKKOS_FUNCTION void operator()(index_t i) const {
    keys[i] = job.read(start + i);
    if (job.positions) positions[i] = static_cast<position>(i);
  }

  device_keys<Key> job;
  index_t start;
  Key* keys;
  position* positions;
};

template <class Key>
struct after_sorting : before_sorting<Key> {
  KOKKOS_FUNCTION void operator()(index_t i) const {
    if (this->job.positions) {
      this->job.write_position(this->start + i, this->positions[i]);
    } else {
      this->job.write_value(this->start + i, this->keys[i]);
    }
  }
};

template <class Key>
void radix_sort(const row_sort& job) {
  const index_t length = job.length;
  const index_t position_count = job.positions ? length : 0;
  const workspace<Key> key_memory[] = {{job, length}, {job, length}};
  const workspace<position> position_memory[] = {{job, position_count}, {job, position_count}};
  cub::DoubleBuffer<Key> keys(key_memory[0].data(), key_memory[1].data());
  cub::DoubleBuffer<position> positions(position_memory[0].data(), position_memory[1].data());

  std::size_t bytes = 0;
  const auto call_cub = [&](void* memory) {
    const cudaStream_t stream = current_instance<device_execution>().cuda_stream();
    const auto count = static_cast<position>(length);
    const cudaError_t status =
        job.positions
            ? cub::DeviceRadixSort::SortPairs(memory, bytes, keys, positions, count, 0,
                                              job.key_bits, stream)
            : cub::DeviceRadixSort::SortKeys(memory, bytes, keys, count, 0, job.key_bits, stream);
    if (status != cudaSuccess) fail<error>(job.operation(), "CUB: ", cudaGetErrorString(status));
  };
  call_cub(nullptr);  // asks for the size
  const workspace<std::byte> memory(job, static_cast<index_t>(bytes));

  for (index_t start = 0; start < job.size(); start += length) {
    const auto current = [&] {
      return before_sorting<Key>{device_keys<Key>(job), start, keys.Current(), positions.Current()};
    };
    launch_on_device(job.label, length, current());
    call_cub(memory.data());
    launch_on_device(job.label, length, after_sorting<Key>{current()});
  }
}

}  // namespace

bool sort_rows_by_vendor(const row_sort& job) {
  // Each row costs several launches, so only a long one pays.
  const index_t shortest = job.rows == 1 ? 1 << 16 : 1 << 20;
  if (job.length < shortest || job.length > std::numeric_limits<std::int32_t>::max()) return false;
  if (job.type.itemsize == 8) {
    radix_sort<std::uint64_t>(job);
  } else {
    radix_sort<std::uint32_t>(job);
  }
  return true;
}

}  // namespace knd::detail

#else

bool knd::detail::sort_rows_by_vendor(const row_sort& /*job*/) { return false; }

#endif
