// New arrays.
#pragma once

#include <knd/array/array.hpp>
#include <knd/expr/scalar.hpp>

namespace knd {
namespace detail {

/// A new array with the shape and axis order that evaluating `reads` would give.
strided allocate_like(backend& where, int itemsize, const operands& reads, const char* operation);

/// T, unless it was left out.
template <class T, class Otherwise>
using given_or = std::conditional_t<std::is_void_v<T>, Otherwise, T>;

}  // namespace detail

/// An array whose elements are not initialised.
template <class T = double, class Space = device>
array<T, Space> empty(const shape& extents, order layout = order::c) {
  return array<T, Space>(
      detail::allocate(detail::backend_of<Space>(), sizeof(T), extents, "empty", layout));
}

/// Without T, the array has the value's type.
template <class T = void, class Space = device, class Value>
auto full(const shape& extents, const Value& value, order layout = order::c) {
  auto result = empty<detail::given_or<T, detail::value_t<Value>>, Space>(extents, layout);
  result.assign(value);
  return result;
}

template <class T = double, class Space = device>
array<T, Space> zeros(const shape& extents, order layout = order::c) {
  return full<T, Space>(extents, T{}, layout);
}

template <class T = double, class Space = device>
array<T, Space> ones(const shape& extents, order layout = order::c) {
  return full<T, Space>(extents, true, layout);
}

/// An array with x's shape, axis order and space; and without T, its type. x is not evaluated.
template <class T = void, array_like X>
auto empty_like(const X& x) {
  using item = detail::given_or<T, typename X::value_type>;
  using space = typename X::space_type;
  return array<item, space>(detail::allocate_like(detail::backend_of<space>(), sizeof(item),
                                                  detail::reads_of("empty_like", x), "empty_like"));
}

template <class T = void, array_like X, class Value>
auto full_like(const X& x, const Value& value) {
  auto result = empty_like<T>(x);
  result.assign(value);
  return result;
}

template <class T = void, array_like X>
auto zeros_like(const X& x) {
  return full_like<T>(x, detail::given_or<T, typename X::value_type>{});
}

template <class T = void, array_like X>
auto ones_like(const X& x) {
  return full_like<T>(x, true);
}

namespace detail {

index_t arange_length(double start, double stop, double step);
/// Each bound is its sign and its size, since the two may be of any integer types.
struct any_integer {
  template <class I>
  any_integer(I value)
      : bits(static_cast<std::uint64_t>(value)), negative(integer_less(value, 0)) {}
  std::uint64_t bits;
  bool negative;
};
/// The values are worked out in int64, and only a uint64 result undoes its wrapping.
index_t arange_length(any_integer start, any_integer stop, any_integer step, bool is_uint64);

template <class T, class Step>
struct progression {
  KOKKOS_FORCEINLINE_FUNCTION T operator()(index_t i) const {
    return convert<T>(scalar::add(start, scalar::multiply(static_cast<Step>(i), step)));
  }
  Step start, step;
};

}  // namespace detail

/// start, start + step, ... short of stop. Without T, the type is int64, or double if an argument
/// is floating.
template <class T = void, class Space = device, class Start, class Stop, class Step = int>
  requires(std::is_arithmetic_v<Start> && std::is_arithmetic_v<Stop> && std::is_arithmetic_v<Step>)
auto arange(Start start, Stop stop, Step step = 1) {
  using exact = promote_t<detail::weak<Start>, detail::weak<Stop>, detail::weak<Step>>;
  using result = detail::given_or<T, exact>;
  index_t length = 0;
  if constexpr (detail::integer<exact>) {
    length = detail::arange_length(start, stop, step, dtype_of<result> == dtype_of<std::uint64_t>);
  } else {
    length = detail::arange_length(static_cast<double>(start), static_cast<double>(stop),
                                   static_cast<double>(step));
  }
  if constexpr (detail::integer<result>) {
    if (length > 0) detail::convert_scalar<result>(start, "arange");
  }
  // An infinite step is never taken, and would make a NaN of the first value.
  const detail::progression<result, exact> values{static_cast<exact>(start),
                                                  length > 1 ? static_cast<exact>(step) : exact{}};
  return map(values, detail::counting<Space>(shape(length), shape(1), 0, "arange")).eval();
}

template <class T = void, class Space = device, class Stop>
auto arange(Stop stop) {
  return arange<T, Space>(0, stop);
}

}  // namespace knd
