#include <harness/bench.hpp>

namespace bench {
namespace {

void measure_sum(const knd::array<float>& x, const knd::axes& over = knd::axes::all()) {
  measure(4 * (x.size() + knd::sum(x, over).size()), [&] { return knd::sum(x, over); });
}

KND_BENCHMARK(sum) { measure_sum(input({N})); }
KND_BENCHMARK(sum_axis0) { measure_sum(input({S, S}), 0); }
KND_BENCHMARK(sum_axis1) { measure_sum(input({S, S}), 1); }
KND_BENCHMARK(sum_tall_axis0) { measure_sum(input({N / extent(3), extent(3)}), 0); }
KND_BENCHMARK(sum_tall_axis1) { measure_sum(input({N / extent(3), extent(3)}), 1); }
KND_BENCHMARK(sum_1011) {
  measure_sum(input({B, extent(64), extent(128), extent(128)}), {0, 2, 3});
}
KND_BENCHMARK(sum_0101) { measure_sum(input({B, extent(64), extent(128), extent(128)}), {1, 3}); }

KND_BENCHMARK(argmax_axis1) {
  const auto A = input({S, S});
  measure(4 * N, [&] { return knd::argmax(A, 1); });
}

KND_BENCHMARK(squared_error) {
  const auto a = input({N}), b = input({N}, 1);
  measure(8 * N, [&] { return knd::sum(knd::pow(a - b, 2)); });
}

KND_BENCHMARK(pairwise_dist) {
  const auto n = extent(2048, 4096);
  const auto p = input({n, 1, extent(8)}), q = input({1, n, extent(8)}, 1);
  measure(0, [&] { return knd::sum(knd::pow(p - q, 2), 2); });
}

KND_BENCHMARK(sum_1k) { measure_sum(input({extent(1000)})); }

}  // namespace
}  // namespace bench
