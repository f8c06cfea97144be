#pragma once

#include <functional>

namespace knd::detail {

/// Runs `hook` at the start of Kokkos::finalize, the latest first. Unlike with
/// Kokkos::push_finalize_hook, whose list has no lock, any threads may call this at once.
void at_finalize(std::function<void()> hook);

}  // namespace knd::detail
