// Sizes, input values, registration and timing: the part of the harness that needs no Kokkos.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#if defined(__CUDACC__) || defined(__HIPCC__)
#define KND_BENCH_FUNCTION __host__ __device__ inline
#else
#define KND_BENCH_FUNCTION inline
#endif

namespace bench {

/// An extent for this run's device, shrunk by --tiny and shifted by --shift.
std::int64_t extent(std::int64_t cpu_extent, std::int64_t gpu_extent);
inline std::int64_t extent(std::int64_t anywhere) { return extent(anywhere, anywhere); }

/// A square's side, its area, a cube's side and a batch's length. Set before any case runs.
inline std::int64_t S, N, V, B;

int host_threads();

/// 31 bits that depend on the index and the seed alone. inputs.py makes the same ones.
KND_BENCH_FUNCTION std::int32_t hashed(std::int64_t index, int seed) {
  auto x = static_cast<std::uint32_t>(index + (seed + 1) * std::int64_t{0x3c6ef372});
  x = (x >> 16 ^ x) * 0x45d9f3bU;
  x = (x >> 16 ^ x) * 0x45d9f3bU;
  return static_cast<std::int32_t>((x >> 16 ^ x) >> 1);
}

/// In [0.5, 1.5), and exact in every floating type.
KND_BENCH_FUNCTION float uniform(std::int64_t index, int seed) {
  return 0.5F + static_cast<float>(hashed(index, seed) >> 8) * 0x1p-23F;
}

/// Numbers as doubles; a complex one gives two.
template <class Range>
std::vector<double> as_doubles(const Range& numbers) {
  std::vector<double> values;
  for (const auto number : numbers) {
    if constexpr (std::is_arithmetic_v<decltype(number)>) {
      values.push_back(static_cast<double>(number));
    } else {
      values.insert(values.end(), {number.real(), number.imag()});
    }
  }
  return values;
}

/// Times `work`; or, under --check, reports a checksum of `answer`, which does the work once.
void report(std::int64_t bytes, const std::function<void()>& work,
            const std::function<std::vector<double>()>& answer);

bool add_case(const char* library, const char* name, const std::function<void()>& body);

/// Runs a case of --described=FILE, given its line without the name. The sweep sets it.
inline void (*run_described)(const std::string& description) = nullptr;

}  // namespace bench

/// Defines the case `name` as `library` does it. Each library is a column of the table.
#define KND_PEER_BENCHMARK(library, name)                        \
  void library##_##name##_case();                                \
  [[maybe_unused]] const bool library##_##name##_added =         \
      bench::add_case(#library, #name, library##_##name##_case); \
  void library##_##name##_case()
