// Generated programs of views, overlapping writes, advanced indices and reductions, on each engine.
// KND_CASES multiplies their number, KND_THREADS shares them out, and KND_SEED chooses others.
#include <gmock/gmock.h>

#include <atomic>
#include <knd/core/instance.hpp>
#include <map>
#include <thread>

#include "properties/machine.hpp"
#include "properties/runner.hpp"
#include "support/settings.hpp"

namespace {

using test::library, test::step;

/// How often each step led to each sequence of kernels, as "assign: copy assign".
class census {
 public:
  census() {
    Kokkos::Tools::Experimental::set_begin_parallel_for_callback(
        [](const char* label, std::uint32_t device, std::uint64_t* /*id*/) {
          // knd reports host work that stays on the calling thread as that of no device.
          kernels.append(" ").append(label).append(device == 0 ? "(alone)" : "");
        });
  }
  census(const census&) = delete;
  ~census() { close(); }
  static void close() { Kokkos::Tools::Experimental::set_callbacks({}); }

  void run(const step& next, test::machine& m) {
    kernels.clear();
    next.run(m);
    ++seen_[next.name][kernels + " "];
  }

  void expect(const std::string& name, const std::vector<std::string>& labels) {
    std::string wanted;
    for (const std::string& label : labels) wanted += " knd::" + label;
    const auto has_them = [&](const auto& entry) {
      return entry.first.find(wanted + " ") != std::string::npos;
    };
    EXPECT_TRUE(std::ranges::any_of(seen_[name], has_them)) << "no " << name << " ran" << wanted;
  }

 private:
  static inline std::string kernels;
  std::map<std::string, std::map<std::string, int>> seen_;
};

using library_source = const library& (*)(int itemsize);

struct size_class {
  int least_bits, most_bits, programs;
};

void run_program(library_source library_for, const size_class& sizes, const test::program& p,
                 census* paths) {
  static const std::vector<step> steps = [] {
    std::vector<step> all;
    for (const auto* kind : {&test::view_steps, &test::elementwise_steps, &test::indexing_steps,
                             &test::reducing_steps, &test::reducing_steps}) {
      all.insert(all.end(), kind->begin(), kind->end());
    }
    return all;
  }();
  test::choices choose(p.start);
  const int bits = sizes.least_bits + choose.below(sizes.most_bits - sizes.least_bits + 1);
  const library& lib = library_for(std::array{1, 4, 8}[choose.below(3U)]);
  test::machine m(lib, bits, ~p.start);
  std::string trace = name(lib.type);
  try {
    for (const std::uint32_t number : p.steps) {
      const step& next = steps[number % steps.size()];
      trace.append(", ").append(next.name);
      m.choose = test::choices(number);
      paths != nullptr ? paths->run(next, m) : next.run(m);
    }
  } catch (const std::exception& failure) {
    throw test::mismatch(trace + ": " + failure.what());
  }
}

constexpr int batch_size = 5000;

/// The first batch has more programs of 2^18 elements, so that it is sure to reach the paths with
/// several threads. Larger programs reach those past the cache.
void run_batch(library_source library_for, int batch, census* paths) {
  const int threaded = batch == 0 ? 120 : 3;
  const size_class classes[] = {{0, 8, batch_size - 501 - threaded},
                                {9, 13, 470},
                                {14, 17, 30},
                                {18, 18, threaded},
                                {20, 22, 1}};
  for (const size_class& sizes : classes) {
    const auto seed = static_cast<std::uint64_t>(test::setting("KND_SEED", 0)) << 32 |
                      static_cast<std::uint64_t>(32 * batch + sizes.least_bits);
    const std::string report = test::failure_among(
        sizes.programs, seed,
        [&](const test::program& p) { run_program(library_for, sizes, p, paths); });
    ASSERT_TRUE(report.empty()) << report;
  }
}

Kokkos::DefaultExecutionSpace new_instance() {
  return Kokkos::Experimental::partition_space(Kokkos::DefaultExecutionSpace(), std::vector{1})[0];
}

/// A GPU spends these programs waiting, so threads take them on instances of their own.
void run_later_batches(library_source library_for) {
  const int batches = test::case_count(1);
  std::atomic<int> next = 1;
  const auto take_batches = [&](const Kokkos::DefaultExecutionSpace& instance) {
    const auto scope = knd::on(instance);
    for (int batch = 0; (batch = next++) < batches;) run_batch(library_for, batch, nullptr);
  };
  std::vector<std::jthread> threads(static_cast<std::size_t>(test::setting("KND_THREADS", 1)));
  for (std::jthread& thread : threads) {
    thread = std::jthread(take_batches, new_instance());
  }
  threads.clear();
  if (!testing::Test::HasFailure()) std::printf("%d programs agree\n", batches * batch_size);
}

void expect_both_ways_around_an_overlap(census& paths, const std::string& suffix) {
  paths.expect("assign", {"copy" + suffix, "assign" + suffix});
  paths.expect("fuse", {"fuse" + suffix, "copy" + suffix, "copy" + suffix});
  paths.expect("fill masked", {"eval" + suffix, "copy" + suffix, "assign" + suffix});
}

TEST(Programs, OnTheHostsEngine) {
  census paths;
  ASSERT_NO_FATAL_FAILURE(run_batch(test::host_library, 0, &paths));
  census::close();
  run_later_batches(test::host_library);
  expect_both_ways_around_an_overlap(paths, "(alone)");
  const std::pair<const char*, std::string> kernels[] = {{"add", "eval"},
                                                         {"assign", "assign"},
                                                         {"copy", "copy"},
                                                         {"concatenate", "join"},
                                                         {"gather", "gather"},
                                                         {"scatter", "scatter"},
                                                         {"add_at", "add_at"},
                                                         {"sum", "sum"},
                                                         {"argmax", "argmax"},
                                                         {"cumsum", "cumsum"},
                                                         {"read masked", "compact"},
                                                         {"fill masked", "assign"}};
  for (const auto& [name, label] : kernels) {
    paths.expect(name, {label + "(alone)"});
    if (Kokkos::DefaultHostExecutionSpace().concurrency() > 1) paths.expect(name, {label});
  }
}

TEST(Programs, OnTheDevicesEngine) {
  census paths;
  {
    // Off a GPU's default instance, a split sum shows by the kernel that clears its counters.
    const auto scope = knd::on(new_instance());
    ASSERT_NO_FATAL_FAILURE(run_batch(test::device_library, 0, &paths));
  }
  census::close();
  run_later_batches(test::device_library);
  expect_both_ways_around_an_overlap(paths, "");
  paths.expect("fill", {"fill"});
  paths.expect("concatenate", {"join"});
  paths.expect("gather", {"indices"});
  paths.expect("gather", {"gather"});
  paths.expect("scatter", {"scatter"});
  paths.expect("read masked", {"compact"});
  paths.expect("sum", {"fill", "sum"});  // split among teams, which count their arrivals
  paths.expect("argmax", {"fill", "argmax"});
  paths.expect("cumsum", {"fill", "cumsum"});  // tiles that look back
}

}  // namespace
