// Runs the cases under Google Benchmark. One of its iterations is a batch of calls and one wait.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <fstream>
#include <harness/bench.hpp>
#include <iostream>
#include <sstream>

namespace bench {
namespace {

constexpr int batches = 5;
constexpr int checksum_seed = 99;
constexpr bool on_gpu =
    !Kokkos::SpaceAccessibility<Kokkos::DefaultExecutionSpace, Kokkos::HostSpace>::accessible;

struct {
  bool tiny = false;
  bool check = false;
  int shift = 0;
  double seconds = 0.5;
} options;

benchmark::State* running = nullptr;

template <class T>
bool read_option(const std::string& argument, const std::string& prefix, T& value) {
  if (!argument.starts_with(prefix)) return false;
  std::istringstream text(argument.substr(prefix.size()));
  return text >> value && text.eof() && value >= 0;
}

bool add_described_cases(const std::string& path) {
  std::ifstream file(path);
  if (!file || run_described == nullptr) return false;
  for (std::string name, description; std::getline(file >> name, description);) {
    add_case("knd", name.c_str(), [description] { run_described(description); });
  }
  return true;
}

bool read_option(const std::string& argument) {
  const std::string described = "--described=";
  if (argument.starts_with(described))
    return add_described_cases(argument.substr(described.size()));
  if (argument == "--tiny") return options.tiny = true;
  if (argument == "--check") return options.check = true;
  return read_option(argument, "--shift=", options.shift) ||
         read_option(argument, "--seconds=", options.seconds);
}

double seconds_per_call(const std::function<void()>& work, std::int64_t calls) {
  const auto start = std::chrono::steady_clock::now();
  for (std::int64_t call = 0; call < calls; ++call) work();
  Kokkos::fence("bench::batch");
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  return elapsed.count() / static_cast<double>(calls);
}

/// Warms the work up, too.
std::int64_t calls_per_batch(const std::function<void()>& work) {
  const double batch_seconds = options.seconds / (batches + 1);
  seconds_per_call(work, 1);
  for (std::int64_t calls = 1;; calls *= 4) {
    const double fit = batch_seconds / seconds_per_call(work, calls);
    if (fit <= 4 * static_cast<double>(calls)) return std::max<std::int64_t>(1, std::llround(fit));
  }
}

void report_times(benchmark::State& state, const std::function<void()>& work) {
  const std::int64_t calls = calls_per_batch(work);
  std::vector<double> times;
  while (state.KeepRunning()) {
    times.push_back(seconds_per_call(work, calls));
    state.SetIterationTime(times.back());
  }
  std::sort(times.begin(), times.end());
  const double median = times[batches / 2];
  state.counters["us"] = 1e6 * median;
  state.counters["noise"] = (times[batches - 2] - times[1]) / median;
}

/// Each position has its own weight, so the right values in the wrong order do not pass.
void report_checksum(benchmark::State& state, const std::vector<double>& values) {
  double checksum = 0;
  std::int64_t index = 0;
  for (const double value : values) checksum += value * (uniform(index++, checksum_seed) - 1);
  while (state.KeepRunning()) state.SetIterationTime(0);
  state.counters["checksum"] = checksum;
  state.counters["count"] = static_cast<double>(index);
}

void run_case(benchmark::State& state, const std::function<void()>& body) {
  running = &state;
  try {
    body();
  } catch (const std::exception& error) {
    state.SkipWithError(error.what());
  }
}

/// The bandwidth that the other cases are judged against, so it takes no part of knd's engine.
KND_BENCHMARK(copy) {
  const auto from = input({N}), to = knd::empty<float>({N});
  const auto source = from.view<1, Kokkos::LayoutRight>(),
             target = to.view<1, Kokkos::LayoutRight>();
  const std::int64_t threads = host_threads();
  const auto copy_share = [&](std::int64_t thread) {
    const std::int64_t first = N * thread / threads, last = N * (thread + 1) / threads;
    std::memcpy(target.data() + first, source.data() + first,
                sizeof(float) * static_cast<std::size_t>(last - first));
  };
  measure(8 * N, [&] {
    if (on_gpu) {
      Kokkos::deep_copy(Kokkos::DefaultExecutionSpace(), target, source);
    } else {
      using shares = Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>;
      Kokkos::parallel_for("bench::copy", shares(0, threads), copy_share);
    }
    return to;
  });
}

}  // namespace

std::int64_t extent(std::int64_t cpu_extent, std::int64_t gpu_extent) {
  const std::int64_t full = on_gpu ? gpu_extent : cpu_extent;
  const auto root = static_cast<std::int64_t>(std::sqrt(static_cast<double>(full)));
  return (options.tiny ? std::min(full, std::max<std::int64_t>(root, 4)) : full) + options.shift;
}

int host_threads() { return Kokkos::DefaultHostExecutionSpace().concurrency(); }

void report(std::int64_t bytes, const std::function<void()>& work,
            const std::function<std::vector<double>()>& answer) {
  running->counters["bytes"] = static_cast<double>(bytes);
  if (options.check) {
    report_checksum(*running, answer());
  } else {
    report_times(*running, work);
  }
}

bool add_case(const char* library, const char* name, const std::function<void()>& body) {
  benchmark::RegisterBenchmark((std::string(library) + "/" + name).c_str(), run_case, body)
      ->Iterations(batches)
      ->UseManualTime()
      ->Unit(benchmark::kMicrosecond);
  return true;
}

}  // namespace bench

int main(int argc, char** argv) {
  using namespace bench;
  const Kokkos::ScopeGuard kokkos(argc, argv);
  benchmark::Initialize(&argc, argv);
  if (!std::all_of(argv + 1, argv + argc, [](const char* word) { return read_option(word); })) {
    std::cerr
        << "usage: " << argv[0]
        << " [--tiny] [--check] [--shift=N] [--seconds=S] [--described=FILE] [--benchmark_...]\n";
    return 2;
  }
  S = extent(4096, 8192);
  N = S * S;
  V = extent(192, 384);
  B = extent(16, 64);
  benchmark::AddCustomContext("device", on_gpu ? "gpu" : "cpu");
  benchmark::AddCustomContext("threads", std::to_string(host_threads()));
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
