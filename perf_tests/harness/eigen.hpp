// What a family of Eigen benchmarks includes. Eigen gets its best case: static ranks, a thread
// pool, and an output that is already there.
#pragma once

#define EIGEN_USE_THREADS
#include <harness/harness.hpp>
#include <unsupported/Eigen/CXX11/Tensor>

#define EIGEN_BENCHMARK(name) KND_PEER_BENCHMARK(eigen, name)

namespace bench::eigen {

using Eigen::Index;

template <class T, int Rank>
using tensor = Eigen::Tensor<T, Rank, Eigen::RowMajor>;

template <class... I>
Eigen::array<Index, sizeof...(I)> list(I... items) {
  return {Index{items}...};
}

template <class T = float, std::size_t Rank>
auto input(const Eigen::array<Index, Rank>& extents, int seed = 0) {
  tensor<T, Rank> x(extents);
  for (Index i = 0; i < x.size(); ++i) {
    if constexpr (std::is_integral_v<T>) {
      x.data()[i] = static_cast<T>(hashed(i, seed));
    } else {
      x.data()[i] = uniform(i, seed);
    }
  }
  return x;
}

template <class Expression, class Device>
void measure_on(const Device& device, const Expression& work) {
  constexpr int rank = Expression::NumDimensions;
  Eigen::array<Index, rank> extents;
  if constexpr (rank > 0) {
    const Eigen::TensorEvaluator<const Expression, Device> evaluator(work, device);
    for (int axis = 0; axis < rank; ++axis) extents[axis] = evaluator.dimensions()[axis];
  }
  tensor<typename Expression::Scalar, rank> result(extents);
  const auto evaluate = [&] { result.device(device) = work; };
  report(0, evaluate, [&] {
    evaluate();
    return as_doubles(std::vector(result.data(), result.data() + result.size()));
  });
}

template <class Expression>
void measure(const Expression& work) {
  Eigen::ThreadPool threads(host_threads());
  measure_on(Eigen::ThreadPoolDevice(&threads, host_threads()), work);
}

/// Small work is faster without the pool.
template <class Expression>
void measure_small(const Expression& work) {
  measure_on(Eigen::DefaultDevice(), work);
}

}  // namespace bench::eigen
