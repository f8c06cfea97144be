#pragma once

#include <knd/array/array.hpp>
#include <vector>

namespace knd {

/// What lies beyond the ends of a b c d.
enum class pad_mode : std::uint8_t {
  constant,   // 0 0 | a b c d | 0 0
  edge,       // a a | a b c d | d d
  wrap,       // c d | a b c d | a b
  reflect,    // c b | a b c d | c b
  symmetric,  // b a | a b c d | d c
  empty,      // not initialised
};

namespace detail {

/// One item for every side, {before, after}, or one such pair for each axis.
template <class Item>
class each_side {
 public:
  struct sides {
    template <class Before, class After>
    sides(const Before& first, const After& last)
        : before(Item::from(first)), after(Item::from(last)) {}

    typename Item::type before, after;
  };

  template <class Both>
  each_side(const Both& both) : each_side(both, both) {}
  template <class Before, class After>
  each_side(const Before& before, const After& after) : axes_(1, sides(before, after)) {}
  each_side(std::initializer_list<sides> each) : axes_(each) {}
  each_side(const std::vector<sides>& each) : axes_(each.begin(), each.end()) {}

  const heap_vector<sides>& listed() const { return axes_; }

 private:
  heap_vector<sides> axes_;
};

struct border_width {
  using type = index_t;
  template <class I>
  static index_t from(const I& width) {
    static_assert(integer<I>, "knd: pad's widths are integers");
    return to_index(width);
  }
};

template <class T>
struct border_value {
  using type = T;
  template <class Value>
  static T from(const Value& value) {
    check_write<T, scalar_for<value_t<Value>, T>>();
    return convert_scalar<T, value_t<Value>>(value, "pad");
  }
};

}  // namespace detail

/// How many elements to add: 1, {before, after}, or one such pair for each axis.
using pad_width = detail::each_side<detail::border_width>;

/// What a constant border holds, in the same forms. A corner takes the later axis's value.
template <class T>
using pad_values = detail::each_side<detail::border_value<T>>;

namespace detail {

/// `values` holds `pairs` pairs of elements.
strided padded(const strided& a, const pad_width& width, pad_mode how, const void* values,
               std::size_t pairs);

}  // namespace detail

/// A copy with a border. In pad_mode::constant, the border holds zeros.
template <array_like X>
detail::array_of<X> pad(const X& x, const pad_width& width, pad_mode how = pad_mode::constant) {
  const detail::value_t<X> zeros[2] = {};
  return detail::array_of<X>(detail::padded(x.eval().untyped(), width, how, zeros, 1));
}

/// The same with a border of `values`; the mode must be pad_mode::constant.
template <array_like X>
detail::array_of<X> pad(const X& x, const pad_width& width, pad_mode how,
                        const pad_values<detail::value_t<X>>& values) {
  if (how != pad_mode::constant) {
    detail::fail<value_error>("pad", "only pad_mode::constant takes a value");
  }
  return detail::array_of<X>(detail::padded(x.eval().untyped(), width, how, values.listed().data(),
                                            values.listed().size()));
}

}  // namespace knd
