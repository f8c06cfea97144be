// Subscripts that hold arrays of indices, lists or masks.
#pragma once

#include <knd/array/gathered.hpp>
#include <knd/array/masked.hpp>

namespace knd::detail {

template <class First, class... Rest>
const auto& first_mask(const First& first, const Rest&... rest) {
  if constexpr (mask_subscript<First>) {
    return first;
  } else {
    return first_mask(rest...);
  }
}

template <class T, class Space, class... Parts>
struct advanced_subscript {
  static_assert(std::is_same_v<space_t<array<T, Space>, Parts...>, Space>);

  static auto select(const strided& a, bool of_temporary, const Parts&... parts) {
    const advanced_part erased[] = {erase(parts)...};
    if constexpr (one_mask) {
      const auto& mask = first_mask(parts...);
      return masked_expression<T, Space, std::remove_cvref_t<decltype(mask)>>(a, erased, mask,
                                                                              of_temporary);
    } else {
      constexpr bool narrow =
          single && ((advanced<Parts> && sizeof(index_type_t<Parts>) == 4) || ...);
      return indexed_expression<T, Space, std::conditional_t<narrow, std::int32_t, index_t>>(
          subscript_picks(a, erased, gather_kernels_of<Space>()), of_temporary);
    }
  }

 private:
  static constexpr bool single = (0 + ... + int{advanced<Parts>}) == 1;
  static constexpr bool one_mask = single && (mask_subscript<Parts> || ...);

  template <class Part>
  static advanced_part erase(const Part& part) {
    using kind = advanced_part::kind;
    if constexpr (!advanced<Part>) {
      return {kind::basic, to_subscript(part), std::nullopt, {}};
    } else if constexpr (!mask_subscript<Part>) {
      return {kind::indices, _, indices_as<index_type_t<Part>, Space>(part), {}};
    } else if constexpr (one_mask) {
      return {kind::mask, _, std::nullopt, part.shape()};  // it may never need its positions
    } else {
      return {kind::mask, _, true_positions(part), part.shape()};
    }
  }
};

}  // namespace knd::detail
