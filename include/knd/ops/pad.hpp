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

/// How many elements to add: 1, {before, after}, or one such pair for each axis.
class pad_width {
 public:
  struct sides {
    template <detail::integer Before, detail::integer After>
    sides(Before first, After last)
        : before(detail::to_index(first)), after(detail::to_index(last)) {}

    index_t before, after;
  };

  template <detail::integer I>
  pad_width(I both) : pad_width(both, both) {}
  template <detail::integer Before, detail::integer After>
  pad_width(Before before, After after) : axes_(1, sides(before, after)) {}
  pad_width(std::initializer_list<sides> each) : axes_(each) {}
  pad_width(const std::vector<sides>& each) : axes_(each) {}

  const std::vector<sides>& listed() const { return axes_; }

 private:
  std::vector<sides> axes_;
};

namespace detail {
strided padded(const strided& a, const pad_width& width, pad_mode how, const void* constant);
}  // namespace detail

/// A copy with a border. In pad_mode::constant, the border holds zeros.
template <array_like X>
detail::array_of<X> pad(const X& x, const pad_width& width, pad_mode how = pad_mode::constant) {
  const detail::value_t<X> zero{};
  return detail::array_of<X>(detail::padded(x.eval().untyped(), width, how, &zero));
}

/// The same with a border of `value`; the mode must be pad_mode::constant.
template <array_like X, class Value>
detail::array_of<X> pad(const X& x, const pad_width& width, pad_mode how, const Value& value) {
  using T = detail::value_t<X>;
  detail::check_write<T, detail::scalar_for<detail::value_t<Value>, T>>();
  if (how != pad_mode::constant) {
    detail::fail<value_error>("pad", "only pad_mode::constant takes a value");
  }
  const T constant = detail::convert_scalar<T, detail::value_t<Value>>(value, "pad");
  return detail::array_of<X>(detail::padded(x.eval().untyped(), width, how, &constant));
}

}  // namespace knd
