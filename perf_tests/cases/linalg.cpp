// The products, beside direct calls of the vendor's BLAS and of Kokkos Kernels. The last two
// columns are the evidence for the routes in docs/reference/linalg.md.
#include <KokkosBlas1_dot.hpp>
#include <KokkosBlas2_gemv.hpp>
#include <KokkosBlas2_ger.hpp>
#include <harness/bench.hpp>
#include <knd/linalg.hpp>

#if defined(KOKKOS_ENABLE_CUDA)
#include <cublas_v2.h>
#elif KND_HAS_CBLAS
#include <cblas.h>
#endif

namespace bench {
namespace {

using knd::order;

template <class T = float>
knd::array<T> square(std::int64_t side, order layout, int seed = 0) {
  const auto values = input<T>({side, side}, seed);
  return layout == order::c ? values : knd::transpose(values);
}

KND_BENCHMARK(dot) {
  const auto a = input({N}), b = input({N}, 1);
  measure(8 * N, [&] { return knd::dot(a, b); });
}

KND_BENCHMARK(dot_1k) {
  const auto a = input({extent(1000)}), b = input({extent(1000)}, 1);
  measure(0, [&] { return knd::dot(a, b); });
}

KND_BENCHMARK(outer) {
  const auto row = input({S});
  measure(4 * N, [&] { return knd::outer(row, row); });
}

KND_BENCHMARK(ger) {
  const auto a = input({S, S}), x = input({S}, 1), y = input({S}, 2);
  measure(8 * N, [&] {
    knd::ger(0.5, x, y, a);
    return a;
  });
}

KND_BENCHMARK(einsum_chain) {
  const auto a = input({S / 4, S / 4}), b = input({S / 4, S / 4}, 1), c = input({S / 4, 32}, 2);
  measure(0, [&] { return knd::einsum("ij,jk,kl->il", a, b, c); });
}

KND_BENCHMARK(einsum_attention) {
  const auto q = input({B, extent(256), 8, 64}), k = input({B, extent(256), 8, 64}, 1);
  measure(0, [&] { return knd::einsum("bqhd,bkhd->bhqk", q, k); });
}

KND_BENCHMARK(gemm_i32) {
  const auto a = integers<std::int32_t>({S / 8, S / 8}, 9);
  const auto b = integers<std::int32_t>({S / 8, S / 8}, 9, 1);
  measure(0, [&] { return knd::matmul(a, b); });
}

template <class Multiply>
void gemv(order layout, Multiply multiply) {
  const auto a = square(S, layout), row = input({S}, 1);
  measure(4 * N, [&] { return multiply(a, row); });
}

template <class Multiply>
void gemm(order of_a, order of_b, Multiply multiply) {
  const auto a = square<double>(S / 2, of_a), b = square<double>(S / 2, of_b, 1);
  measure(0, [&] { return multiply(a, b); });
}

template <class Multiply>
void stack(const knd::shape& of_a, const knd::shape& of_b, Multiply multiply) {
  const auto a = input<double>(of_a), b = input<double>(of_b, 1);
  measure(8 * (2 * a.size() + b.size()), [&] { return multiply(a, b); });
}

template <class Multiply>
void squares(std::int64_t count, std::int64_t side, Multiply multiply) {
  const knd::shape extents = count == 1 ? knd::shape{side, side} : knd::shape{count, side, side};
  stack(extents, extents, multiply);
}

// clang-format off
#define KND_GEMV_CASES(library, multiply)                                                       \
  KND_PEER_BENCHMARK(library, gemv) { gemv(order::c, multiply); }                               \
  KND_PEER_BENCHMARK(library, gemv_fortran) { gemv(order::f, multiply); }

#define KND_GEMM_CASES(library, multiply)                                                       \
  KND_PEER_BENCHMARK(library, gemm_f64) { gemm(order::c, order::c, multiply); }                 \
  KND_PEER_BENCHMARK(library, gemm_f64_cf) { gemm(order::c, order::f, multiply); }              \
  KND_PEER_BENCHMARK(library, gemm_f64_fc) { gemm(order::f, order::c, multiply); }              \
  KND_PEER_BENCHMARK(library, gemm_f64_ff) { gemm(order::f, order::f, multiply); }              \
  KND_PEER_BENCHMARK(library, matmul_4) { squares(1, 4, multiply); }                            \
  KND_PEER_BENCHMARK(library, matmul_16) { squares(1, 16, multiply); }                          \
  KND_PEER_BENCHMARK(library, matmul_4_batch) { squares(extent(100000), 4, multiply); }         \
  KND_PEER_BENCHMARK(library, matmul_16_batch) { squares(extent(100000), 16, multiply); }       \
  KND_PEER_BENCHMARK(library, matmul_32_batch) { squares(extent(2000, 20000), 32, multiply); }  \
  KND_PEER_BENCHMARK(library, matmul_64_batch) { squares(extent(500, 5000), 64, multiply); }    \
  KND_PEER_BENCHMARK(library, matmul_tall) { stack({N / 8, 3}, {3, 3}, multiply); }
// clang-format on

constexpr auto with_knd = [](const auto& a, const auto& b) { return knd::matmul(a, b); };
KND_GEMV_CASES(knd, with_knd)
KND_GEMM_CASES(knd, with_knd)

template <std::size_t Rank, class Layout = Kokkos::LayoutLeft>
auto view(const knd::array<float>& a) {
  return a.view<Rank, Layout>();
}

KND_PEER_BENCHMARK(kernels, dot) {
  const auto a = view<1>(input({N})), b = view<1>(input({N}, 1));
  const auto result = knd::empty<double>({});
  const auto sum = result.view<0, Kokkos::LayoutLeft>();
  measure(8 * N, [&] {
    KokkosBlas::dot(sum, a, b);
    return result;
  });
}

KND_PEER_BENCHMARK(kernels, ger) {
  const auto a = input({S, S}), x = input({S}, 1), y = input({S}, 2);
  using right = Kokkos::LayoutRight;
  measure(8 * N, [&] {
    KokkosBlas::ger("T", 0.5F, view<1, right>(x), view<1, right>(y), view<2, right>(a));
    return a;
  });
}

knd::array<float> with_kernels(const knd::array<float>& a, const knd::array<float>& x) {
  auto y = knd::empty<float>({a.shape(0)});
  const bool by_rows = a.strides()[1] == 1;
  KokkosBlas::gemv(by_rows ? "T" : "N", 1.0F, view<2>(by_rows ? knd::transpose(a) : a), view<1>(x),
                   0.0F, view<1>(y));
  return y;
}
KND_GEMV_CASES(kernels, with_kernels)

#if defined(KOKKOS_ENABLE_CUDA) || \
    (KND_HAS_CBLAS && !defined(KOKKOS_ENABLE_HIP) && !defined(KOKKOS_ENABLE_SYCL))
/// Dense matrices in either order, or equal stacks of them in C order.
knd::array<double> with_vendor(const knd::array<double>& a, const knd::array<double>& b) {
  const auto m = static_cast<int>(a.shape(-2)), k = static_cast<int>(a.shape(-1));
  const auto n = static_cast<int>(b.shape(-1));
  const int count = a.ndim() == 3 ? static_cast<int>(a.shape(0)) : 1;
  const bool ta = a.strides()[a.ndim() - 1] != 1, tb = b.strides()[b.ndim() - 1] != 1;
  auto c = knd::empty<double>(a.ndim() == 3 ? knd::shape{count, m, n} : knd::shape{m, n});
#ifdef KOKKOS_ENABLE_CUDA
  const auto check = [](cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
  };
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) {
    check(cublasCreate(&handle));
    check(cublasSetStream(handle, Kokkos::Cuda().cuda_stream()));
  }
  const double one = 1, zero = 0;
  const auto op_a = ta ? CUBLAS_OP_T : CUBLAS_OP_N, op_b = tb ? CUBLAS_OP_T : CUBLAS_OP_N;
  check(count == 1
            ? cublasDgemm(handle, op_b, op_a, n, m, k, &one, b.data(), tb ? k : n, a.data(),
                          ta ? m : k, &zero, c.data(), n)
            : cublasDgemmStridedBatched(handle, op_b, op_a, n, m, k, &one, b.data(), n, k * n,
                                        a.data(), k, m * k, &zero, c.data(), n, m * n, count));
#else
  for (std::int64_t i = 0; i < count; ++i) {
    cblas_dgemm(CblasRowMajor, ta ? CblasTrans : CblasNoTrans, tb ? CblasTrans : CblasNoTrans, m, n,
                k, 1, a.data() + i * m * k, ta ? m : k, b.data() + i * k * n, tb ? k : n, 0,
                c.data() + i * m * n, n);
  }
#endif
  return c;
}
KND_GEMM_CASES(vendor, with_vendor)
#endif

}  // namespace
}  // namespace bench
