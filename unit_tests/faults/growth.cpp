// How memory and time grow with the data, and with the length of a run.
#include <gtest/gtest.h>

#include <chrono>
#include <knd/core/pool_checks.hpp>
#include <random>

#include "faults/operations.hpp"
#include "io/folder.hpp"
#include "support/settings.hpp"

namespace {

using test::inputs, test::operation;

/// The most bytes of Kokkos' memory that the call holds at once.
double peak_bytes(const operation& op, inputs& x) {
  namespace tools = Kokkos::Tools::Experimental;
  static std::int64_t held, peak;
  held = peak = 0;
  const bool bypassed = knd::detail::pools_are_bypassed();
  knd::detail::bypass_pools(true);
  tools::set_allocate_data_callback(
      [](Kokkos::Tools::SpaceHandle, const char*, const void*, std::uint64_t bytes) {
        peak = std::max(peak, held += static_cast<std::int64_t>(bytes));
      });
  tools::set_deallocate_data_callback(
      [](Kokkos::Tools::SpaceHandle, const char*, const void*, std::uint64_t bytes) {
        held -= static_cast<std::int64_t>(bytes);
      });
  op.run(x);
  tools::set_callbacks({});
  knd::detail::bypass_pools(bypassed);
  return static_cast<double>(peak);
}

double seconds(const operation& op, inputs& x) {
  double least = INFINITY;
  for (int run = 0; run < 3; ++run) {
    if (std::string_view(op.name).starts_with("save")) {  // to replace a file is to time the disk
      std::filesystem::remove(x.folder +
                              (op.name == std::string_view("save") ? "saved" : "archive"));
    }
    Kokkos::fence();
    const auto start = std::chrono::steady_clock::now();
    op.run(x);
    Kokkos::fence();
    least = std::min(
        least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return least;
}

double resident_mib() {
  double size = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * getpagesize() / (1 << 20);
}

class Growth : public test::in_folder {
 protected:
  inputs with_rows(knd::index_t rows, const std::string& prefix) const {
    inputs x(rows);
    x.folder = d + prefix;
    return x;
  }
};

TEST_F(Growth, TenTimesTheDataTakesAboutTenTimesTheMemory) {
  inputs small = with_rows(4200, "small"), large = with_rows(42000, "large");
  constexpr double fixed_buffers = 4 << 20;  // which a small call may go without
  for (const operation& op : test::all_operations()) {
    const double less = peak_bytes(op, small);
    EXPECT_LE(peak_bytes(op, large), 10.5 * less + fixed_buffers) << op;
  }
}

// A table, and no test: times are not for a test to judge.
TEST_F(Growth, DISABLED_Report) {
  knd::detail::poison_new_arrays(false);
  const knd::index_t rows = test::setting("KND_ROWS", 100000);
  inputs small = with_rows(rows, "small"), large = with_rows(10 * rows, "large");
  for (const operation& op : test::all_operations()) {
    const double time[] = {seconds(op, small), seconds(op, large)};
    const double bytes[] = {peak_bytes(op, small), peak_bytes(op, large)};
    std::printf("%-20s %9.3f ms %9.3f ms  x %4.1f %9.2f MB %9.2f MB  x %4.1f\n", op.name,
                time[0] * 1e3, time[1] * 1e3, time[1] / time[0], bytes[0] / 1e6, bytes[1] / 1e6,
                bytes[1] / std::max(bytes[0], 1.0));
  }
  knd::detail::poison_new_arrays(true);
}

TEST_F(Growth, ALoopWithChangingShapesHoldsItsMemoryLevel) {
  const inputs whole(300);
  const std::size_t in_use = test::bytes_in_use();
  const std::vector<operation>& operations = test::operations_in_memory();
  knd::pool::empty_cache();
  std::mt19937 random(1);
  const int quarter = test::case_count(500);
  std::vector<double> cached;
  for (int step = 1; step <= 4 * quarter; ++step) {
    inputs x = whole.first(static_cast<knd::index_t>(2 + random() % 299));
    x.out = x.a + x.b;
    operations[random() % operations.size()].run(x);
    if (step % quarter != 0) continue;
    cached.push_back(static_cast<double>(knd::pool::usage().cached) / (1 << 20));
    std::printf("step %6d: %.1f MiB idle in the pool, %.1f MiB resident\n", step, cached.back(),
                resident_mib());
  }
  EXPECT_EQ(test::bytes_in_use(), in_use);
  EXPECT_LE(cached[3], cached[1] * 1.25);
}

}  // namespace
