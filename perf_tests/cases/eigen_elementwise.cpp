#include <harness/eigen.hpp>

namespace bench::eigen {
namespace {

EIGEN_BENCHMARK(add) { measure(input(list(N)) + input(list(N), 1)); }

EIGEN_BENCHMARK(add_row) {
  measure(input(list(S, S)) + input(list(1, S), 1).broadcast(list(S, 1)));
}

EIGEN_BENCHMARK(add_col) {
  measure(input(list(S, S)) + input(list(S, 1), 1).broadcast(list(1, S)));
}

EIGEN_BENCHMARK(add_transposed) {
  measure(input(list(S, S)) + input(list(S, S), 1).shuffle(list(1, 0)));
}

EIGEN_BENCHMARK(scale_step2) { measure(input(list(S, S)).stride(list(2, 2)) * 2.0F); }

EIGEN_BENCHMARK(scale_u8) { measure(input<std::uint8_t>(list(N)).cast<float>() * (1.0F / 255)); }

EIGEN_BENCHMARK(exp) { measure(input(list(N)).exp()); }

EIGEN_BENCHMARK(transpose) { measure(input(list(S, S)).shuffle(list(1, 0))); }

EIGEN_BENCHMARK(nchw_to_nhwc) {
  measure(input(list(B, extent(3), extent(512), extent(512))).shuffle(list(0, 2, 3, 1)));
}

EIGEN_BENCHMARK(permute6) {
  const auto m = extent(16), n = extent(32);
  measure(input(list(extent(4, 16), m, m, m, n, n)).shuffle(list(5, 3, 1, 4, 0, 2)));
}

EIGEN_BENCHMARK(square_axpy) { measure(input(list(N)).square() + input(list(N), 1) * 2.0F); }

EIGEN_BENCHMARK(gelu) {
  const auto a = input(list(N));
  measure(a * 0.5F * (((a + a.cube() * 0.044715F) * 0.79788456F).tanh() + 1.0F));
}

EIGEN_BENCHMARK(leaky_relu) {
  const auto a = input(list(N));
  measure((a > 1.0F).select(a, a * 0.01F));
}

auto heat2d(const tensor<double, 2>& u) {
  const Index inner = u.dimension(0) - 2;
  const auto at = [&](int i, int j) { return u.slice(list(i, j), list(inner, inner)); };
  return at(1, 1) + (at(2, 1) + at(0, 1) + at(1, 2) + at(1, 0) - at(1, 1) * 4.0) * 0.1;
}

EIGEN_BENCHMARK(heat2d_f64) { measure(heat2d(input<double>(list(S, S)))); }

EIGEN_BENCHMARK(heat3d_f64) {
  const auto u = input<double>(list(V, V, V));
  const auto at = [&](int i, int j, int k) {
    return u.slice(list(i, j, k), list(V - 2, V - 2, V - 2));
  };
  measure(at(1, 1, 1) + (at(2, 1, 1) + at(0, 1, 1) + at(1, 2, 1) + at(1, 0, 1) + at(1, 1, 2) +
                         at(1, 1, 0) - at(1, 1, 1) * 6.0) *
                            0.1);
}

EIGEN_BENCHMARK(concatenate) {
  measure(input(list(S, S / 2)).concatenate(input(list(S, S / 2), 1), 1));
}

EIGEN_BENCHMARK(add_1k) { measure_small(input(list(extent(1000))) + input(list(extent(1000)), 1)); }

EIGEN_BENCHMARK(heat2d_64) { measure_small(heat2d(input<double>(list(extent(64), extent(64))))); }

}  // namespace
}  // namespace bench::eigen
