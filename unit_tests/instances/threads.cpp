// Several host threads in knd at once.
#include <gtest/gtest.h>

#include <knd/knd.hpp>
#include <thread>

namespace {

constexpr int threads = 4;

/// Uses the engine, the pool, gemm, ger, gemv, dot and FFT on an input that all threads share.
template <class Space>
double work(const knd::array<double, Space>& shared, int seed) {
  double total = 0;
  for (int step = 0; step < 5; ++step) {
    const knd::array<double, Space> own = shared * (seed + step);
    total += knd::sum(knd::matmul(own, shared)).item() + knd::max(knd::sort(own)).item();
    knd::ger(2, shared[0], shared[1], own);
    total += knd::dot(knd::matmul(own, shared[2]), shared[3]).item();
#if KND_HAS_FFT
    total += knd::max(knd::abs(knd::fft::rfft(own))).item();
#endif
  }
  return total;
}

template <class Space, class Run>
void expect_the_results_of_one_thread(Run run_all) {
  const knd::array<double, Space> shared =
      knd::reshape(knd::arange<double, Space>(0, 300 * 300), {300, 300}) % 7;
  double results[threads] = {};
  run_all([&](int t) { results[t] = work(shared, t); });
  for (int t = 0; t < threads; ++t) EXPECT_DOUBLE_EQ(results[t], work(shared, t));
}

template <class Body>
void on_threads(const Body& body) {
  std::vector<std::jthread> all;
  all.reserve(threads);
  for (int t = 0; t < threads; ++t) all.emplace_back(body, t);
}

TEST(Threads, ShareTheDefaultInstance) {
  expect_the_results_of_one_thread<knd::device>([](const auto& body) { on_threads(body); });
}

TEST(Threads, EachHasItsOwnInstance) {
  std::vector<Kokkos::DefaultExecutionSpace> instances(threads);
  for (auto& own : instances) own = Kokkos::Experimental::partition_space(own, std::vector{1})[0];
  expect_the_results_of_one_thread<knd::device>([&](const auto& body) {
    on_threads([&](int t) {
      const auto scope = knd::on(instances[static_cast<std::size_t>(t)]);
      body(t);
    });
  });
}

#ifdef KOKKOS_ENABLE_OPENMP
TEST(Threads, InsideTheUsersParallelRegion) {
  expect_the_results_of_one_thread<knd::host>([](const auto& body) {
#pragma omp parallel for num_threads(threads)
    for (int t = 0; t < threads; ++t) body(t);
  });
}
#endif

}  // namespace
