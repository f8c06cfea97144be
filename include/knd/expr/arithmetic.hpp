// The elementwise functions that operators stand for.
#pragma once

#include <knd/expr/division.hpp>
#include <knd/expr/table.hpp>

namespace knd {

KND_UNARY(positive, promoted, x)
KND_UNARY(negative, promoted, scalar::negative(x))
KND_BINARY(add, promoted, scalar::add(x, y))
KND_BINARY(subtract, promoted, scalar::subtract(x, y))
KND_BINARY(multiply, promoted, scalar::multiply(x, y))
KND_BINARY(divide, quotient, scalar::divide(x, y))
KND_BINARY(remainder, real_numeric, scalar::remainder(x, y))

KND_BINARY(equal, compared, scalar::equal(x, y))
KND_BINARY(not_equal, compared, !scalar::equal(x, y))
KND_BINARY(less, compared, scalar::less(x, y))
KND_BINARY(less_equal, compared, scalar::less_equal(x, y))
KND_BINARY(greater, compared, scalar::less(y, x))
KND_BINARY(greater_equal, compared, scalar::less_equal(y, x))

KND_UNARY(logical_not, logical, !x)
KND_BINARY(logical_and, logical, scalar::multiply(x, y))
KND_BINARY(logical_or, logical, scalar::add(x, y))
KND_BINARY(logical_xor, logical, x != y)

KND_UNARY(bitwise_invert, promoted, scalar::invert(x))
KND_BINARY(bitwise_and, promoted, static_cast<T>(scalar::bits(x) & y))
KND_BINARY(bitwise_or, promoted, static_cast<T>(scalar::bits(x) | y))
KND_BINARY(bitwise_xor, promoted, static_cast<T>(scalar::bits(x) ^ y))
KND_BINARY(bitwise_left_shift, numeric, scalar::shift_left(x, y))
KND_BINARY(bitwise_right_shift, numeric, scalar::shift_right(x, y))

}  // namespace knd
