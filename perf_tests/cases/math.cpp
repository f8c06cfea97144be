#include <harness/bench.hpp>

namespace bench {
namespace {

using c64 = Kokkos::complex<float>;
using c128 = Kokkos::complex<double>;

// Complex cases take a quarter of the elements, since NumPy is slow at them.
#define KND_MATH_CASE(name, T, count, formula)                                \
  KND_BENCHMARK(name) {                                                       \
    const auto a = input<T>({count});                                         \
    measure(2 * a.size() * std::int64_t{sizeof(T)}, [&] { return formula; }); \
  }

KND_MATH_CASE(log, float, N, knd::log(a))
KND_MATH_CASE(sin, float, N, knd::sin(a))
KND_MATH_CASE(tanh, float, N, knd::tanh(a))
KND_MATH_CASE(sqrt, float, N, knd::sqrt(a))
KND_MATH_CASE(logistic, float, N, knd::logistic(a))
KND_MATH_CASE(log1pexp, float, N, knd::log1pexp(a))
KND_MATH_CASE(self_product, float, N, a* a)
KND_MATH_CASE(pow_2, float, N, knd::pow(a, 2))
KND_MATH_CASE(pow_real, float, N, knd::pow(a, 1.7))
KND_MATH_CASE(remainder, float, N, a % 0.3)
KND_MATH_CASE(exp_f64, double, N, knd::exp(a))
KND_MATH_CASE(log_f64, double, N, knd::log(a))
KND_MATH_CASE(sin_f64, double, N, knd::sin(a))
KND_MATH_CASE(pow_2_f64, double, N, knd::pow(a, 2))
KND_MATH_CASE(exp_c64, c64, N / 4, knd::exp(a))
KND_MATH_CASE(log_c64, c64, N / 4, knd::log(a))
KND_MATH_CASE(sqrt_c64, c64, N / 4, knd::sqrt(a))
KND_MATH_CASE(pow_2_c64, c64, N / 4, knd::pow(a, 2))
KND_MATH_CASE(divide_c64, c64, N / 4, (a - 1) / a)
KND_MATH_CASE(exp_c128, c128, N / 4, knd::exp(a))
KND_MATH_CASE(tanh_c128, c128, N / 4, knd::tanh(a))
KND_MATH_CASE(exp_1k, float, extent(1000), knd::exp(a))
KND_MATH_CASE(sqrt_1k, float, extent(1000), knd::sqrt(a))
KND_MATH_CASE(self_product_1k, float, extent(1000), a* a)
KND_MATH_CASE(pow_2_1k, float, extent(1000), knd::pow(a, 2))
KND_MATH_CASE(sin_f64_1k, double, extent(1000), knd::sin(a))
KND_MATH_CASE(exp_c64_1k, c64, extent(1000), knd::exp(a))

KND_BENCHMARK(pow_2_i32) {
  const auto a = integers<std::int32_t>({N}, 1000);
  measure(8 * N, [&] { return knd::pow(a, 2); });
}

KND_BENCHMARK(abs_c64) {
  const auto a = input<c64>({N / 4});
  measure(3 * N, [&] { return knd::abs(a); });
}

KND_BENCHMARK(atan2) {
  const auto a = input({N}), b = input({N}, 1);
  measure(12 * N, [&] { return knd::atan2(a, b); });
}

}  // namespace
}  // namespace bench
