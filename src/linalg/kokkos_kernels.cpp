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
#include "core/lane.hpp"
#include "core/parallel_region.hpp"
#include "linalg/blas.hpp"

#ifdef KOKKOSKERNELS_ENABLE_TPL_ROCBLAS
#include <KokkosBlas_tpl_spec.hpp>

#include "linalg/rocblas_atomics.hpp"
#endif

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

template <class Data, class Space, class Layout = Kokkos::LayoutLeft>
using view = Kokkos::View<Data, Layout, Kokkos::Device<execution_t<Space>, memory_t<Space>>,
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
#ifdef KOKKOSKERNELS_ENABLE_TPL_ROCBLAS
      const without_atomics repeatable(KokkosBlas::Impl::RocBlasSingleton::singleton().handle);
#endif
      in_space(device{});
    }
  } catch (const std::runtime_error& failure) {
    fail<error>(operation, "Kokkos Kernels failed: ", failure.what());
  }
}

/// Without a BLAS, its ger gives each host thread whole rows, so these must be the dense lines.
template <class T>
void ger_by_rows(const blas_product& p) {
  const view<T**, host, Kokkos::LayoutRight> padded(reinterpret_cast<T*>(p.c.data), p.n,
                                                    p.c.leading);
  KokkosBlas::ger(current_instance<execution_t<host>>(), "T", factors<T>(p.by).alpha,
                  vector_view<const T, host>(p.b.data, p.n),
                  vector_view<const T, host>(p.a.data, p.m),
                  Kokkos::subview(padded, Kokkos::ALL, Kokkos::pair(0, p.m)));
}

template <class T>
struct narrowing {
  KOKKOS_FUNCTION void operator()(int /*unused*/) const { *to = convert<T>(*from); }
  const wide_t<T>* from;
  T* to;
};

/// The real part of a complex sum, and the product of an odd element at the end, if there is one.
struct real_total {
  KOKKOS_FUNCTION void operator()(int /*unused*/) const {
    *to = static_cast<float>(from->real() + (x != nullptr ? double{*x} * *y : 0.0));
  }
  const Kokkos::complex<double>* from;
  const float *x, *y;
  float* to;
};

/// The sum for the first `length` elements of type T, in an array of wide_t<T>.
template <class T, class Space>
strided wide_dot(const strided& x, const strided& y, index_t length) {
  strided total = allocate(*x.where, sizeof(wide_t<T>), shape(), "dot");
  KokkosBlas::dot(current_instance<execution_t<Space>>(),
                  view<wide_t<T>, Space>(reinterpret_cast<wide_t<T>*>(total.data)),
                  vector_view<const T, Space>(x.data, length),
                  vector_view<const T, Space>(y.data, length));
  return total;
}

template <class T>
T* first_of(const strided& a) {
  return reinterpret_cast<T*>(a.data);
}

template <class T, class Space>
strided dot_in(const strided& x, const strided& y) {
  if constexpr (std::is_same_v<wide_t<T>, T>) {
    return wide_dot<T, Space>(x, y, x.size());
  } else {
    strided result = allocate(*x.where, sizeof(T), shape(), "dot");
    const auto finish = [](const auto& kernel) {
      Kokkos::parallel_for("knd::narrow", thread_range<execution_t<Space>>(1), kernel);
    };
    if constexpr (std::is_same_v<T, float>) {
      // Its threads load one element at a time, and 4 bytes are too few to keep the memory busy.
      // Two floats are one complex number, and their two products the real part of its own.
      using pair = Kokkos::complex<float>;
      const index_t last = x.size() - 1;
      const auto starts =
          reinterpret_cast<std::uintptr_t>(x.data) | reinterpret_cast<std::uintptr_t>(y.data);
      if (starts % sizeof(pair) == 0) {
        const strided total = wide_dot<pair, Space>(x, y, x.size() / 2);
        finish(real_total{first_of<wide_t<pair>>(total),
                          last % 2 == 0 ? first_of<T>(x) + last : nullptr, first_of<T>(y) + last,
                          first_of<T>(result)});
        return result;
      }
    }
    const strided total = wide_dot<T, Space>(x, y, x.size());
    finish(narrowing<T>{first_of<wide_t<T>>(total), first_of<T>(result)});
    return result;
  }
}

}  // namespace

bool reaches_vendor(const backend& where) {
  if (where.on_host()) return has_vendor<host>;
  // Its one handle has one workspace. Streams that shared it could get other bits on another run.
  return has_vendor<device> && &where == &device_backend() && !is_off_default_instance();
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

// Its own loop on a host is a parallel_for, which Kokkos cannot nest.
bool has_ger(const backend& where) {
  return reaches_vendor(where) || (where.on_host() && !in_parallel_region());
}

void ger(const backend& where, const blas_product& p) {
  if (!reaches_vendor(where)) {
    with_blas_type(p.type, [&]<class T>(T) { ger_by_rows<T>(p); });
    return;
  }
  dispatch("ger", where, p.type, [&]<class Space, class T>(Space, T) {
    KokkosBlas::ger(current_instance<execution_t<Space>>(), "T", factors<T>(p.by).alpha,
                    vector_view<const T, Space>(p.a.data, p.m),
                    vector_view<const T, Space>(p.b.data, p.n),
                    matrix_view<T, Space>(p.c, p.m, p.n));
  });
}

// On a host its loop is one scalar chain a thread, whose bits depend on the number of threads.
bool has_dot(const backend& where) { return !where.on_host() && &where == &device_backend(); }

strided dot([[maybe_unused]] dtype type, const strided& x, [[maybe_unused]] const strided& y) {
  strided result(*x.where, type.itemsize);
  [&]<class Space>(Space) {
    if constexpr (!runs_on_host<Space>) {
      with_blas_type(type, [&]<class T>(T) { result = dot_in<T, Space>(x, y); });
    }
  }(device{});
  return result;
}

}  // namespace knd::detail::linalg::kokkos_kernels
