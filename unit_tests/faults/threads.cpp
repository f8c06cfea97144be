// Every operation on several threads at once, with inputs that they share.
#include <gtest/gtest.h>

#include <thread>

#include "faults/operations.hpp"

namespace {

using execution = Kokkos::DefaultExecutionSpace;

std::vector<std::vector<std::byte>> results_of_all(test::inputs x) {
  x.out = knd::copy(x.out), x.other = knd::copy(x.other);
  std::vector<std::vector<std::byte>> results;
  for (const test::operation& op : test::operations_in_memory())
    results.push_back(test::bytes_of(op.run(x)));
  return results;
}

TEST(Threads, GetTheBitsOfOneThreadFromEveryOperation) {
  const test::inputs shared(1100);
  for (const bool own_instances : {false, true}) {
    std::vector<execution> instances(4);
    for (execution& own : instances) {
      if (own_instances) own = Kokkos::Experimental::partition_space(own, std::vector{1})[0];
    }
    const auto results_on = [&](const execution& instance) {
      const auto scope = knd::on(instance);
      return results_of_all(shared);
    };
    const auto alone = results_on(instances[0]);
    std::vector<std::jthread> threads;
    threads.reserve(instances.size());
    for (const execution& own : instances) {
      threads.emplace_back([&] { EXPECT_TRUE(results_on(own) == alone); });
    }
  }
}

#ifdef KOKKOS_ENABLE_OPENMP
// Kokkos would wait for the very kernel from which a View is freed.
TEST(Threads, InsideAHostKernelNeedNoViewFreed) {
  const auto x = knd::ones<float, knd::host>({1000});
  float totals[4] = {};
  knd::pool::limit_cache<knd::host>(0);
  Kokkos::parallel_for(Kokkos::RangePolicy<Kokkos::OpenMP>(0, 4),
                       [&](knd::index_t i) { totals[i] = knd::sum(knd::copy(x)).item(); });
  knd::pool::limit_cache<knd::host>(std::nullopt);
  for (const float total : totals) EXPECT_EQ(total, 1000);
}
#endif

TEST(Threads, WriteOneArrayThroughMasksThatDoNotMeet) {
  const auto x = knd::zeros<float>({100000});
  const auto low = (knd::random::generator(1).uniform<float>(x.shape()) > 0.5).eval();
  const auto high = (!low).eval();
  {
    const auto count_up = [&](const knd::array<bool>& mask) {
      for (int value = 1; value <= 50; ++value) x(mask) = value;
    };
    const std::jthread one(count_up, low), other(count_up, high);
  }
  EXPECT_EQ(knd::sum(x).item(), 50 * 100000);
}

}  // namespace
