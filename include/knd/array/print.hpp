#pragma once

#include <iosfwd>
#include <knd/expr/array_like.hpp>

namespace knd {

namespace detail {
std::ostream& print(std::ostream& out, const strided& a, dtype type);
}

/// Prints as NumPy's print does.
template <array_like X>
std::ostream& operator<<(std::ostream& out, const X& x) {
  static_assert(detail::number<typename X::value_type>,
                "knd: an array of structs cannot be printed; print a knd::field of it");
  return detail::print(out, x.eval().untyped(), dtype_of<typename X::value_type>);
}

}  // namespace knd
