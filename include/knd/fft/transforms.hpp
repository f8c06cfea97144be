// The discrete Fourier transforms. Each fuses its input expression, runs at once, and returns an
// array.
#pragma once

#include <knd/array/array.hpp>
#include <knd/fft/job.hpp>

namespace knd::detail {

template <class Space>
inline constexpr bool uses_fftw =
    Kokkos::SpaceAccessibility<execution_t<Space>, Kokkos::HostSpace>::accessible;

template <class Space>
const fft_library& fft_library_of() {
  if constexpr (uses_fftw<Space>) {
    return fftw_library();
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
  } else if constexpr (std::is_same_v<execution_t<Space>, Kokkos::DefaultExecutionSpace>) {
    return device_fft_library();
#endif
  } else {
    static_assert(never<Space>, "knd: knd::fft runs on the host, CUDA and HIP, not in this space");
  }
}

/// Scales each part, since a complex product would turn an infinity into NaN.
template <class T>
struct scaled_by {
  KOKKOS_FORCEINLINE_FUNCTION T operator()(const T& x) const {
    if constexpr (is_complex<T>) {
      return T(x.real() * factor, x.imag() * factor);
    } else {
      return x * factor;
    }
  }
  real_t<T> factor;
};

/// The types in which elements of type T are transformed.
template <fft_kind Kind, class T>
struct fft_types {
  static_assert(number<T>, "knd: a Fourier transform takes numbers");
  static_assert(Kind != fft_kind::from_real || !is_complex<T>,
                "knd: rfft takes real numbers; use fft for complex ones");
  using real = real_t<quotient_t<T>>;
  using input = std::conditional_t<Kind == fft_kind::from_real, real, Kokkos::complex<real>>;
  using output = std::conditional_t<Kind == fft_kind::to_real, real, Kokkos::complex<real>>;
};

template <fft_kind Kind, array_like X>
auto fourier(const X& x, const fft_request& asked) {
  using space = typename X::space_type;
  using types = fft_types<Kind, value_t<X>>;
  using real = typename types::real;
  using input = typename types::input;
  using result = array<typename types::output, space>;
  constexpr bool is_ready = is_array<X> && std::is_same_v<value_t<X>, input>;

  const fft_job job(Kind, x.shape(), asked);
  const fft_library& library = fft_library_of<space>();
  if constexpr (is_ready && uses_fftw<space>) {
    return result(run_fft(library, job, x.untyped()));
  } else {
    if constexpr (is_ready) {
      if (job.scale == 1) return result(run_fft(library, job, x.untyped()));
    }
    // The transform is linear, so the pass that makes its input scales it too.
    const auto node =
        make_apply(scaled_by<input>{static_cast<real>(job.scale)}, converted<input>(x.node()));
    return result(run_fft(library, job, backend_of<space>(), sizeof(input),
                          kernel_for<space>("knd::fft_input", node), reads_of(job.operation, x)));
  }
}

/// Defined in <knd/dist.hpp>.
template <fft_kind Kind, distributed X>
auto fourier(const X& x, const fft_request& asked);

}  // namespace knd::detail

namespace knd::fft {

/// Defines name(x, n, axis, norm), and name2 and namen (x, s, axes, norm). A length crops the input
/// or pads it with zeros.
#define KND_TRANSFORM(name, kind)                                                                  \
  template <array_like X>                                                                          \
  auto name(const X& x, const length& n = {}, index_t axis = -1, norm scaling = norm::backward) {  \
    return detail::fourier<detail::fft_kind::kind>(x,                                              \
                                                   {"fft::" #name, n.given, axis, scaling, true}); \
  }                                                                                                \
  template <array_like X>                                                                          \
  auto name##2(const X& x, const shape& s = {}, const axes& over = {-2, -1},                       \
               norm scaling = norm::backward) {                                                    \
    return detail::fourier<detail::fft_kind::kind>(x, {"fft::" #name "2", s, over, scaling});      \
  }                                                                                                \
  template <array_like X>                                                                          \
  auto name##n(const X& x, const shape& s = {}, const axes& over = axes::all(),                    \
               norm scaling = norm::backward) {                                                    \
    return detail::fourier<detail::fft_kind::kind>(x, {"fft::" #name "n", s, over, scaling});      \
  }

KND_TRANSFORM(fft, forward)
KND_TRANSFORM(ifft, inverse)
KND_TRANSFORM(rfft, from_real)
KND_TRANSFORM(irfft, to_real)

#undef KND_TRANSFORM

}  // namespace knd::fft
