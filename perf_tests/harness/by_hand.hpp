// Launch shapes and a product for hand-written Kokkos, each chosen for a CPU and for a GPU.
#pragma once

#include <Kokkos_Core.hpp>
#include <knd/config.hpp>

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) || defined(KOKKOS_ENABLE_SYCL)
#define BY_HAND_ON_GPU 1
#else
#define BY_HAND_ON_GPU 0
#endif

// Kokkos Kernels is slow on a host unless it was built with a BLAS, so the BLAS is called directly.
#if BY_HAND_ON_GPU || !KND_HAS_CBLAS
#include <KokkosBlas3_gemm.hpp>
#else
#include <cblas.h>
#endif

namespace by_hand {

template <class T>
using matrix = Kokkos::View<T**, Kokkos::LayoutRight>;
using space = Kokkos::DefaultExecutionSpace;
using teams = Kokkos::TeamPolicy<>;
using team = teams::member_type;
/// Views then work out offsets in this width: a CPU vectorises only 64 bits, and a GPU prefers 32.
using place = std::conditional_t<BY_HAND_ON_GPU, int, std::int64_t>;

template <class T = float>
matrix<T> new_matrix(int rows, int columns) {
  return matrix<T>("by_hand::matrix", rows, columns);
}

/// f(i, j), with a team or a vector loop for each row.
template <class F>
void for_each(int rows, int columns, F f) {
#if BY_HAND_ON_GPU
  Kokkos::parallel_for(
      "by_hand::each", teams(rows, columns > 512 ? 256 : 128), KOKKOS_LAMBDA(const team& row) {
        Kokkos::parallel_for(Kokkos::TeamThreadRange(row, columns),
                             [&](int j) { f(row.league_rank(), j); });
      });
#else
  Kokkos::parallel_for("by_hand::each", rows, [=](place i) {
    const F local = f;  // which no store can change
#pragma omp simd
    for (place j = 0; j < columns; ++j) local(i, j);
  });
#endif
}

/// The sum of f(i, j) over a square. It stays on the device, so the host does not wait.
template <class F>
void sum_each(int side, const Kokkos::View<double>& result, F f) {
#if BY_HAND_ON_GPU
  Kokkos::parallel_reduce(
      "by_hand::sum", teams(side, 256),
      KOKKOS_LAMBDA(const team& row, double& sum) {
        Kokkos::parallel_for(Kokkos::TeamThreadRange(row, side),
                             [&](int j) { sum += f(row.league_rank(), j); });
      },
      result);
#else
  const auto add_row = [=](place i, double& sum) {
    const F local = f;
    double part = 0;
#pragma omp simd reduction(+ : part)
    for (place j = 0; j < side; ++j) part += local(i, j);
    sum += part;
  };
  Kokkos::parallel_reduce("by_hand::sum", side, add_row, result);
#endif
}

/// c = alpha * a b + beta * c. `modes` says which are transposed: "NN", "TN" or "NT".
inline void multiply(const char* modes, float alpha, const matrix<float>& a, const matrix<float>& b,
                     float beta, const matrix<float>& c) {
#if BY_HAND_ON_GPU || !KND_HAS_CBLAS
  KokkosBlas::gemm(modes, modes + 1, alpha, a, b, beta, c);
#else
  const auto mode = [&](int i) { return modes[i] == 'T' ? CblasTrans : CblasNoTrans; };
  cblas_sgemm(CblasRowMajor, mode(0), mode(1), c.extent_int(0), c.extent_int(1),
              a.extent_int(modes[0] == 'T' ? 0 : 1), alpha, a.data(), a.extent_int(1), b.data(),
              b.extent_int(1), beta, c.data(), c.extent_int(1));
#endif
}

}  // namespace by_hand
