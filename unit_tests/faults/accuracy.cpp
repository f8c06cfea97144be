// Sums of many floats along every axis, against float64 and beside NumPy at its best: on lines
// that are dense, which it adds pairwise. KND_SIDE=10000 gives 10^8 floats.
#include <gtest/gtest.h>

#include <knd/knd.hpp>

#include "io/folder.hpp"
#include "support/settings.hpp"

namespace {

using array = knd::array<float>;

struct function {
  const char* name;
  array (*in_knd)(const array& x, const array& y, int axis);
  const char* in_numpy;  // along the last axis

  friend std::ostream& operator<<(std::ostream& out, const function& f) { return out << f.name; }
};

#define FUNCTION(name, in_numpy, ...)                                            \
  function {                                                                     \
    name,                                                                        \
        [](const array& x, [[maybe_unused]] const array& y, int axis) -> array { \
          return __VA_ARGS__;                                                    \
        },                                                                       \
        in_numpy                                                                 \
  }

const function functions[] = {
    FUNCTION("sum", "x.sum(-1)", knd::sum(x, axis)),
    FUNCTION("mean", "x.mean(-1)", knd::mean(x, axis)),
    FUNCTION("var", "x.var(-1)", knd::var(x, axis)),
    FUNCTION("dot", "(x * y).sum(-1)", x.ndim() == 1 ? knd::dot(x, y) : knd::vecdot(x, y, axis)),
    FUNCTION("norm", "np.sqrt((x * x).sum(-1))", knd::norm(x, axis)),
    FUNCTION("cumsum", "x.cumsum(-1)", knd::cumsum(x, axis)),
    FUNCTION("softmax", "scipy.special.softmax(x, -1)", knd::nn::softmax(x, axis))};

class Accuracy : public test::in_folder, public testing::WithParamInterface<function> {};

TEST_P(Accuracy, IsNoWorseThanNumpysBest) {
  const function f = GetParam();
  const knd::index_t side = test::setting("KND_SIDE", 400), size = side * side;
  knd::random::generator generator(1);
  const array x = generator.uniform<float>(0.5, 1.5, size),
              y = generator.uniform<float>(0.5, 1.5, size);
  knd::save(d + "x", x);
  knd::save(d + "y", y);
  const std::pair<knd::shape, int> layouts[] = {
      {size, 0}, {{side, side}, 0}, {{side, side}, 1}, {{size / 4, 4}, 0}, {{size / 4, 4}, 1}};
  for (const auto& [extents, axis] : layouts) {
    std::filesystem::remove(d + "result");
    knd::save(d + "result", f.in_knd(knd::reshape(x, extents), knd::reshape(y, extents), axis));
    const std::string source =
        "d = " + test::literal(d) + "; shape = " + test::literal(extents) +
        "; axis = " + test::literal(axis) + "; f = lambda x, y: " + f.in_numpy +
        "; lines = lambda name: np.moveaxis(np.load(d + name, 'r').reshape(shape), axis, -1)"
        "; x = np.ascontiguousarray(lines('x')); y = np.ascontiguousarray(lines('y')) if " +
        test::literal(f.name == std::string("dot")) +
        " else x[:0]"
        "; exact = f(x.astype(float), y.astype(float))"
        "; ours = lines('result') if exact.size == x.size else np.load(d + 'result')"
        "; [np.max(np.abs(z / exact - 1)) * 2**24 for z in (ours, f(x, y))]";
    const auto errors = test::numpy<double, knd::host>(source).to_vector();
    std::cout << f.name << " of " << extents << " along " << axis << ": " << errors[0]
              << ", and NumPy " << errors[1]
              << " (the largest relative error, in units of 2^-24)\n";
    // A result that is rounded once is within one unit. NumPy may come closer by luck.
    EXPECT_LE(errors[0], std::max(errors[1], 1.0)) << extents << " along " << axis;
  }
}

INSTANTIATE_TEST_SUITE_P(Of, Accuracy, testing::ValuesIn(functions),
                         testing::PrintToStringParamName());

}  // namespace
