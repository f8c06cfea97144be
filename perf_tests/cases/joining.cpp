#include <harness/bench.hpp>

namespace bench {
namespace {

using knd::index_t, knd::into;

KND_BENCHMARK(concatenate) {
  const auto a = input({S, S / 2}), b = input({S, S / 2}, 1);
  measure(16 * a.size(), [&] { return knd::concatenate({a, b}, 1); });
}

KND_BENCHMARK(concatenate_axis0) {
  const auto a = input({S / 2, S}), b = input({S / 2, S}, 1);
  measure(16 * a.size(), [&] { return knd::concatenate({a, b}); });
}

KND_BENCHMARK(stack_channels) {
  const auto r = input({N / 3}), g = input({N / 3}, 1), b = input({N / 3}, 2);
  measure(24 * r.size(), [&] { return knd::stack({r, g, b}, -1); });
}

KND_BENCHMARK(concatenate_1k) {
  const auto a = input({extent(500)}), b = input({extent(500)}, 1);
  measure(0, [&] { return knd::concatenate({a, b}); });
}

std::vector<knd::array<float>> pieces(index_t count, index_t length) {
  std::vector<knd::array<float>> all;
  for (int seed = 0; seed < count; ++seed) all.push_back(input({length}, seed));
  return all;
}

KND_BENCHMARK(concatenate_many) {
  const auto all = pieces(extent(500), extent(100));
  measure(0, [&] { return knd::concatenate(all); });
}

KND_BENCHMARK(stack_columns) {
  const auto all = pieces(extent(100), extent(10'000));
  measure(0, [&] { return knd::stack(all, 1); });
}

KND_BENCHMARK(ones) {
  measure(4 * N, [] { return knd::ones<float>({N}); });
}

KND_BENCHMARK(arange) {
  measure(4 * N, [] { return knd::arange<std::int32_t>(N); });
}

KND_BENCHMARK(linspace) {
  measure(8 * N, [] { return knd::linspace(0, 1, N); });
}

KND_BENCHMARK(linspace_1k) {
  measure(0, [n = extent(1000)] { return knd::linspace(0, 1, n); });
}

KND_BENCHMARK(tril) {
  const auto A = input({S, S});
  measure(6 * N, [&] { return knd::tril(A); });
}

KND_BENCHMARK(meshgrid) {
  const auto x = input({S}), y = input({S}, 1);
  measure(8 * N, [&] { return std::get<1>(knd::meshgrid(x, y)); });
}

struct distance_from_diagonal {
  KOKKOS_FUNCTION float operator()(index_t i, index_t j) const { return static_cast<float>(i - j); }
};

KND_BENCHMARK(from_function) {
  measure(4 * N, [] { return knd::from_function({S, S}, distance_from_diagonal{}); });
}

void measure_rotation(index_t size) {
  const auto u = input({size}), v = input({size}, 1);
  measure(16 * size, [&] {
    knd::fuse(into(u) += 1e-3 * v, into(v) -= 1e-3 * u);
    return v;
  });
}

KND_BENCHMARK(fuse) { measure_rotation(N); }
KND_BENCHMARK(fuse_1k) { measure_rotation(extent(1000)); }

}  // namespace
}  // namespace bench
