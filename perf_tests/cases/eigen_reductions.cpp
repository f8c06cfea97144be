#include <harness/eigen.hpp>

namespace bench::eigen {
namespace {

template <Index... Axis>
using axes = Eigen::IndexList<Eigen::type2index<Axis>...>;

auto tall() { return input(list(N / extent(3), extent(3))); }
auto images() { return input(list(B, extent(64), extent(128), extent(128))); }

EIGEN_BENCHMARK(sum) { measure(input(list(N)).sum()); }
EIGEN_BENCHMARK(sum_axis0) { measure(input(list(S, S)).sum(axes<0>())); }
EIGEN_BENCHMARK(sum_axis1) { measure(input(list(S, S)).sum(axes<1>())); }
EIGEN_BENCHMARK(sum_tall_axis0) { measure(tall().sum(axes<0>())); }
EIGEN_BENCHMARK(sum_tall_axis1) { measure(tall().sum(axes<1>())); }
EIGEN_BENCHMARK(sum_1011) { measure(images().sum(axes<0, 2, 3>())); }
EIGEN_BENCHMARK(sum_0101) { measure(images().sum(axes<1, 3>())); }
EIGEN_BENCHMARK(argmax_axis1) { measure(input(list(S, S)).argmax(1)); }
EIGEN_BENCHMARK(squared_error) { measure((input(list(N)) - input(list(N), 1)).square().sum()); }
EIGEN_BENCHMARK(sum_1k) { measure_small(input(list(extent(1000))).sum()); }
EIGEN_BENCHMARK(cumsum) { measure(input(list(N)).cumsum(0)); }

EIGEN_BENCHMARK(pairwise_dist) {
  const auto n = extent(2048), d = extent(8);
  const auto p = input(list(n, 1, d)), q = input(list(1, n, d), 1);
  measure((p.broadcast(list(1, n, 1)) - q.broadcast(list(n, 1, 1))).square().sum(axes<2>()));
}

/// A value for each row, computed once and repeated along the row. The fixed 1 is Eigen's fast
/// path.
template <class Expression>
auto along_rows(const Expression& values) {
  Eigen::IndexList<Index, Eigen::type2index<1>> column;
  Eigen::IndexList<Eigen::type2index<1>, Index> copies;
  column.set(0, S);
  copies.set(1, S);
  return values.eval().reshape(column).broadcast(copies);
}

EIGEN_BENCHMARK(var_axis1) {
  const auto A = input(list(S, S));
  measure((A - along_rows(A.mean(axes<1>()))).square().mean(axes<1>()));
}

EIGEN_BENCHMARK(softmax) {
  const auto A = input(list(S, S));
  const auto powers = (A - along_rows(A.maximum(axes<1>()))).exp();
  measure(powers * along_rows(powers.sum(axes<1>()).inverse()));
}

EIGEN_BENCHMARK(maxpool2x2) {
  const auto x = images();
  const Index planes = x.dimension(0) * x.dimension(1), half = x.dimension(2) / 2;
  const auto whole = x.slice(list(0, 0, 0, 0), list(B, x.dimension(1), 2 * half, 2 * half));
  measure(whole.reshape(list(planes * half, 2, half, 2)).maximum(axes<1, 3>()));
}

}  // namespace
}  // namespace bench::eigen
