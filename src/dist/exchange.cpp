#include "dist/exchange.hpp"

#include <Kokkos_Macros.hpp>
#include <algorithm>
#include <atomic>
#include <knd/core/lanes.hpp>
#include <knd/dist/untyped.hpp>
#include <knd/engine/run.hpp>

#include "engine/transfer.hpp"

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

namespace knd::detail::mpi {
namespace {

constexpr index_t longest_message = index_t{1} << 30;  // MPI counts in ints

enum class awareness : std::uint8_t { ask_mpi, yes, no };
std::atomic<awareness> chosen = awareness::ask_mpi;

// Open MPI has the first two queries, and MPICH and its relatives the others.
bool mpi_reads_device_memory() {
  int supported = 0;
#if defined(KOKKOS_ENABLE_CUDA) && MPIX_CUDA_AWARE_SUPPORT
  supported = MPIX_Query_cuda_support();
#elif defined(KOKKOS_ENABLE_HIP) && MPIX_ROCM_AWARE_SUPPORT
  supported = MPIX_Query_rocm_support();
#elif defined(KOKKOS_ENABLE_CUDA) && defined(MPIX_GPU_SUPPORT_CUDA)
  MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &supported);
#elif defined(KOKKOS_ENABLE_HIP) && defined(MPIX_GPU_SUPPORT_HIP)
  MPIX_GPU_query_support(MPIX_GPU_SUPPORT_HIP, &supported);
#endif
  return supported != 0;
}

std::size_t bytes_of(const strided& a) { return static_cast<std::size_t>(a.size() * a.itemsize); }

}  // namespace

exchange::exchange(const team& ranks, backend& where, const char* operation)
    : ranks_(ranks), where_(where), operation_(operation) {
  require_mpi(operation);
  through_host_ = !where.on_host() && !dist::gpu_aware();
}

exchange::~exchange() {
  wait_for_messages();
  // The pool would hand pinned memory on while the device still reads it.
  if (through_host_ && !incoming_.empty()) where_.wait();
}

exchange::message exchange::message_for(int peer, const strided& elements,
                                        const shape& slowest_first) const {
  const auto buffer = [&](backend& space) {
    return allocate(space, elements.itemsize, elements.extents, operation_, slowest_first);
  };
  const strided dense = is_contiguous(elements, slowest_first) ? elements : buffer(where_);
  return {peer, elements, dense, through_host_ ? buffer(pinned_backend()) : dense};
}

void exchange::send(int peer, const strided& elements, const shape& slowest_first) {
  outgoing_.push_back(message_for(peer, elements, slowest_first));
}

void exchange::receive(int peer, const strided& elements, const shape& slowest_first) {
  incoming_.push_back(message_for(peer, elements, slowest_first));
}

void exchange::start() {
  if (outgoing_.empty() && incoming_.empty()) return;
  for (const message& m : outgoing_) {
    order_read(m.elements);
    if (m.dense.data != m.elements.data) copy_into(m.dense, m.elements, operation_);
    if (through_host_) where_.start_download(m.wire.data, m.dense.data, bytes_of(m.wire));
  }
  for (const message& m : incoming_) order_write(m.elements);
  // MPI knows of no queue, and a kernel may still be using any of these buffers.
  if (!where_.on_host()) where_.wait();

  const auto post = [&](const heap_vector<message>& messages, auto begin) {
    for (const message& m : messages) {
      const auto bytes = static_cast<index_t>(bytes_of(m.wire));
      for (index_t done = 0; done < bytes; done += longest_message) {
        begin(m.wire.data + done, static_cast<int>(std::min(bytes - done, longest_message)),
              MPI_BYTE, m.peer, 0, ranks_.comm, &requests_.emplace_back());
      }
    }
  };
  post(incoming_, MPI_Irecv);
  post(outgoing_, MPI_Isend);
}

void exchange::wait_for_messages() {
  if (requests_.empty()) return;
  MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  requests_.clear();
}

void exchange::finish() {
  wait_for_messages();
  for (const message& m : incoming_) {
    if (through_host_) where_.start_upload(m.dense.data, m.wire.data, bytes_of(m.wire));
    if (m.dense.data != m.elements.data) copy_into(m.elements, m.dense, operation_);
    note_write(m.elements);
  }
}

}  // namespace knd::detail::mpi

namespace knd::dist {

using detail::mpi::awareness;

bool gpu_aware() {
  const awareness now = detail::mpi::chosen;
  if (now != awareness::ask_mpi) return now == awareness::yes;
  detail::mpi::require_mpi("dist::gpu_aware");
  static const bool reported = detail::mpi::mpi_reads_device_memory();
  return reported;
}

void set_gpu_aware(bool aware) { detail::mpi::chosen = aware ? awareness::yes : awareness::no; }

}  // namespace knd::dist
