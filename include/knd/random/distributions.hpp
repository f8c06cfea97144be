// Each distribution turns all the bits of one block into a batch of consecutive elements, with no
// branch and no rejection.
#pragma once

#include <knd/core/convert.hpp>
#include <knd/engine/ports.hpp>
#include <knd/engine/vector_math.hpp>
#include <knd/random/philox.hpp>

namespace knd::detail {

/// Aligned, so that a device thread stores it with one instruction.
template <class T, int Count>
struct alignas(Count * sizeof(T)) batch {
  using value_type = T;
  static constexpr int count = Count;
  T values[Count];
};

template <class T>
using real_batch = batch<T, sizeof(philox_block) / sizeof(T)>;

/// Vector instructions convert only signed 32-bit integers.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T from_31_bits(std::uint32_t bits) {
  return static_cast<T>(static_cast<std::int32_t>(bits));
}

/// In [0, 1), from as many leading bits as the type holds, so nothing rounds up to 1.
KOKKOS_FORCEINLINE_FUNCTION float unit(std::uint32_t bits) {
  return from_31_bits<float>(bits >> 8) * 0x1p-24F;
}
KOKKOS_FORCEINLINE_FUNCTION double unit(std::uint32_t high, std::uint32_t low) {
  return from_31_bits<double>(high >> 1) * 0x1p-31 + from_31_bits<double>(low >> 10) * 0x1p-53;
}

/// A standard exponential. The float one uses 31 bits, as those near 0 make the tail.
KOKKOS_FORCEINLINE_FUNCTION float waiting_time(std::uint32_t bits) {
  return 0 - math::log(from_31_bits<float>(bits >> 1) * 0x1p-31F + 0x1p-32F);
}
KOKKOS_FORCEINLINE_FUNCTION double waiting_time(std::uint32_t high, std::uint32_t low) {
  return 0 - math::log(1 - unit(high, low));
}

/// `value` of each word for floats, and of each pair of words for doubles.
template <class T, class Value>
KOKKOS_FORCEINLINE_FUNCTION real_batch<T> each_real(const Value& of, philox_block x) {
  if constexpr (sizeof(T) == 4) {
    return {{of.value(x.a), of.value(x.b), of.value(x.c), of.value(x.d)}};
  } else {
    return {{of.value(x.a, x.b), of.value(x.c, x.d)}};
  }
}

template <class T>
struct uniform_reals {
  template <class... Words>
  KOKKOS_FORCEINLINE_FUNCTION T value(Words... words) const {
    // The first choice changes no value. It parts the product from the sum, which only some back
    // ends would fuse, and round differently.
    const T step = width * unit(words...);
    const T x = low + choose(step < width, step, width);
    return choose(x < last, x, last);
  }
  KOKKOS_FORCEINLINE_FUNCTION real_batch<T> operator()(philox_block x) const {
    return each_real<T>(*this, x);
  }

  T low, width, last;
};

template <class T>
struct exponentials {
  template <class... Words>
  KOKKOS_FORCEINLINE_FUNCTION T value(Words... words) const {
    return scale * waiting_time(words...);
  }
  KOKKOS_FORCEINLINE_FUNCTION real_batch<T> operator()(philox_block x) const {
    return each_real<T>(*this, x);
  }

  T scale;
};

template <int N>
inline constexpr double inverse_factorial = inverse_factorial<N - 1> / N;
template <>
inline constexpr double inverse_factorial<0> = 1;

/// 1/N! - square/(N + 2)! + ..., to T's precision for angles within an eighth of a turn.
template <int N, class T>
KOKKOS_FORCEINLINE_FUNCTION T alternating_series(T square) {
  constexpr auto term = static_cast<T>(inverse_factorial<N>);
  if constexpr (N >= 2 * sizeof(T)) {
    return term;
  } else {
    return term - square * alternating_series<N + 2>(square);
  }
}

/// Box and Muller's method. The direction is an angle about the x axis, mirrored and swapped by two
/// spare bits, so it needs none of the range reduction that is most of the cost of sin and cos.
template <class T>
struct normals {
  KOKKOS_FORCEINLINE_FUNCTION batch<T, 2> pair(T energy, T fraction, std::uint32_t spare) const {
    const T radius = scale * math::sqrt(2 * energy);
    const T angle = (fraction - T{0.5}) * static_cast<T>(1.5707963267948966);
    const T x = choose((spare & 1) != 0, -radius, radius) * alternating_series<0>(angle * angle);
    const T y = radius * angle * alternating_series<1>(angle * angle);
    return {{loc + choose((spare & 2) != 0, y, x), loc + choose((spare & 2) != 0, x, y)}};
  }

  KOKKOS_FORCEINLINE_FUNCTION real_batch<T> operator()(philox_block x) const {
    if constexpr (sizeof(T) == 4) {
      const batch<T, 2> first = pair(waiting_time(x.a), unit(x.b), x.b);
      const batch<T, 2> second = pair(waiting_time(x.c), unit(x.d), x.d);
      return {{first.values[0], first.values[1], second.values[0], second.values[1]}};
    } else {
      return pair(waiting_time(x.a, x.b), unit(x.c, x.d), x.d);
    }
  }

  T loc, scale;
};

/// floor(fraction * (span + 1)), for a fraction whose digits are the words, the least first.
template <class Span, class... Words>
KOKKOS_FORCEINLINE_FUNCTION Span scaled_fraction(Span span, Words... words) {
  Span carry = 0;
  const auto step = [](std::uint64_t word, std::uint64_t by, std::uint64_t before) {
    const std::uint64_t low = word * low_word(by) + word + low_word(before);
    return static_cast<Span>(word * high_word(by) + high_word(before) + high_word(low));
  };
  ((carry = step(words, span, carry)), ...);
  return carry;
}

/// first to first + span. Each value takes twice the bits of a Span, which bounds the bias.
template <class T, class Span>
struct uniform_integers {
  template <class... Words>
  KOKKOS_FORCEINLINE_FUNCTION T value(Words... words) const {
    return static_cast<T>(first + scaled_fraction(span, words...));
  }
  KOKKOS_FORCEINLINE_FUNCTION batch<T, 8 / sizeof(Span)> operator()(philox_block x) const {
    if constexpr (sizeof(Span) == 4) {
      return {{value(x.b, x.a), value(x.d, x.c)}};
    } else {
      return {{value(x.d, x.c, x.b, x.a)}};
    }
  }

  std::uint64_t first;
  Span span;
};

}  // namespace knd::detail
