// Long rows by the radix sort of CUB or rocPRIM, which is slow to compile: it is instantiated six
// times at most.
#include "core/gpu_runtime.hpp"
#include "sort/device_keys.hpp"

#if KND_CALLS_GPU_VENDOR
#include <knd/core/error.hpp>
#include <knd/engine/search.hpp>

#include "sort/launch.hpp"
#include "sort/vendor_radix.hpp"

namespace knd::detail {
namespace {

using position = std::uint32_t;
using gpu_stream = KND_RUNTIME(Stream_t);

// A call of the vendor's, with the memory that it asks for.
template <class Call>
class vendor_call {
 public:
  vendor_call(const row_sort& job, const Call& call, std::size_t least_bytes = 0)
      : job_(job), call_(call), bytes_(least_bytes) {
    std::size_t asked = 0;
    check(call_(nullptr, asked, stream()));
    bytes_ = std::max(bytes_, asked);
    memory_.emplace(job, static_cast<index_t>(bytes_));
  }

  void operator()() { check(call_(memory(), bytes_, stream())); }
  void* memory() const { return memory_->data(); }

 private:
  static gpu_stream stream() {
    return current_instance<device_execution>().KND_OF_INSTANCE(stream)();
  }

  void check(KND_RUNTIME(Error_t) status) const {
    if (status == KND_RUNTIME(Success)) return;
    fail<error>(job_.operation(), radix::name, ": ", KND_RUNTIME(GetErrorString)(status));
  }

  const row_sort& job_;
  Call call_;
  std::size_t bytes_;
  std::optional<workspace<std::byte>> memory_;
};

// Runs pass.store(i, pass.load(i)) for each i, with several loads in flight in each thread.
template <class Pass>
struct in_slots {
  static constexpr int slots = 4;

  KOKKOS_FUNCTION void operator()(index_t first) const {
    decltype(pass.load(0)) items[slots];
    for (int s = 0; s < slots; ++s)
      items[s] = pass.load(Kokkos::min(first + s * threads, count - 1));
    for (int s = 0; s < slots; ++s) {
      if (first + s * threads < count) pass.store(first + s * threads, items[s]);
    }
  }

  Pass pass;
  index_t count, threads;
};

template <class Pass>
void run_pass(const row_sort& job, const Pass& pass) {
  const index_t threads = ceil_div(job.length, 32 * in_slots<Pass>::slots) * 32;
  launch_on_device(job.label, threads, in_slots<Pass>{pass, job.length, threads});
}

template <class Key>
struct row_buffers {
  device_keys<Key> job;
  index_t start;
  Key* keys;
  position* positions;  // null unless it is an argsort
};

template <class Key>
struct encode : row_buffers<Key> {
  KOKKOS_FORCEINLINE_FUNCTION Key load(index_t i) const { return this->job.read(this->start + i); }
  KOKKOS_FORCEINLINE_FUNCTION void store(index_t i, Key key) const {
    this->keys[i] = key;
    if (this->job.positions) this->positions[i] = static_cast<position>(i);
  }
};

template <class Key>
struct decode : row_buffers<Key> {
  KOKKOS_FORCEINLINE_FUNCTION Key load(index_t i) const {
    return this->job.positions ? this->positions[i] : this->keys[i];
  }
  KOKKOS_FORCEINLINE_FUNCTION void store(index_t i, Key item) const {
    if (this->job.positions) {
      this->job.write_position(this->start + i, static_cast<index_t>(item));
    } else {
      this->job.write_value(this->start + i, item);
    }
  }
};

template <class Key>
void sort_as_keys(const row_sort& job) {
  const auto count = static_cast<position>(job.length);
  const index_t position_count = job.positions ? job.length : 0;
  const workspace<Key> key_memory[] = {{job, job.length}, {job, job.length}};
  const workspace<position> position_memory[] = {{job, position_count}, {job, position_count}};
  radix::buffers<Key> keys(key_memory[0].data(), key_memory[1].data());
  radix::buffers<position> positions(position_memory[0].data(), position_memory[1].data());
  vendor_call sort(job, [&](void* memory, std::size_t& bytes, gpu_stream stream) {
    return job.positions
               ? radix::sort_pairs(memory, bytes, keys, positions, count, 0, job.key_bits, stream)
               : radix::sort_keys(memory, bytes, keys, count, 0, job.key_bits, stream);
  });
  for (index_t start = 0; start < job.size(); start += job.length) {
    const auto current = [&] {
      return row_buffers<Key>{device_keys<Key>(job), start, radix::current(keys),
                              radix::current(positions)};
    };
    run_pass(job, encode<Key>{current()});
    sort();
    run_pass(job, decode<Key>{current()});
  }
}

// The vendor puts NaNs with a sign bit first. If the row starts with one, this copies it with
// those moved to the end. The host cannot know without waiting, so the kernel decides.
template <class T>
struct move_nans_last {
  KOKKOS_FUNCTION void operator()(index_t thread) const {
    const bool needed = scalar::is_nan(row[0]);
    if (thread == 0) *moved = needed;
    if (!needed) return;
    index_t nans[1];
    count_leading(row, length, nans,
                  [](T x, int /*lane*/) { return scalar::is_nan(x) && Kokkos::signbit(x); });
    for (index_t i = thread; i < length; i += threads) {
      spare[i] = row[i + nans[0] < length ? i + nans[0] : i + nans[0] - length];
    }
  }

  T *row, *spare;
  bool* moved;
  index_t length, threads;
};

template <class T>
struct copy_back_if_moved : move_nans_last<T> {
  KOKKOS_FUNCTION void operator()(index_t thread) const {
    if (!*this->moved) return;
    for (index_t i = thread; i < this->length; i += this->threads) this->row[i] = this->spare[i];
  }
};

// The vendor reads floats itself, which saves the two passes that encode and decode them.
template <class T>
void sort_floats(const row_sort& job) {
  const auto* from = reinterpret_cast<const T*>(job.elements);
  auto* to = reinterpret_cast<T*>(job.result);
  const auto call = [&](void* memory, std::size_t& bytes, gpu_stream stream) {
    return radix::sort_keys(memory, bytes, from, to, static_cast<position>(job.length), 0,
                            job.key_bits, stream);
  };
  vendor_call sort(job, call, sizeof(T) * static_cast<std::size_t>(job.length + 1));
  auto* const spare = static_cast<T*>(sort.memory());
  const index_t threads = job.where.concurrency() / 2;
  for (index_t row = 0; row < job.rows; ++row, from += job.length, to += job.length) {
    sort();
    const move_nans_last<T> move{to, spare, reinterpret_cast<bool*>(spare + job.length), job.length,
                                 threads};
    launch_on_device(job.label, threads, move);
    launch_on_device(job.label, threads, copy_back_if_moved<T>{move});
  }
}

}  // namespace

bool sort_rows_by_vendor(const row_sort& job) {
  // Each row costs several launches, so only a long one pays.
  const index_t shortest = job.rows == 1 ? 1 << 16 : 1 << 20;
  if (job.length < shortest || job.length > std::numeric_limits<std::int32_t>::max()) return false;
  const bool wide = job.type.itemsize == 8;
  if (job.type.kind == kind::floating && !job.positions) {
    (wide ? sort_floats<double> : sort_floats<float>)(job);
  } else {
    (wide ? sort_as_keys<std::uint64_t> : sort_as_keys<std::uint32_t>)(job);
  }
  return true;
}

}  // namespace knd::detail

#else

bool knd::detail::sort_rows_by_vendor(const row_sort& /*job*/) { return false; }

#endif
