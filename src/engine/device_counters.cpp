// Kernels on the default instance run one after another, so they can share counters that are
// cleared once. That spares each a launch.
#include "engine/device_counters.hpp"

#include <knd/core/error.hpp>
#include <knd/engine/kokkos_backend.hpp>
#include <knd/engine/run.hpp>

#include "core/finalize.hpp"
#include "core/lane.hpp"
#include "core/recorder.hpp"

namespace knd::detail {
namespace {

constexpr std::uint32_t zero = 0;
constexpr index_t shared_count = 4096;

// Outside the pool, whose figures are for the user's arrays.
strided make_shared_counters(backend& where) {
  constexpr std::size_t bytes = shared_count * sizeof zero;
  static view_owner memory;
  try {
    memory = where.allocate(bytes);
  } catch (const std::exception&) {
    fail<memory_error>("reduce", "cannot allocate ", bytes, " bytes in ", where.name(), " memory");
  }
  at_finalize([] { memory.reset(); });
  strided counters(where, sizeof zero);
  counters.data = memory->bytes.data();
  counters.extents = shape(shared_count);
  fill(counters, &zero);
  return counters;
}

}  // namespace

strided zeroed_counters(backend& where, index_t count) {
  // A recording may be replayed on any instance.
  if (&where == &device_backend() && count <= shared_count && !is_off_default_instance() &&
      active_recorder == nullptr) {
    static const strided shared = make_shared_counters(where);
    return shared;
  }
  strided counters = allocate(where, sizeof zero, shape(count), "reduce");
  fill(counters, &zero);
  return counters;
}

}  // namespace knd::detail
