#include <harness/bench.hpp>
#include <knd/random.hpp>

namespace bench {
namespace {

knd::random::generator g(0);

KND_BENCHMARK(uniform) {
  measure(4 * N, [] { return g.uniform<float>(N); });
}
KND_BENCHMARK(uniform_f64) {
  measure(8 * N, [] { return g.uniform(N); });
}
KND_BENCHMARK(normal) {
  measure(4 * N, [] { return g.normal<float>(N); });
}
KND_BENCHMARK(normal_f64) {
  measure(8 * N, [] { return g.normal(N); });
}
KND_BENCHMARK(exponential) {
  measure(4 * N, [] { return g.exponential<float>(N); });
}
KND_BENCHMARK(random_integers) {
  measure(8 * N, [] { return g.integers(0, 1000, N); });
}
KND_BENCHMARK(permutation) {
  measure(0, [] { return g.permutation(N / 5); });
}
KND_BENCHMARK(choice_distinct) {
  measure(0, [] { return g.choice(N / 5, S, false); });
}

KND_BENCHMARK(permute_rows) {
  const auto A = input({N / extent(64), extent(64)});
  measure(8 * A.size(), [&] { return g.permutation(A); });
}
KND_BENCHMARK(choice_weighted) {
  const auto weights = input<double>({S});
  measure(0, [&] { return g.choice(S, N / 16, true, weights / knd::sum(weights)); });
}

KND_BENCHMARK(uniform_1k) {
  measure(0, [] { return g.uniform<float>(extent(1000)); });
}
KND_BENCHMARK(normal_1k) {
  measure(0, [] { return g.normal<float>(extent(1000)); });
}
KND_BENCHMARK(permutation_1k) {
  measure(0, [] { return g.permutation(extent(1000)); });
}

}  // namespace
}  // namespace bench
