// Compares knd with NumPy, which runs beside the test. KND_ORACLE overrides the command that
// starts support/oracle.py, for a test that is run on another machine.
#pragma once

#include <gtest/gtest.h>

#include <knd/array/array.hpp>
#include <string>
#include <tuple>
#include <vector>

namespace test {

std::string array_literal(const knd::detail::strided& a, knd::dtype type);
std::string float_literal(double x);
std::string string_literal(const std::string& text);

/// A value as Python source. Ranges and tuples of arrays become lists; other ranges, tuples.
template <class X>
std::string literal(const X& x) {
  if constexpr (knd::array_like<X>) {
    return array_literal(x.eval().untyped(), knd::dtype_of<typename X::value_type>);
  } else if constexpr (std::is_same_v<X, bool>) {
    return x ? "True" : "False";
  } else if constexpr (std::is_integral_v<X>) {
    return std::to_string(x);
  } else if constexpr (std::is_floating_point_v<X>) {
    return float_literal(x);
  } else if constexpr (knd::detail::is_complex<X>) {
    return "complex(" + float_literal(x.real()) + "," + float_literal(x.imag()) + ")";
  } else if constexpr (std::is_convertible_v<X, std::string>) {
    return string_literal(x);
  } else if constexpr (requires { x.begin(); }) {
    std::string items;
    for (const auto& item : x) items += literal(item) + ",";
    return knd::array_like<decltype(*x.begin())> ? "[" + items + "]" : "(" + items + ")";
  } else {
    const auto join = [](const auto&... item) { return ((literal(item) + ",") + ...); };
    return "[" + std::apply(join, x) + "]";
  }
}

template <class... X>
std::vector<std::string> literals(const X&... x) {
  return {literal(x)...};
}

/// In units of the type's epsilon: of each element, or of the largest where terms may cancel.
struct tolerance {
  double epsilons;
  bool of_largest;
};

testing::AssertionResult agrees(const std::string& actual, const std::string& thrown,
                                const std::string& source, tolerance within, const char* names,
                                const std::vector<std::string>& values);

knd::detail::strided from_numpy(knd::detail::backend& where, knd::dtype type,
                                const std::string& source);

/// The value of a NumPy expression, cast to T. It may use `rng`, which its text seeds.
template <class T, class Space = knd::device>
knd::array<T, Space> numpy(const std::string& source) {
  return knd::array<T, Space>(
      from_numpy(knd::detail::backend_of<Space>(), knd::dtype_of<T>, source));
}

}  // namespace test

#define KND_EXPECT_WITHIN(within, actual, source, ...)                                    \
  do {                                                                                    \
    const std::vector<std::string> inputs_ = ::test::literals(__VA_ARGS__);               \
    std::string actual_ = "THREW";                                                        \
    std::string thrown_;                                                                  \
    try {                                                                                 \
      actual_ = ::test::literal(actual);                                                  \
    } catch (const knd::error& error_) {                                                  \
      thrown_ = error_.what();                                                            \
    }                                                                                     \
    EXPECT_TRUE(::test::agrees(actual_, thrown_, source, within, #__VA_ARGS__, inputs_)); \
  } while (false)

/// `actual` has the type, shape and values of the NumPy source, which may use the variables listed
/// after it; or both throw. The variables are read before `actual` runs.
#define EXPECT_NUMPY(actual, source, ...) \
  KND_EXPECT_WITHIN((::test::tolerance{0, false}), (actual), source, __VA_ARGS__)

/// Each element may be off by this many epsilons of itself.
#define EXPECT_NUMPY_ULP(epsilons, actual, source, ...) \
  KND_EXPECT_WITHIN((::test::tolerance{epsilons, false}), (actual), source, __VA_ARGS__)

/// Each element may be off by this many epsilons of the largest.
#define EXPECT_NUMPY_NEAR(epsilons, actual, source, ...) \
  KND_EXPECT_WITHIN((::test::tolerance{epsilons, true}), (actual), source, __VA_ARGS__)
