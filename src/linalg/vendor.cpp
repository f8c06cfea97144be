// The one call that knd makes to a vendor's BLAS itself: gemm, for one product or a batch.
#include <Kokkos_Profiling_ScopedRegion.hpp>
#include <knd/config.hpp>
#include <knd/engine/kokkos_backend.hpp>
#include <knd/linalg/factors.hpp>

#include "core/finalize.hpp"
#include "core/gpu_runtime.hpp"
#include "linalg/blas.hpp"

#if KND_HAS_CBLAS
#include <cblas.h>
#endif

#if KND_CALLS_GPU_VENDOR
#include <mutex>
#include <optional>

#include "core/retry.hpp"
#include "linalg/gpu_blas.hpp"
#endif

namespace knd::detail::linalg::vendor {
namespace {

#if KND_HAS_CBLAS
template <class T>
void cblas_gemm(const blas_product& p) {
  static constexpr char label[] = "knd::gemm[CBLAS]";
  const auto region =
      on_heap<char>(sizeof label, [] { return Kokkos::Profiling::ScopedRegion(label); });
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

#if KND_CALLS_GPU_VENDOR
void gpu_gemm(const blas_product& p) {
  const Kokkos::Profiling::ScopedRegion region(gpu_blas::label);
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  static std::optional<gpu_blas> blas;
  if (!blas) {
    retrying_with_empty_cache(device_backend(), [] { blas.emplace(); });
    at_finalize([] {
      blas->release();
      blas.reset();
    });
  }
  const auto instance = current_instance<execution_t<device>>();
  with_blas_type(p.type, [&]<class T>(T) { blas->gemm<T>(instance, p); });
}
#endif

}  // namespace

bool has_gemm(const backend& where) {
#if KND_CALLS_GPU_VENDOR
  if (&where == &device_backend()) return true;
#endif
  return KND_HAS_CBLAS && where.on_host();
}

void gemm([[maybe_unused]] const backend& where, [[maybe_unused]] const blas_product& p) {
#if KND_HAS_CBLAS
  if (where.on_host()) with_blas_type(p.type, [&]<class T>(T) { cblas_gemm<T>(p); });
#endif
#if KND_CALLS_GPU_VENDOR
  if (!where.on_host()) gpu_gemm(p);
#endif
}

}  // namespace knd::detail::linalg::vendor
