// CUDA and HIP differ in their prefixes: KND_RUNTIME(Stream_t) is cudaStream_t or hipStream_t.
// Any other back end leaves these macros undefined.
#pragma once

#include <Kokkos_Core.hpp>
#include <knd/core/error.hpp>

#if defined(KOKKOS_ENABLE_CUDA)
#define KND_RUNTIME(name) cuda##name
#define KND_OF_INSTANCE(name) cuda_##name
#elif defined(KOKKOS_ENABLE_HIP)
#define KND_RUNTIME(name) hip##name
#define KND_OF_INSTANCE(name) hip_##name
#endif

#ifdef KND_RUNTIME
namespace knd::detail {

inline void check_runtime(KND_RUNTIME(Error_t) status, const char* operation) {
  if (status != KND_RUNTIME(Success)) fail<error>(operation, KND_RUNTIME(GetErrorString)(status));
}

}  // namespace knd::detail
#endif

// Whether sorts and products go to the GPU vendor's libraries.
#if defined(KND_RUNTIME) && !defined(KND_PORTABLE_DEVICE)
#define KND_CALLS_GPU_VENDOR 1
#else
#define KND_CALLS_GPU_VENDOR 0
#endif
