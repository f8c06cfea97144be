// One part of each element: of an array as a view that can be written, of an expression lazily.
#pragma once

#include <knd/array/array.hpp>
#include <knd/expr/table.hpp>

namespace knd {
namespace detail {

/// The Member that lies `offset` bytes into each element. Its own extents become the last axes.
template <class Member, class T, class Space>
auto member_view(const array<T, Space>& whole, std::size_t offset) {
  using item = std::remove_all_extents_t<Member>;
  strided part = whole.untyped();
  if (part.data != nullptr) part.data += offset;
  part.itemsize = sizeof(item);
  index_t stride = sizeof(Member);
  for (const index_t extent : []<std::size_t... Axis>(std::index_sequence<Axis...>) {
         return shape(std::extent_v<Member, Axis>...);
       }(std::make_index_sequence<std::rank_v<Member>>())) {
    part.extents.push_back(extent);
    part.strides.push_back(stride /= extent);
  }
  return array<std::conditional_t<std::is_const_v<T>, const item, item>, Space>(std::move(part));
}

template <class T, class Pointer>
std::size_t offset_of(Pointer member) {
  const auto bytes = std::array<std::byte, sizeof(T)>{};
  const auto probe = std::bit_cast<T>(bytes);  // T may have no default constructor
  return static_cast<std::size_t>(reinterpret_cast<const std::byte*>(&(probe.*member)) -
                                  reinterpret_cast<const std::byte*>(&probe));
}

namespace fn {

struct imag {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION real_t<T> operator()(const T& x) const {
    return scalar::imag(x);
  }
};

template <class Member>
struct field {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Member operator()(const T& x) const {
    return *reinterpret_cast<const Member*>(reinterpret_cast<const std::byte*>(&x) + offset);
  }
  std::size_t offset;
};

}  // namespace fn
}  // namespace detail

template <array_like X>
auto real(const X& x) {
  using part = detail::real_t<typename X::value_type>;
  if constexpr (detail::is_array<X>) {
    return detail::member_view<part>(x, 0);
  } else {
    return astype<part>(x);
  }
}

/// For real numbers, zeros that cannot be written to.
template <array_like X>
auto imag(const X& x) {
  using part = detail::real_t<typename X::value_type>;
  if constexpr (detail::is_array<X> && detail::is_complex<typename X::value_type>) {
    return detail::member_view<part>(x, sizeof(part));
  } else {
    return detail::elementwise<detail::rule::promoted>("imag", detail::fn::imag{}, x);
  }
}

/// One member of each struct. A member such as `double v[3]` adds its axes after the array's.
template <array_like X, class Member, class Owner>
auto field(const X& x, Member Owner::* member) {
  using T = typename X::value_type;
  static_assert(std::is_base_of_v<Owner, T> && std::is_object_v<Member>,
                "knd: field takes a pointer to a data member of the element type");
  const std::size_t offset = detail::offset_of<T>(member);
  if constexpr (detail::is_array<X> || std::is_array_v<Member>) {
    return detail::member_view<Member>(x.eval(), offset);
  } else {
    return map(detail::fn::field<std::remove_const_t<Member>>{offset}, x);
  }
}

}  // namespace knd
