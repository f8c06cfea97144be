#pragma once

#include <functional>
#include <knd/core/pool_checks.hpp>
#include <string>
#include <vector>

/// For a test of the pool itself.
#define SKIP_WITHOUT_POOL() \
  if (knd::detail::pools_are_bypassed()) GTEST_SKIP() << "KND_BYPASS_POOL is set"

namespace test {

/// The labels that a Kokkos tool is told.
struct events {
  std::vector<std::string> kernels, allocations, waits, copies, regions;
};

/// What happens during `work`.
events watch(const std::function<void()>& work);

}  // namespace test
