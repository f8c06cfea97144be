// Formulas and reductions whose choices a compiler is apt to turn into branches.
#include <knd/knd.hpp>

float opaque(float x);

struct stays_scalar {
  float operator()(float x) const { return opaque(x); }
};

template <class T>
void compile_loops(const knd::array<T>& a, const knd::array<T>& b) {
  knd::copy(knd::where(a > b, a, a * b));
  knd::copy(knd::maximum(a, b));
  knd::copy(knd::nan_to_num(a));
  knd::copy(knd::sign(a));
  knd::copy(knd::sqrt(a));
  knd::copy(knd::exp(a));
  knd::copy(knd::log(a));
  knd::copy(knd::sin(a));
  knd::copy(knd::tanh(a));
  knd::copy(knd::asin(a));
  knd::copy(knd::isclose(a, b));
  knd::copy(knd::astype<std::int32_t>(a));
  knd::copy(knd::max(a, 0));
  knd::copy(knd::nansum(a, 0));
  knd::copy(knd::norm(a, 0));
  if constexpr (std::is_floating_point_v<T>) {
    knd::copy(knd::logaddexp(a, b));
    knd::copy(knd::lgamma(a));
    knd::copy(knd::argmax(a, 0));
    knd::copy(knd::var(a, 0));
    knd::copy(knd::logsumexp(a, 0));
  }
}

template void compile_loops(const knd::array<float>&, const knd::array<float>&);
template void compile_loops(const knd::array<double>&, const knd::array<double>&);
template void compile_loops(const knd::array<Kokkos::complex<float>>&,
                            const knd::array<Kokkos::complex<float>>&);

auto compile_control(const knd::array<float>& a) { return knd::copy(knd::map(stays_scalar{}, a)); }
