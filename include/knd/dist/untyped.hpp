// The part of knd::dist that is compiled into its library.
//
// It knows a distributed array as an *outline*: a `strided` with the global shape and no elements,
// whose addresses are the indices in C order. So subscripts, broadcasting, rolls and the test for
// stale expressions are the ordinary ones, and come out alike on every rank.
#pragma once

#include <mpi.h>

#include <functional>
#include <knd/core/dtype.hpp>
#include <knd/core/operands.hpp>
#include <knd/dist/split.hpp>
#include <knd/engine/kernels.hpp>
#include <string>

namespace knd::dist {

/// Whether MPI is given a device's memory, rather than copies in pinned memory. Until it is set,
/// this is what the MPI library says of itself.
bool gpu_aware();
void set_gpu_aware(bool aware);

}  // namespace knd::dist

namespace knd::detail::mpi {

class team;
using team_pointer = std::shared_ptr<const team>;

/// Collective, the first time for each communicator.
team_pointer team_of(MPI_Comm comm, const char* operation);

/// Runs work that sends no message. If it throws on any rank, all throw the first rank's error.
void together(const team& ranks, const char* operation, const std::function<void()>& work);

/// Collective: throws on every rank unless all name the same views of their distributed operands.
void require_same_views(const operands& reads, const char* operation);

/// Who throws if one rank runs out of memory. Telling the others takes a collective.
enum class failure : std::uint8_t { alone, shared };

// New arrays. Each is collective, and throws on all ranks or none.
strided create(const team_pointer& ranks, backend& where, int itemsize, const shape& extents,
               const dist::split& how, const char* operation);
strided create_like(backend& where, int itemsize, const operands& reads);
strided adopt(const team_pointer& ranks, const strided& block_with_halos, const dist::split& how,
              const shape& coordinates, bool writable);
strided scatter(const team_pointer& ranks, const strided& whole, int root, const dist::split& how);
strided redistribute(const strided& outline, const dist::split& how);
strided load(const team_pointer& ranks, const std::string& path, backend& where, dtype type,
             dist::split how);

// Collective in the same way.
strided gather(const strided& outline, int root);
void save(const std::string& path, const strided& outline, dtype type);

/// An ordinary array of all the elements.
strided on_every_rank(const strided& outline, failure mode, const char* operation);

// This rank's share, and the agreed description. None sends a message.
strided local_part(const strided& outline);
strided with_halos(const strided& outline);
shape first_index(const strided& outline);
shape grid_of(const strided& outline);
shape halo_of(const strided& outline);
void require_lasting(const strided& outline);
void require_rebindable(const strided& outline);
/// `value` is one element, in host memory.
void fill(const strided& outline, const void* value);

/// With no kernel, these copy the only operand. They send only what another rank's part reads.
void write(const strided& outline, const elementwise_kernel* kernel, const operands& reads,
           failure mode, const char* operation);
strided evaluate(backend& where, int itemsize, const elementwise_kernel* kernel,
                 const operands& reads, failure mode, const char* operation);

void exchange_halos(const strided& outline, const axes& periodic);

/// A reduction that stops at its states, and what turns those into results.
struct reduce_stages {
  reduce_kernel to_states;
  elementwise_kernel merge, merge_on_host, finish;
  int result_size;
};
strided reduce(backend& where, const reduce_stages& stages, const operands& reads,
               std::uint32_t mask, bool keep_axes, const char* operation);

/// The terms in each result of a reduction.
index_t term_count(const shape& extents, std::uint32_t mask);

}  // namespace knd::detail::mpi
