// What a family of knd benchmarks includes.
#pragma once

#include <harness/harness.hpp>
#include <knd/array.hpp>

#define KND_BENCHMARK(name) KND_PEER_BENCHMARK(knd, name)

namespace bench {

/// Values in [0.5, 1.5), in C order. T is float, double or Kokkos::complex of either.
template <class T = float>
knd::array<T> input(const knd::shape& extents, int seed = 0);

/// Values in [0, bound). T is bool, std::uint8_t, std::int32_t or std::int64_t.
template <class T = std::int64_t>
knd::array<T> integers(const knd::shape& extents, std::int64_t bound, int seed = 0);

/// Measures `work`, which returns an array, an expression or a number. `bytes` is the least that it
/// must read and write, or 0 if memory is not what bounds it.
template <class Work>
void measure(std::int64_t bytes, Work work) {
  if constexpr (knd::array_like<decltype(work())>) {
    const auto evaluate = [&] {
      [[maybe_unused]] const auto& result = work();
      if constexpr (!knd::detail::is_array<std::remove_cvref_t<decltype(result)>>) result.eval();
    };
    report(bytes, evaluate, [&] { return as_doubles(work().to_vector()); });
  } else {
    report(bytes, [&] { work(); }, [&] { return as_doubles(std::vector{work()}); });
  }
}

}  // namespace bench
