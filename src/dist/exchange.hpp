#pragma once

#include <knd/core/heap.hpp>
#include <knd/core/strided.hpp>

#include "dist/team.hpp"

namespace knd::detail::mpi {

/// One round of messages. Two ranks must list those between them in the same order, and with the
/// same order of axes. All memory is taken while they are listed, so start() cannot run out of it.
class exchange {
 public:
  exchange(const team& ranks, backend& where, const char* operation);
  exchange(const exchange&) = delete;
  exchange& operator=(const exchange&) = delete;
  ~exchange();

  /// The elements must stay as they are until finish().
  void send(int peer, const strided& elements, const shape& slowest_first);
  void receive(int peer, const strided& elements, const shape& slowest_first);

  void start();
  /// Work that is queued after this sees what was received.
  void finish();

 private:
  struct message {
    int peer;
    strided elements;
    strided dense;  // the elements themselves, or a packed copy
    strided wire;   // what MPI sees: `dense`, or a copy in pinned memory
  };

  message message_for(int peer, const strided& elements, const shape& slowest_first) const;
  void wait_for_messages();

  const team& ranks_;
  backend& where_;
  const char* operation_;
  bool through_host_;
  heap_vector<message> outgoing_, incoming_;
  heap_vector<MPI_Request> requests_;
};

}  // namespace knd::detail::mpi
