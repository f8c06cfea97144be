// Generated programs of views, overlapping writes, advanced indices and reductions, on each engine.
// KND_CASES multiplies their number, and KND_SEED chooses others.
#include <gmock/gmock.h>

#include <Kokkos_Core.hpp>
#include <map>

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
  ~census() { Kokkos::Tools::Experimental::set_callbacks({}); }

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

void run_programs(const library& (*library_for)(int), census& paths) {
  std::vector<step> steps;
  for (const auto* kind : {&test::view_steps, &test::elementwise_steps, &test::indexing_steps,
                           &test::reducing_steps, &test::reducing_steps}) {
    steps.insert(steps.end(), kind->begin(), kind->end());
  }
  struct size_class {
    int least_bits, most_bits, programs;
  };
  const int factor = test::case_count(1);
  // Programs of 2^18 elements reach the threaded paths, and larger ones those past the cache.
  const int threaded = 120, largest = 1 + factor / 2;
  const size_class classes[] = {{0, 8, 4500 * factor - threaded - largest},
                                {9, 13, 470 * factor},
                                {14, 17, 30 * factor},
                                {18, 18, threaded},
                                {20, 22, largest}};
  int total = 0;
  for (const size_class& sizes : classes) {
    const auto run = [&](std::uint32_t start, const std::vector<std::uint32_t>& program) {
      test::choices choose(start);
      const int bits = sizes.least_bits + choose.below(sizes.most_bits - sizes.least_bits + 1);
      const library& lib = library_for(std::array{1, 4, 8}[choose.below(3U)]);
      test::machine m(lib, bits, ~start);
      std::string trace = name(lib.type);
      try {
        for (const std::uint32_t number : program) {
          const step& next = steps[number % steps.size()];
          trace.append(", ").append(next.name);
          m.choose = test::choices(number);
          paths.run(next, m);
        }
      } catch (const std::exception& failure) {
        throw test::mismatch(trace + ": " + failure.what());
      }
    };
    const auto seed =
        static_cast<std::uint64_t>(100 * test::setting("KND_SEED", 0) + sizes.least_bits);
    const std::string report = test::failure_among(sizes.programs, seed, run);
    ASSERT_TRUE(report.empty()) << report;
    total += sizes.programs;
  }
  std::printf("%d programs agree with the reference\n", total);
}

void expect_both_ways_around_an_overlap(census& paths, const std::string& suffix) {
  paths.expect("assign", {"copy" + suffix, "assign" + suffix});
  paths.expect("fuse", {"fuse" + suffix, "copy" + suffix, "copy" + suffix});
  paths.expect("fill masked", {"eval" + suffix, "copy" + suffix, "assign" + suffix});
}

TEST(Programs, OnTheHostsEngine) {
  census paths;
  ASSERT_NO_FATAL_FAILURE(run_programs(test::host_library, paths));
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
  ASSERT_NO_FATAL_FAILURE(run_programs(test::device_library, paths));
  expect_both_ways_around_an_overlap(paths, "");
  paths.expect("fill", {"fill"});
  paths.expect("concatenate", {"join"});
  paths.expect("gather", {"indices"});
  paths.expect("gather", {"gather"});
  paths.expect("scatter", {"scatter"});
  paths.expect("read masked", {"compact"});
  paths.expect("sum", {"sum", "sum"});  // split among teams, and joined
  paths.expect("argmax", {"argmax", "argmax"});
  paths.expect("cumsum", {"fill", "cumsum"});  // tiles that look back
}

}  // namespace
