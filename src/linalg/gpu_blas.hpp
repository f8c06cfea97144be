// A handle of cuBLAS or rocBLAS, and its gemm. One thread may use it at a time.
#pragma once

#include <knd/engine/kokkos_backend.hpp>
#include <knd/linalg/factors.hpp>

#include "core/lane.hpp"
#include "core/marker.hpp"
#include "linalg/blas.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include <cublas_v2.h>
#else
#include <rocblas/rocblas.h>

#include "linalg/rocblas_atomics.hpp"
#endif

namespace knd::detail::linalg::vendor {

[[noreturn]] inline void fail_in(const char* library, const char* cause, bool lacks_memory) {
  if (lacks_memory) fail<memory_error>("gemm", library, " failed: ", cause);
  fail<error>("gemm", library, " failed: ", cause);
}

#ifdef KOKKOS_ENABLE_CUDA

class gpu_blas {
 public:
  static constexpr const char* label = "knd::gemm[cuBLAS]";

  gpu_blas() { check(cublasCreate(&handle_)); }
  void release() { check(cublasDestroy(handle_)); }

  template <class T>
  void gemm(const Kokkos::Cuda& instance, const blas_product& p) {
    constexpr bool single = std::is_same_v<real_t<T>, float>;
    constexpr cudaDataType_t type =
        is_complex<T> ? (single ? CUDA_C_32F : CUDA_C_64F) : (single ? CUDA_R_32F : CUDA_R_64F);
    const auto flag = [](const blas_matrix& x) { return x.transposed ? CUBLAS_OP_T : CUBLAS_OP_N; };
    const factors<T> by(p.by);
    check(cublasSetStream(handle_, instance.cuda_stream()));
    const std::optional<strided> workspace = lend_workspace();
    check(cublasGemmStridedBatchedEx(
        handle_, flag(p.a), flag(p.b), p.m, p.n, p.k, &by.alpha, p.a.data, type, p.a.leading,
        p.a.batch_step, p.b.data, type, p.b.leading, p.b.batch_step, &by.beta, p.c.data, type,
        p.c.leading, p.c.batch_step, p.count, single ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F,
        CUBLAS_GEMM_DEFAULT));
  }

 private:
  // cuBLAS repeats its bits only if each stream has a workspace of its own. Setting the stream
  // brings back the handle's, which is left to the default instance.
  std::optional<strided> lend_workspace() {
    if (!is_off_default_instance()) return std::nullopt;
    constexpr std::size_t bytes = std::size_t{32} << 20, alignment = 256;  // as NVIDIA advises
    std::size_t room = bytes + alignment;
    strided memory = allocate(device_backend(), 1, shape(room), "gemm");
    void* start = memory.data;
    check(cublasSetWorkspace(handle_, std::align(alignment, bytes, start, room), bytes));
    return memory;
  }

  static void check(cublasStatus_t status) {
    if (status == CUBLAS_STATUS_SUCCESS) return;
    fail_in("cuBLAS", cublasGetStatusString(status), status == CUBLAS_STATUS_ALLOC_FAILED);
  }

  cublasHandle_t handle_ = nullptr;
};

#else

class gpu_blas {
 public:
  static constexpr const char* label = "knd::gemm[rocBLAS]";

  gpu_blas() { check(rocblas_create_handle(&handle_)); }
  void release() { check(rocblas_destroy_handle(handle_)); }

  template <class T>
  void gemm(const Kokkos::HIP& instance, const blas_product& p) {
    constexpr bool single = std::is_same_v<real_t<T>, float>;
    constexpr rocblas_datatype type =
        is_complex<T> ? (single ? rocblas_datatype_f32_c : rocblas_datatype_f64_c)
                      : (single ? rocblas_datatype_f32_r : rocblas_datatype_f64_r);
    const auto flag = [](const blas_matrix& x) {
      return x.transposed ? rocblas_operation_transpose : rocblas_operation_none;
    };
    const factors<T> by(p.by);
    const without_atomics repeatable(handle_);
    const bool has_events = !is_being_captured(instance);  // a graph shares none with other streams
    if (has_events) last_call_.precede(instance);
    check(rocblas_set_stream(handle_, instance.hip_stream()));
    check(rocblas_gemm_strided_batched_ex(
        handle_, flag(p.a), flag(p.b), p.m, p.n, p.k, &by.alpha, p.a.data, type, p.a.leading,
        p.a.batch_step, p.b.data, type, p.b.leading, p.b.batch_step, &by.beta, p.c.data, type,
        p.c.leading, p.c.batch_step, p.c.data, type, p.c.leading, p.c.batch_step, p.count, type,
        rocblas_gemm_algo_standard, 0, 0));
    if (has_events) last_call_.place(instance);
  }

 private:
  static bool is_being_captured(const Kokkos::HIP& instance) {
    hipStreamCaptureStatus status{};
    check_runtime(hipStreamIsCapturing(instance.hip_stream(), &status), "gemm");
    return status != hipStreamCaptureStatusNone;
  }

  static void check(rocblas_status status) {
    if (status == rocblas_status_success) return;
    fail_in("rocBLAS", rocblas_status_to_string(status), status == rocblas_status_memory_error);
  }

  rocblas_handle handle_ = nullptr;
  marker last_call_;  // the handle has one workspace, so its calls on two streams must not overlap
};

#endif

}  // namespace knd::detail::linalg::vendor
