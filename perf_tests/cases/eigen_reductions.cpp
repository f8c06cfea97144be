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

}  // namespace
}  // namespace bench::eigen
