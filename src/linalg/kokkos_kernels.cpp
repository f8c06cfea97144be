// Kokkos Kernels reaches a vendor's BLAS only if all its matrices have one layout, so each is
// given as LayoutLeft, with a flag if it is transposed.
#include <KokkosBlas1_dot.hpp>
#include <KokkosBlas2_gemv.hpp>
#include <KokkosBlas2_ger.hpp>
#include <KokkosBlas3_gemm.hpp>
#include <climits>
#include <knd/engine/kokkos_backend.hpp>
#include <knd/linalg/factors.hpp>
#include <mutex>

#include "core/gpu_runtime.hpp"
#include "linalg/blas.hpp"

namespace knd::detail::linalg::kokkos_kernels {
namespace {

template <class Space>
constexpr bool has_vendor =
#ifdef KOKKOSKERNELS_ENABLE_TPL_BLAS
    std::is_same_v<memory_t<Space>, Kokkos::HostSpace> ||
#endif
#if KND_CALLS_GPU_VENDOR && defined(KOKKOSKERNELS_ENABLE_TPL_CUBLAS)
    std::is_same_v<execution_t<Space>, Kokkos::Cuda> ||
#endif
#if KND_CALLS_GPU_VENDOR && defined(KOKKOSKERNELS_ENABLE_TPL_ROCBLAS)
    std::is_same_v<execution_t<Space>, Kokkos::HIP> ||
#endif
    false;

template <class Data, class Space>
using view =
    Kokkos::View<Data, Kokkos::LayoutLeft, Kokkos::Device<execution_t<Space>, memory_t<Space>>,
                 Kokkos::MemoryUnmanaged>;

template <class T, class Space>
view<T*, Space> vector_view(std::byte* data, index_t length) {
  return view<T*, Space>(reinterpret_cast<T*>(data), static_cast<std::size_t>(length));
}

/// The matrix as it is stored, given the shape that it is used in.
template <class T, class Space>
view<T**, Space> matrix_view(const blas_matrix& x, int rows, int columns) {
  if (x.transposed) std::swap(rows, columns);
  const view<T**, Space> padded(reinterpret_cast<T*>(x.data), x.leading, columns);
  return Kokkos::subview(padded, Kokkos::pair(0, rows), Kokkos::ALL);
}

[[maybe_unused]] const char* flag(const blas_matrix& x) { return x.transposed ? "T" : "N"; }

std::mutex device_handle;  // one serves the process, and has no lock of its own

/// Calls body(space, element) for the space and type, and reports a vendor's failure as knd's.
template <class Body>
void dispatch(const char* operation, const backend& where, dtype type, const Body& body) {
  const auto in_space = [&]<class Space>(Space space) {
    if constexpr (has_vendor<Space>) with_blas_type(type, [&](auto zero) { body(space, zero); });
  };
  try {
    if (where.on_host()) {
      in_space(host{});
    } else {
      const std::lock_guard lock(device_handle);
      in_space(device{});
    }
  } catch (const std::runtime_error& failure) {
    fail<error>(operation, "Kokkos Kernels failed: ", failure.what());
  }
}

template <class T>
struct narrowing {
  KOKKOS_FUNCTION void operator()(int /*unused*/) const { *to = convert<T>(*from); }
  const wide_t<T>* from;
  T* to;
};

template <class T, class Space>
void dot_into(const strided& result, const strided& x, const strided& y) {
  if constexpr (!runs_on_host<Space>) {
    using wide = wide_t<T>;
    const auto instance = current_instance<execution_t<Space>>();
    const strided total =
        std::is_same_v<wide, T> ? result : allocate(*x.where, sizeof(wide), shape(), "dot");
    const view<wide, Space> sum(reinterpret_cast<wide*>(total.data));
    KokkosBlas::dot(instance, sum, vector_view<const T, Space>(x.data, x.size()),
                    vector_view<const T, Space>(y.data, y.size()));
    if constexpr (!std::is_same_v<wide, T>) {
      using policy = Kokkos::RangePolicy<execution_t<Space>, Kokkos::IndexType<int>>;
      Kokkos::parallel_for("knd::narrow", policy(instance, 0, 1),
                           narrowing<T>{sum.data(), reinterpret_cast<T*>(result.data)});
    }
  }
}

}  // namespace

bool reaches_vendor(const backend& where) {
  return where.on_host() ? has_vendor<host> : has_vendor<device> && &where == &device_backend();
}

bool would_use_atomics(const backend& where, const blas_product& p) {
  const index_t outputs = index_t{p.m} * p.n;  // it tests this product in an int, which may wrap
  return !where.on_host() && p.a.transposed && !p.b.transposed &&
         (outputs < 1600 || outputs > INT_MAX);
}

void gemm(const backend& where, const blas_product& p) {
  dispatch("gemm", where, p.type, [&]<class Space, class T>(Space, T) {
    const factors<T> by(p.by);
    KokkosBlas::gemm(current_instance<execution_t<Space>>(), flag(p.a), flag(p.b), by.alpha,
                     matrix_view<const T, Space>(p.a, p.m, p.k),
                     matrix_view<const T, Space>(p.b, p.k, p.n), by.beta,
                     matrix_view<T, Space>(p.c, p.m, p.n));
  });
}

void gemv(const backend& where, const blas_product& p) {
  dispatch("gemv", where, p.type, [&]<class Space, class T>(Space, T) {
    const factors<T> by(p.by);
    KokkosBlas::gemv(current_instance<execution_t<Space>>(), flag(p.a), by.alpha,
                     matrix_view<const T, Space>(p.a, p.m, p.k),
                     vector_view<const T, Space>(p.b.data, p.k), by.beta,
                     vector_view<T, Space>(p.c.data, p.m));
  });
}

void ger(const backend& where, const blas_product& p) {
  dispatch("ger", where, p.type, [&]<class Space, class T>(Space, T) {
    KokkosBlas::ger(current_instance<execution_t<Space>>(), "T", factors<T>(p.by).alpha,
                    vector_view<const T, Space>(p.a.data, p.m),
                    vector_view<const T, Space>(p.b.data, p.n),
                    matrix_view<T, Space>(p.c, p.m, p.n));
  });
}

// On a host its loop is one scalar chain a thread, whose bits depend on the number of threads.
bool has_dot(const backend& where) { return !where.on_host() && &where == &device_backend(); }

strided dot(dtype type, const strided& x, const strided& y) {
  strided result = allocate(*x.where, type.itemsize, shape(), "dot");
  with_blas_type(type, [&]<class T>(T) { dot_into<T, device>(result, x, y); });
  return result;
}

}  // namespace knd::detail::linalg::kokkos_kernels
