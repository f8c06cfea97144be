// NumPy 2's result types. Most are read from an expression's type, which compiles no kernel.
#include <knd/array.hpp>

#include "support/errors.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"

namespace {

using complex = Kokkos::complex<double>;

// Where NumPy has float16, knd has float32.
void expect_type(knd::dtype type, const std::string& source, knd::dtype a, knd::dtype b = {}) {
  const std::string x = name(a), y = b.itemsize == 0 ? x : name(b), found = name(type);
  const std::string case_ = "x = np.ones(1, x); y = np.ones(1, y); t = (" + source +
                            ").dtype.name; np.bool(t.replace('float16', 'float32') == found)";
  EXPECT_NUMPY(true, case_, x, y, found);
}

template <class X>
constexpr knd::dtype type_of = knd::dtype_of<typename X::value_type>;

template <class... T>
struct table {
  template <class A>
  static void expect_row() {
    const knd::dtype types[] = {knd::dtype_of<T>...};
    const knd::dtype sums[] = {knd::dtype_of<knd::promote_t<A, T>>...};
    const knd::dtype a = knd::dtype_of<A>;
    for (std::size_t k = 0; k < sizeof...(T); ++k) expect_type(sums[k], "x + y", a, types[k]);

    const knd::array<A> x;
    expect_type(type_of<decltype(x * true)>, "x * True", a);
    expect_type(type_of<decltype(x * std::uint64_t{2})>, "x * 2", a);
    expect_type(type_of<decltype(2.0F * x)>, "2.0 * x", a);
    expect_type(type_of<decltype(x * complex())>, "x * 1j", a);
    expect_type(type_of<decltype(x / x)>, "x / x", a);
    expect_type(type_of<decltype(knd::pow(x, x))>, "np.pow(x, x)", a);
    expect_type(type_of<decltype(knd::abs(x))>, "abs(x)", a);
    expect_type(type_of<decltype(knd::sqrt(x))>, "np.sqrt(x)", a);
    expect_type(type_of<decltype(knd::where(x, x, 0.5))>, "np.where(x, x, 0.5)", a);
  }

  static void expect_all() { (expect_row<T>(), ...); }
};

TEST(Promotion, FollowsNumpysTable) {
  table<bool, std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t, std::uint16_t,
        std::uint32_t, std::uint64_t, float, double, Kokkos::complex<float>, complex>::expect_all();
}

TEST(Promotion, HappensBeforeTheArithmetic) {
  const auto u = test::sample<std::uint8_t>({70}, test::values::special);
  const auto s = test::sample<std::int8_t>({70}, test::values::special, 2);
  const auto w = test::sample<std::uint64_t>({70}, test::values::special, 3);
  const auto f = test::sample<float>({70}, test::values::special);
  EXPECT_NUMPY(knd::fuse(u * s, w + s, knd::maximum(u, s), f * 0.1, f == 0.1, u / 300, u < 300),
               "[u * s, w + s, np.maximum(u, s), f * 0.1, f == 0.1, u / 300, u < 300]", u, s, w, f);
  EXPECT_NUMPY(knd::sqrt(u), "np.sqrt(u, dtype='f4')", u);
  for (const int n : {255, 256, -1}) EXPECT_NUMPY(u + n, "u + n", u, n);
  EXPECT_KND_ERROR(value_error, "knd::add: the integer 300 is out of bounds for uint8", u + 300);
}

}  // namespace
