#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>
#include <cstdlib>
#include <knd/core/pool_checks.hpp>
#include <knd/core/pool_usage.hpp>

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const Kokkos::ScopeGuard kokkos(argc, argv);
  knd::detail::poison_new_arrays(true);
  knd::detail::bypass_pools(std::getenv("KND_BYPASS_POOL") != nullptr);
  return RUN_ALL_TESTS();
}
