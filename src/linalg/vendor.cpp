// The one call that knd makes to a vendor's BLAS itself: gemm, for one product or a batch.
#include <Kokkos_Profiling_ScopedRegion.hpp>
#include <knd/config.hpp>
#include <knd/engine/kokkos_backend.hpp>
#include <knd/linalg/factors.hpp>

#include "linalg/blas.hpp"

#if KND_HAS_CBLAS
#include <cblas.h>
#endif

#ifdef KOKKOS_ENABLE_CUDA
#include <cublas_v2.h>

#include <mutex>
#endif

namespace knd::detail::linalg::vendor {
namespace {

#if KND_HAS_CBLAS
template <class T>
void cblas_gemm(const blas_product& p) {
  const Kokkos::Profiling::ScopedRegion region("knd::gemm[CBLAS]");
  const auto flag = [](const blas_matrix& x) { return x.transposed ? CblasTrans : CblasNoTrans; };
  const auto each = [&](auto gemm, auto alpha, auto beta) {
    for (index_t i = 0; i < p.count; ++i) {
      const auto at = [i](const blas_matrix& x) {
        return reinterpret_cast<T*>(x.data) + i * x.batch_step;
      };
      gemm(CblasColMajor, flag(p.a), flag(p.b), p.m, p.n, p.k, alpha, at(p.a), p.a.leading, at(p.b),
           p.b.leading, beta, at(p.c), p.c.leading);
    }
  };
  const factors<T> by(p.by);
  if constexpr (std::is_same_v<T, float>) {
    each(cblas_sgemm, by.alpha, by.beta);
  } else if constexpr (std::is_same_v<T, double>) {
    each(cblas_dgemm, by.alpha, by.beta);
  } else {
    each(std::is_same_v<real_t<T>, float> ? cblas_cgemm : cblas_zgemm, &by.alpha, &by.beta);
  }
}
#endif

#ifdef KOKKOS_ENABLE_CUDA
void check(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  const char* const cause = cublasGetStatusString(status);
  if (status == CUBLAS_STATUS_ALLOC_FAILED) fail<memory_error>("gemm", "cuBLAS failed: ", cause);
  fail<error>("gemm", "cuBLAS failed: ", cause);
}

cublasHandle_t make_handle() {
  cublasHandle_t handle = nullptr;
  check(cublasCreate(&handle));
  Kokkos::push_finalize_hook([handle] { check(cublasDestroy(handle)); });
  return handle;
}

template <class T>
void cublas_gemm(cublasHandle_t handle, const blas_product& p) {
  constexpr bool single = std::is_same_v<real_t<T>, float>;
  constexpr cudaDataType_t type =
      is_complex<T> ? (single ? CUDA_C_32F : CUDA_C_64F) : (single ? CUDA_R_32F : CUDA_R_64F);
  const auto flag = [](const blas_matrix& x) { return x.transposed ? CUBLAS_OP_T : CUBLAS_OP_N; };
  const factors<T> by(p.by);
  check(cublasGemmStridedBatchedEx(
      handle, flag(p.a), flag(p.b), p.m, p.n, p.k, &by.alpha, p.a.data, type, p.a.leading,
      p.a.batch_step, p.b.data, type, p.b.leading, p.b.batch_step, &by.beta, p.c.data, type,
      p.c.leading, p.c.batch_step, p.count, single ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F,
      CUBLAS_GEMM_DEFAULT));
}

void cublas_gemm(const blas_product& p) {
  const Kokkos::Profiling::ScopedRegion region("knd::gemm[cuBLAS]");
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  static const cublasHandle_t handle = make_handle();
  check(cublasSetStream(handle, current_instance<Kokkos::Cuda>().cuda_stream()));
  with_blas_type(p.type, [&]<class T>(T) { cublas_gemm<T>(handle, p); });
}
#endif

}  // namespace

bool has_gemm(const backend& where) {
#ifdef KOKKOS_ENABLE_CUDA
  if (&where == &device_backend()) return true;
#endif
  return KND_HAS_CBLAS && where.on_host();
}

void gemm([[maybe_unused]] const backend& where, [[maybe_unused]] const blas_product& p) {
#if KND_HAS_CBLAS
  if (where.on_host()) with_blas_type(p.type, [&]<class T>(T) { cblas_gemm<T>(p); });
#endif
#ifdef KOKKOS_ENABLE_CUDA
  if (!where.on_host()) cublas_gemm(p);
#endif
}

}  // namespace knd::detail::linalg::vendor
