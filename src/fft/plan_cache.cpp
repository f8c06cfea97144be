#include "fft/plan_cache.hpp"

#include <Kokkos_Core.hpp>

namespace knd::detail {

void at_finalize(void (*hook)()) { Kokkos::push_finalize_hook(hook); }

}  // namespace knd::detail
