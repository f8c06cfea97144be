#include "io/elements.hpp"

#include <bit>
#include <cstring>
#include <knd/core/promotion.hpp>

namespace knd::detail {
namespace {

struct half {
  explicit operator float() const {
    const std::uint32_t magnitude = bits & 0x7fffU;
    const std::uint32_t rebiased = (magnitude << 13) + ((magnitude < 0x7c00 ? 112U : 224U) << 23);
    const auto subnormal =
        std::bit_cast<std::uint32_t>(static_cast<float>(bits & 0x3ff) * 0x1p-24F);
    const std::uint32_t tiny = magnitude < 0x400 ? ~0U : 0U;
    return std::bit_cast<float>((subnormal & tiny) | (rebiased & ~tiny) | (bits & 0x8000U) << 16);
  }
  explicit operator double() const { return static_cast<float>(*this); }

  std::uint16_t bits;
};

template <class T>
constexpr dtype part_dtype = dtype_of<T>;
template <>
constexpr dtype part_dtype<half> = {kind::floating, true, 2};

// The type of a complex number's parts, and the byte that a bool is.
dtype part_of(dtype type) {
  if (type.kind == kind::complex) return {kind::floating, true, type.itemsize / 2};
  return type.kind == kind::boolean ? dtype_of<std::uint8_t> : type;
}

template <class... T, class Visit>
void visit_among(dtype type, Visit visit) {
  ((type == part_dtype<T> ? visit(T{}) : void()), ...);
}

template <class Visit>
void visit_part(dtype type, Visit visit) {
  visit_among<std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t, std::uint16_t,
              std::uint32_t, std::uint64_t, half, float, double>(part_of(type), visit);
}

template <class From, class To>
void widen_parts(const From* from, To* to, index_t count, bool add_imaginary) {
  if constexpr (std::is_floating_point_v<To>) {
    if (add_imaginary) {
      for (index_t i = 0; i < count; ++i) {
        to[2 * i] = static_cast<To>(from[i]);
        to[2 * i + 1] = 0;
      }
      return;
    }
  }
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): int8 is a number
  for (index_t i = 0; i < count; ++i) to[i] = static_cast<To>(from[i]);
}

template <class Word>
void swap_bytes(std::byte* bytes, index_t count) {
  auto* const words = reinterpret_cast<Word*>(bytes);
  for (index_t i = 0; i < count; ++i) {
    if constexpr (sizeof(Word) == 2) words[i] = __builtin_bswap16(words[i]);
    if constexpr (sizeof(Word) == 4) words[i] = __builtin_bswap32(words[i]);
    if constexpr (sizeof(Word) == 8) words[i] = __builtin_bswap64(words[i]);
  }
}

index_t parts_in(dtype type, index_t count) {
  return type.kind == kind::complex ? 2 * count : count;
}

}  // namespace

bool is_safe_cast(dtype from, dtype to) { return promote(from, to) == to; }

bool needs_repair(const npy_header& header) {
  if (header.dtype.itemsize == 1) return header.dtype.kind == kind::boolean;
  return header.big_endian != (std::endian::native == std::endian::big);
}

void repair(const npy_header& header, std::byte* items, index_t count) {
  const index_t parts = parts_in(header.dtype, count);
  switch (part_of(header.dtype).itemsize) {
    case 1:
      for (index_t i = 0; i < count; ++i) items[i] = std::byte{items[i] != std::byte{0}};
      return;
    case 2:
      return swap_bytes<std::uint16_t>(items, parts);
    case 4:
      return swap_bytes<std::uint32_t>(items, parts);
    default:
      return swap_bytes<std::uint64_t>(items, parts);
  }
}

void widen(dtype from, const std::byte* items, dtype to, std::byte* result, index_t count) {
  if (to.itemsize == 1) {  // from bool
    std::memcpy(result, items, static_cast<std::size_t>(count));
    return;
  }
  visit_part(from, [&]<class From>(From) {
    visit_part(to, [&]<class To>(To) {
      if constexpr (promote(part_dtype<From>, part_dtype<To>) == dtype_of<To>) {
        widen_parts(reinterpret_cast<const From*>(items), reinterpret_cast<To*>(result),
                    parts_in(from, count), to.kind == kind::complex && from.kind != kind::complex);
      }
    });
  });
}

}  // namespace knd::detail
