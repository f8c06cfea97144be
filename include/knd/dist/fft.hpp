// What every transform of knd::fft comes to for a distributed array.
#pragma once

#include <knd/dist/array.hpp>
#include <knd/fft/transforms.hpp>

namespace knd::detail {
namespace mpi {

/// Transforms the axes that a rank's block has whole.
using fft_stage = strided (*)(const strided& block, const fft_request& asked);

template <fft_kind Kind, class T, class Space>
strided transform_block(const strided& block, const fft_request& asked) {
  return fourier<Kind>(array<T, Space>(block), asked).untyped();
}

/// `real` is null unless the transform is from or to real numbers.
strided transform(strided outline, fft_kind kind, const fft_request& asked, fft_stage real,
                  fft_stage complex);

}  // namespace mpi

template <fft_kind Kind, distributed X>
auto fourier(const X& x, const fft_request& asked) {
  using space = local_space_t<X>;
  using types = fft_types<Kind, value_t<X>>;
  using input = typename types::input;
  constexpr bool is_inverse = Kind == fft_kind::inverse || Kind == fft_kind::to_real;
  constexpr fft_kind direction = is_inverse ? fft_kind::inverse : fft_kind::forward;

  const auto values = [&] {
    if constexpr (std::is_same_v<value_t<X>, input>) {
      return outline_of(asked.operation, x);
    } else {
      return outline_of(asked.operation, astype<input>(x));
    }
  };
  return dist::array<typename types::output, space>(mpi::transform(
      values(), Kind, asked,
      Kind == direction ? nullptr : &mpi::transform_block<Kind, input, space>,
      &mpi::transform_block<direction, Kokkos::complex<typename types::real>, space>));
}

}  // namespace knd::detail
