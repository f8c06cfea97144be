#include <harness/bench.hpp>

namespace bench {
namespace {

using knd::_, knd::slice;

KND_BENCHMARK(add) {
  const auto a = input({N}), b = input({N}, 1);
  measure(12 * N, [&] { return a + b; });
}

KND_BENCHMARK(add_row) {
  const auto A = input({S, S}), row = input({S}, 1);
  measure(8 * N, [&] { return A + row; });
}

KND_BENCHMARK(add_col) {
  const auto A = input({S, S}), column = input({S, 1}, 1);
  measure(8 * N, [&] { return A + column; });
}

KND_BENCHMARK(add_transposed) {
  const auto A = input({S, S}), C = input({S, S}, 1);
  measure(12 * N, [&] { return A + knd::transpose(C); });
}

// Memory moves in lines, so every other row is read whole.
KND_BENCHMARK(scale_step2) {
  const auto A = input({S, S});
  measure(3 * N, [&] { return A(slice(_, _, 2), slice(_, _, 2)) * 2; });
}

KND_BENCHMARK(scale_u8) {
  const auto pixels = integers<std::uint8_t>({N}, 256);
  measure(5 * N, [&] { return knd::astype<float>(pixels) * (1.0 / 255); });
}

KND_BENCHMARK(exp) {
  const auto a = input({N});
  measure(8 * N, [&] { return knd::exp(a); });
}

void measure_permuted(const knd::array<float>& x, const knd::axes& order) {
  measure(8 * x.size(), [&] { return knd::ascontiguousarray(knd::transpose(x, order)); });
}

KND_BENCHMARK(transpose) { measure_permuted(input({S, S}), {1, 0}); }

KND_BENCHMARK(nchw_to_nhwc) {
  measure_permuted(input({B, extent(3), extent(512), extent(512)}), {0, 2, 3, 1});
}

KND_BENCHMARK(permute6) {
  const auto m = extent(16), n = extent(32);
  measure_permuted(input({extent(4, 16), m, m, m, n, n}), {5, 3, 1, 4, 0, 2});
}

KND_BENCHMARK(square_axpy) {
  const auto a = input({N}), b = input({N}, 1);
  measure(12 * N, [&] { return a * a + b * 2; });
}

KND_BENCHMARK(gelu) {
  const auto a = input({N});
  measure(8 * N,
          [&] { return 0.5 * a * (1 + knd::tanh(0.79788456 * (a + 0.044715 * a * a * a))); });
}

KND_BENCHMARK(leaky_relu) {
  const auto a = input({N});
  measure(8 * N, [&] { return knd::where(a > 1, a, 0.01 * a); });
}

constexpr slice in(1, -1), lo(_, -2), hi(2, _);

void measure_heat2d(std::int64_t side) {
  const auto u = input<double>({side, side});
  measure(16 * u.size(), [&] {
    return u(in, in) + 0.1 * (u(hi, in) + u(lo, in) + u(in, hi) + u(in, lo) - 4 * u(in, in));
  });
}

KND_BENCHMARK(heat2d_f64) { measure_heat2d(S); }

KND_BENCHMARK(heat3d_f64) {
  const auto u = input<double>({V, V, V});
  measure(16 * u.size(), [&] {
    return u(in, in, in) + 0.1 * (u(hi, in, in) + u(lo, in, in) + u(in, hi, in) + u(in, lo, in) +
                                  u(in, in, hi) + u(in, in, lo) - 6 * u(in, in, in));
  });
}

KND_BENCHMARK(add_1k) {
  const auto a = input({extent(1000)}), b = input({extent(1000)}, 1);
  measure(12 * a.size(), [&] { return a + b; });
}

KND_BENCHMARK(heat2d_64) { measure_heat2d(extent(64)); }

}  // namespace
}  // namespace bench
