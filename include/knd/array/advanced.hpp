// Subscripts that hold arrays of indices, lists or masks.
#pragma once

#include <knd/array/gathered.hpp>

namespace knd::detail {

template <class T, class Space, class... Parts>
struct advanced_subscript {
  static constexpr int count = (0 + ... + int{advanced<Parts>});

  static auto select(const strided& a, bool of_temporary, const Parts&... parts) {
    constexpr bool narrow =
        count == 1 && ((advanced<Parts> && sizeof(index_type_t<Parts>) == 4) || ...);
    const advanced_part erased[] = {erase(parts)...};
    return indexed_expression<T, Space, std::conditional_t<narrow, std::int32_t, index_t>>(
        subscript_picks(a, erased, gather_kernels_of<Space>()), of_temporary);
  }

 private:
  template <class Part>
  static advanced_part erase(const Part& part) {
    if constexpr (advanced<Part>) {
      return {advanced_part::kind::indices, _, indices_as<index_type_t<Part>, Space>(part), {}};
    } else {
      return {advanced_part::kind::basic, to_subscript(part), std::nullopt, {}};
    }
  }
};

}  // namespace knd::detail
