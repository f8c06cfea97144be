#include <harness/bench.hpp>

namespace bench {
namespace {

void measure_cumsum(const knd::array<float>& x, int axis) {
  measure(8 * x.size(), [&] { return knd::cumsum(x, axis); });
}

KND_BENCHMARK(cumsum) { measure_cumsum(input({N}), 0); }
KND_BENCHMARK(cumsum_axis0) { measure_cumsum(input({S, S}), 0); }
KND_BENCHMARK(cumsum_axis1) { measure_cumsum(input({S, S}), 1); }
KND_BENCHMARK(cumsum_tall_axis0) { measure_cumsum(input({N / extent(3), extent(3)}), 0); }
KND_BENCHMARK(cumsum_tall_axis1) { measure_cumsum(input({N / extent(3), extent(3)}), 1); }
KND_BENCHMARK(cumsum_1k) { measure_cumsum(input({extent(1000)}), 0); }

KND_BENCHMARK(cumprod_axis1) {
  const auto A = input({N / extent(64), extent(64)});
  measure(8 * N, [&] { return knd::cumprod(A, 1); });
}

void measure_selection(const knd::array<float>& a) {
  measure(6 * a.size(), [&] { return knd::extract(a > 1, a); });
}

KND_BENCHMARK(extract) { measure_selection(input({N})); }
KND_BENCHMARK(extract_1k) { measure_selection(input({extent(1000)})); }

KND_BENCHMARK(nonzero) {
  const auto A = input({S, S});
  measure(12 * N, [&] { return knd::nonzero(A > 1)[1]; });
}

void measure_var(const knd::array<float>& x, const knd::axes& over = knd::axes::all()) {
  measure(4 * x.size(), [&] { return knd::var(x, over); });
}

KND_BENCHMARK(var) { measure_var(input({N})); }
KND_BENCHMARK(var_axis0) { measure_var(input({S, S}), 0); }
KND_BENCHMARK(var_axis1) { measure_var(input({S, S}), 1); }
KND_BENCHMARK(var_1k) { measure_var(input({extent(1000)})); }

KND_BENCHMARK(norm) {
  const auto a = input({N});
  measure(4 * N, [&] { return knd::norm(a); });
}

KND_BENCHMARK(logsumexp_axis1) {
  const auto A = input({S, S});
  measure(4 * N, [&] { return knd::logsumexp(A, 1); });
}

KND_BENCHMARK(nanmean_axis1) {
  const auto A = input({S, S});
  measure(4 * N, [&] { return knd::nanmean(A, 1); });
}

KND_BENCHMARK(range_axis1) {
  const auto A = input({S, S});
  measure(4 * N, [&] {
    const auto [low, high] = knd::aggregate(A, std::tuple{knd::agg::min, knd::agg::max}, 1);
    return high - low;
  });
}

}  // namespace
}  // namespace bench
