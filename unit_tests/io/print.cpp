#include <knd/array.hpp>
#include <sstream>

#include "support/inputs.hpp"
#include "support/numpy.hpp"
#include "support/spaces.hpp"

namespace {

using knd::detail::strided;

constexpr knd::dtype inexact_types[] = {knd::dtype_of<float>, knd::dtype_of<double>,
                                        knd::dtype_of<Kokkos::complex<float>>,
                                        knd::dtype_of<Kokkos::complex<double>>};

template <class X>
std::string printed(const X& x) {
  std::ostringstream text;
  text << x;
  return text.str();
}

void expect_as_numpy(const strided& a, knd::dtype type) {
  std::ostringstream text;
  knd::detail::print(text, a, type);
  const std::string source =
      "a = " + test::array_literal(a, type) +
      "; list((np.array2string(a, threshold=1000) if a.ndim else str(a)).encode())";
  const auto expected = test::numpy<char>(source).to_vector();
  EXPECT_EQ(text.str(), std::string(expected.begin(), expected.end())) << name(type);
}

strided generated(knd::dtype type, const std::string& source) {
  return test::from_numpy(knd::detail::host_backend(), type, source);
}

TEST(Print, TakesArraysExpressionsAndElements) {
  const knd::array<double> a{{1, 2.5}, {-3, 40}};
  EXPECT_EQ(printed(a), "[[ 1.   2.5]\n [-3.  40. ]]");
  EXPECT_EQ(printed(a > 2), "[[False  True]\n [False  True]]");
  EXPECT_EQ(printed(a(1, 1)), "40.0");
}

TEST(Print, EveryTypeInAwkwardLayouts) {
  std::vector<knd::dtype> types(std::begin(inexact_types), std::end(inexact_types));
  types.push_back(knd::dtype_of<bool>);
  for (const int size : {1, 2, 4, 8}) {
    for (const bool is_signed : {false, true})
      types.push_back({knd::kind::integer, is_signed, size});
  }
  auto& where = knd::detail::backend_of<test::kernel_space>();
  for (const knd::dtype type : types) {
    for (const auto which : {test::values::ordinary, test::values::whole, test::values::special}) {
      for (const strided& a : test::awkward(where, type, which, 1)) expect_as_numpy(a, type);
    }
  }
}

TEST(Print, ChoosesDigitsAndNotation) {
  for (const knd::dtype type : inexact_types) {
    for (int seed = 0; seed < 300; ++seed) {
      const std::string source =
          "n = " + std::to_string(seed) +
          "; shape = (2,) + ((), (1,), (3,), (2, 9))[n % 4]"
          "; x = rng.uniform(-10, 10, shape).round(rng.integers(0, 11))"
          "; x *= 10.0 ** (rng.integers(-9, 18) if n % 3 else rng.integers(-1, 2, shape))"
          "; x *= 10.0 ** rng.integers(-120, 120) if n % 11 == 0 else 1"
          "; odd = rng.choice([nan, inf, -inf, 0.0, -0.0], shape)"
          "; x = np.where(rng.random(shape) < (0.4 if n % 5 == 0 else 0), odd, x)"
          "; z = np.empty(shape[1:], complex); z.real, z.imag = x; z";
      expect_as_numpy(generated(type, source), type);
    }
  }
}

TEST(Print, SwitchesNotationAtNumPysThresholds) {
  for (const knd::dtype type : inexact_types) {
    for (const std::string x :
         {"1e-4", "9.9999e-5", "1e6", "999999.", "1e8", "99999999.5", "1e16", "9999999999999998.",
          "[1, 1000]", "[1, 1000.001]", "0.999999999", "[9.999999999e-7, 1e100]",
          "[1e-5, 1.2345678]", "5e-324", "2**-9"}) {
      expect_as_numpy(generated(type, x), type);
      expect_as_numpy(generated(type, "[" + x + "]"), type);
    }
  }
}

TEST(Print, WrapsAndSummarises) {
  const knd::shape shapes[] = {
      {37},      {1000},   {1001},       {2, 3, 40},      {7, 143},           {6, 200},
      {1001, 1}, {200, 0}, {11, 10, 12}, {7, 2, 8, 1, 9}, {2, 1, 1, 1, 1, 33}};
  auto& where = knd::detail::backend_of<test::kernel_space>();
  for (const knd::dtype type : {knd::dtype_of<int>, inexact_types[0], inexact_types[3]}) {
    for (const knd::shape& extents : shapes) {
      for (const auto which : {test::values::ordinary, test::values::special}) {
        expect_as_numpy(test::layouts(test::sample(where, type, extents, which, 2)).back(), type);
      }
    }
  }
}

TEST(Print, FetchesOnlyTheEdges) {
  using array = knd::array<int, test::kernel_space>;
  const array huge(knd::detail::broadcast(array{7}.untyped(), {1LL << 40}, "test"));
  EXPECT_EQ(printed(huge), "[7 7 7 ... 7 7 7]");
}

}  // namespace
