// Real elements as unsigned keys of the same order, so that two key types serve them all.
#pragma once

#include <Kokkos_Macros.hpp>
#include <knd/core/promotion.hpp>

namespace knd::detail {

/// Maps the bits of an element, zero-extended to Key, to a key and back.
template <class Key>
class key_code {
 public:
  explicit key_code(dtype type) {
    if (type.is_signed) sign_ = Key{1} << (8 * type.itemsize - 1);
    if (type.kind != kind::floating) return;
    flip_ = sign_ - 1;
    negative_nans_ = (Key{1} << (sizeof(Key) == 4 ? 23 : 52)) - 1;
    first_nan_ = encode(flip_ ^ negative_nans_) + 1;
    minus_zero_ = encode(sign_);
  }

  /// Negative NaNs would come first; the subtraction wraps them round to the end.
  KOKKOS_FORCEINLINE_FUNCTION Key encode(Key bits) const {
    return (bits ^ sign_ ^ flipped(bits)) - negative_nans_;
  }

  KOKKOS_FORCEINLINE_FUNCTION Key decode(Key key) const {
    const Key bits = (key + negative_nans_) ^ sign_;
    return bits ^ flipped(bits);
  }

  /// For a stable sort: both zeros share a key, as do all NaNs. It cannot be decoded.
  KOKKOS_FORCEINLINE_FUNCTION Key tie(Key bits) const {
    Key key = encode(bits);
    key += static_cast<Key>(key == minus_zero_) & flip_;
    return key < first_nan_ ? key : first_nan_;
  }

  /// What tie() gives for a NaN.
  KOKKOS_FORCEINLINE_FUNCTION Key nan() const { return first_nan_; }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Key flipped(Key bits) const {
    return (Key{0} - (bits >> (8 * sizeof(Key) - 1))) & flip_;
  }

  Key sign_ = 0, flip_ = 0, negative_nans_ = 0, minus_zero_ = 0, first_nan_ = ~Key{0};
};

/// The key type for elements whose bits are a Bits.
template <class Bits>
using key_for = std::conditional_t<sizeof(Bits) == 8, std::uint64_t, std::uint32_t>;

/// Calls `visit` with a value of the unsigned type of this size.
template <class Visitor>
void with_bits(int itemsize, const Visitor& visit) {
  if (itemsize == 1) return visit(std::uint8_t{});
  if (itemsize == 2) return visit(std::uint16_t{});
  if (itemsize == 4) return visit(std::uint32_t{});
  return visit(std::uint64_t{});
}

}  // namespace knd::detail
