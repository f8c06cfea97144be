#include <harness/bench.hpp>
#include <knd/nn.hpp>

namespace bench {
namespace {

namespace nn = knd::nn;

void measure_softmax(const knd::shape& extents, int axis) {
  const auto x = input(extents);
  measure(8 * x.size(), [&] { return nn::softmax(x, axis); });
}

KND_BENCHMARK(softmax) { measure_softmax({S, S}, 1); }
KND_BENCHMARK(softmax_axis0) { measure_softmax({S, S}, 0); }
KND_BENCHMARK(softmax_rows_of_128) { measure_softmax({N / extent(128), extent(128)}, 1); }
KND_BENCHMARK(softmax_rows_of_10) { measure_softmax({N / extent(10), extent(10)}, 1); }
KND_BENCHMARK(softmax_64) { measure_softmax({extent(64), extent(64)}, 1); }

KND_BENCHMARK(softmax_bias) {
  const auto A = input({S, S}), bias = input({S}, 1);
  measure(8 * N, [&] { return nn::softmax(A + bias); });
}

KND_BENCHMARK(cross_entropy) {
  const auto A = input({S, S});
  const auto labels = integers({S}, S, 1);
  measure(8 * N, [&] { return nn::softmax_cross_entropy(A, labels).loss; });
}

knd::array<float> images() { return input({B, extent(64), extent(128), extent(128)}); }

KND_BENCHMARK(maxpool2x2) {
  const auto x = images();
  measure(5 * x.size(), [&] { return nn::max_pool(x, {2, 2}); });
}

KND_BENCHMARK(maxpool3x3_padded) {
  const auto x = images();
  measure(5 * x.size(), [&] { return nn::max_pool(x, {3, 3}, 2, 1); });
}

KND_BENCHMARK(maxpool2x2_64) {
  const auto x = input({1, 1, extent(64), extent(64)});
  measure(0, [&] { return nn::max_pool(x, {2, 2}); });
}

KND_BENCHMARK(conv2d_3x3) {
  const auto x = input({B, extent(64), extent(56), extent(56)});
  const auto weights = input({extent(64), extent(64), 3, 3}, 1);
  measure(0, [&] { return nn::conv2d(x, weights, 1, 1); });
}

KND_BENCHMARK(convolve_9) {
  const auto a = input({N}), v = input({extent(9)}, 1);
  measure(8 * N, [&] { return knd::convolve(a, v); });
}

KND_BENCHMARK(correlate_3x3) {
  const auto A = input({S, S}), v = input({3, 3}, 1);
  measure(8 * N, [&] { return knd::correlate(A, v); });
}

}  // namespace
}  // namespace bench
