#include <harness/eigen.hpp>

namespace bench::eigen {
namespace {

const Eigen::array<Eigen::IndexPair<Index>, 1> rows_by_columns{{{1, 0}}};

EIGEN_BENCHMARK(dot) { measure((input(list(N)) * input(list(N), 1)).sum()); }

EIGEN_BENCHMARK(gemv) { measure(input(list(S, S)).contract(input(list(S), 1), rows_by_columns)); }

EIGEN_BENCHMARK(outer) {
  measure(input(list(S, 1)).broadcast(list(1, S)) * input(list(1, S)).broadcast(list(S, 1)));
}

EIGEN_BENCHMARK(gemm_f64) {
  const auto square = list(S / 2, S / 2);
  measure(input<double>(square).contract(input<double>(square, 1), rows_by_columns));
}

}  // namespace
}  // namespace bench::eigen
