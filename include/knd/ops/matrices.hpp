// New matrices that are zero off a diagonal, or to one side of it. Diagonal k holds (i, i + k).
#pragma once

#include <knd/expr/arithmetic.hpp>
#include <knd/expr/with_options.hpp>
#include <knd/ops/creation.hpp>
#include <knd/ops/reshape.hpp>

namespace knd {
namespace detail {

/// The number of the diagonal on which each element lies.
template <class Space>
auto diagonal_numbers(index_t rows, index_t columns, const char* operation) {
  return counting<Space>(shape(rows, columns), shape(-1, 1), 0, operation);
}

/// The same for x's last two axes. As in NumPy, a vector stands for every row of a square.
template <array_like X>
auto diagonal_numbers(const X& x, const char* operation) {
  if (x.ndim() == 0) fail<shape_error>(operation, "an array of shape () has no diagonals");
  return diagonal_numbers<typename X::space_type>(x.shape(x.ndim() == 1 ? 0 : -2), x.shape(-1),
                                                  operation);
}

}  // namespace detail

template <class T = double, class Space = device>
array<T, Space> eye(index_t rows, index_t columns, index_t k = 0) {
  array<T, Space> result = zeros<T, Space>({rows, columns});
  knd::diagonal(result, k).assign(true);
  return result;
}

template <class T = double, class Space = device>
array<T, Space> eye(index_t n) {
  return eye<T, Space>(n, n);
}

template <class T = double, class Space = device>
array<T, Space> identity(index_t n) {
  return eye<T, Space>(n, n);
}

/// A square with x's elements, in C order, on diagonal k.
template <array_like X>
detail::array_of<X> diagflat(const X& x, index_t k = 0) {
  const index_t room = detail::highest<index_t> - x.size();
  if (k > room || k < -room) {
    detail::fail<shape_error>("diagflat", "a matrix with diagonal ", k, " overflows 64 bits");
  }
  const index_t side = x.size() + (k < 0 ? -k : k);
  auto result = zeros<typename X::value_type, typename X::space_type>({side, side});
  knd::diagonal(result, k).assign(knd::reshape(x, shape(-1)));
  return result;
}

/// Of a vector, diagflat; of a matrix, a view of diagonal k.
template <array_like X>
detail::evaluated_t<X> diag(const X& x, index_t k = 0) {
  if (x.ndim() == 1) return knd::diagflat(x, k);
  if (x.ndim() != 2) {
    detail::fail<shape_error>("diag", "shape ", x.shape(), " is neither a vector nor a matrix");
  }
  return knd::diagonal(x, k);
}

/// Ones on and below diagonal k.
template <class T = double, class Space = device>
array<T, Space> tri(index_t rows, index_t columns, index_t k = 0) {
  return astype<T>(less_equal(detail::diagonal_numbers<Space>(rows, columns, "tri"), k));
}

template <class T = double, class Space = device>
array<T, Space> tri(index_t n) {
  return tri<T, Space>(n, n);
}

/// A copy of each matrix in the last two axes, with zeros above diagonal k.
template <array_like X>
detail::array_of<X> tril(const X& x, index_t k = 0) {
  return knd::where(less_equal(detail::diagonal_numbers(x, "tril"), k), x,
                    typename X::value_type{});
}

/// The same, with zeros below diagonal k.
template <array_like X>
detail::array_of<X> triu(const X& x, index_t k = 0) {
  return knd::where(greater_equal(detail::diagonal_numbers(x, "triu"), k), x,
                    typename X::value_type{});
}

}  // namespace knd
