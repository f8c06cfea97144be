// What every transform of knd::fft comes to for a distributed array.
#pragma once

#include <knd/dist/array.hpp>
#include <knd/fft/transforms.hpp>

namespace knd::detail {
namespace mpi {

/// Transforms the axes that a rank's block has whole.
using fft_stage = strided (*)(const char* operation, const strided& block, const shape& lengths,
                              const axes& over, fft::norm norm);

template <fft_kind Kind, class T, class Space>
strided transform_block(const char* operation, const strided& block, const shape& lengths,
                        const axes& over, fft::norm norm) {
  return fourier<Kind>(operation, array<T, Space>(block), lengths, over, norm).untyped();
}

/// `real` is null unless the job is from or to real numbers.
strided transform(strided outline, const fft_job& job, fft_stage real, fft_stage complex,
                  fft::norm norm);

}  // namespace mpi

template <fft_kind Kind, distributed X>
auto fourier(const char* operation, const X& x, const shape& lengths, const axes& over,
             fft::norm norm) {
  using space = local_space_t<X>;
  using types = fft_types<Kind, value_t<X>>;
  using input = typename types::input;
  constexpr bool is_inverse = Kind == fft_kind::inverse || Kind == fft_kind::to_real;
  constexpr fft_kind direction = is_inverse ? fft_kind::inverse : fft_kind::forward;

  const fft_job job(operation, Kind, x.shape(), lengths, over, norm);
  const auto values = [&] {
    if constexpr (std::is_same_v<value_t<X>, input>) {
      return outline_of(operation, x);
    } else {
      return outline_of(operation, astype<input>(x));
    }
  };
  return dist::array<typename types::output, space>(mpi::transform(
      values(), job, Kind == direction ? nullptr : &mpi::transform_block<Kind, input, space>,
      &mpi::transform_block<direction, Kokkos::complex<typename types::real>, space>, norm));
}

}  // namespace knd::detail
