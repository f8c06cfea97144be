#include "dist/world.hpp"

namespace test {
namespace {

template <class Space>
class reductions : public testing::Test {};
TYPED_TEST_SUITE(reductions, both_engines);

std::vector<knd::axes> every_set_of_axes() {
  return {knd::axes::all(), {}, 0, 1, 2, {0, 1}, {2, 0}, {1, 2}};
}

TYPED_TEST(reductions, over_any_axes) {
  std::mt19937 random(2);
  for (const shape& extents : {shape(5, 9, 14), shape(2, 1, 3), shape(7, 30, 30)}) {
    // Whole numbers tie often, and their sums are exact.
    const auto a = sample<double, TypeParam>(extents, values::whole);
    const auto odd = sample<double, TypeParam>(extents, values::special);
    for (const knd::axes& over : every_set_of_axes()) {
      const dist::split how = any_split(3, random);
      const knd::keepdims_t keep(below(2, random) == 0);
      const auto x = spread(a, how);
      SCOPED_TRACE(testing::Message() << extents << over.listed() << how.grid);
      EXPECT_TRUE(holds(knd::sum(x, over, keep), knd::sum(a, over, keep)));
      EXPECT_TRUE(holds(knd::mean(x, over, keep), knd::mean(a, over, keep)));
      EXPECT_TRUE(holds(knd::argmax(x, over, keep), knd::argmax(a, over, keep)));
      EXPECT_TRUE(holds(knd::argmax(spread(odd, how), over), knd::argmax(odd, over)));
      EXPECT_TRUE(is_near(knd::var(x, over, knd::ddof(1)), knd::var(a, over, knd::ddof(1))));
    }
  }
}

TYPED_TEST(reductions, of_shifted_operands_and_of_results) {
  const auto a = sample<double, TypeParam>({11, 8}, values::whole);
  const auto steepest = [](const auto& u, const knd::axes& over) {
    return knd::argmax(knd::roll(u, 1, 1) * knd::roll(u, -2, 0), over);
  };
  for (const shape& grid : grids(2)) {
    const auto x = spread(a, {.grid = grid, .halo = grid[0] % 2});
    for (const knd::axes& over : {knd::axes::all(), knd::axes(0), knd::axes(1)}) {
      EXPECT_TRUE(holds(steepest(x, over), steepest(a, over)));
    }
    EXPECT_TRUE(holds(knd::sum(knd::sum(x, 0)), knd::sum(a)));
    EXPECT_TRUE(holds(knd::sum(x(4, slice(_, _, -3))), knd::sum(a(4, slice(_, _, -3)))));
    EXPECT_TRUE(holds(knd::sum(x, 1, knd::keepdims) - knd::sum(x, 0),
                      knd::sum(a, 1, knd::keepdims) - knd::sum(a, 0)));

    // A result lies where it is needed next.
    const auto means = knd::mean(x, 0);
    dist::array<double, TypeParam> centred;
    EXPECT_EQ(watch_mpi([&] { centred = x - means; }).messages, 0);
    EXPECT_TRUE(holds(centred, a - knd::mean(a, 0)));
  }
}

TYPED_TEST(reductions, of_no_terms) {
  for (const shape& grid : grids(2)) {
    const auto a = knd::empty<double, TypeParam>({0, 3});
    const auto x = spread(a, {.grid = grid});
    EXPECT_TRUE(holds(knd::sum(x, 0), knd::sum(a, 0)));
    EXPECT_TRUE(holds(knd::sum(x, 1), knd::sum(a, 1)));
    EXPECT_TRUE(std::isnan(knd::mean(x).item()));
    EXPECT_KND_ERROR(value_error, "axis 0 of shape (0, 3) is empty", knd::argmax(x));
  }
  EXPECT_EQ(knd::sum(dist::full<double, TypeParam>(MPI_COMM_WORLD, {}, 2.5)).item(), 2.5);
}

TEST(reduction, gives_every_rank_the_same_bits_each_time) {
  const auto x = spread(sample<double>({301, 77}));
  const auto sum = knd::sum(x), variance = knd::var(x);
  std::array<double, 2> own{};
  EXPECT_EQ(watch_mpi([&] { own = {sum.item(), variance.item()}; }).messages, 0);
  std::array<double, 2> first = own;
  MPI_Bcast(first.data(), 2, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  EXPECT_EQ(own, first);
  EXPECT_EQ(knd::sum(x).item(), own[0]);
  EXPECT_EQ(knd::var(x).item(), own[1]);
}

struct larger {
  KOKKOS_FUNCTION int operator()(int a, int b) const { return a < b ? b : a; }
};

TEST(reduction, of_every_kind) {
  const auto a = sample<float, knd::host>({6, 11});
  a(2, 3) = NAN;
  const auto n = sample<int, knd::host>({4, 5});
  const auto x = spread(a);
  const auto m = spread(n);
  EXPECT_TRUE(is_near(knd::min(x, 1), knd::min(a, 1), 0));
  EXPECT_TRUE(is_near(knd::norm(x, 0), knd::norm(a, 0), 1e-6));
  EXPECT_TRUE(holds(knd::nanargmin(x, 0), knd::nanargmin(a, 0)));
  EXPECT_TRUE(holds(knd::count_nonzero(m, 1), knd::count_nonzero(n, 1)));
  EXPECT_TRUE(holds(knd::reduce(m, larger{}, 5, 0), knd::reduce(n, larger{}, 5, 0)));
  EXPECT_TRUE(knd::array_equal(m, n));
  m(3, 4) = 77;
  EXPECT_FALSE(knd::array_equal(m, n));
}

TEST(reduction, inner_products) {
  using complex = Kokkos::complex<double>;
  const auto a = sample<double>({9, 13}, values::whole), v = sample<double>({13}, values::whole);
  const auto z = sample<complex>({9, 13}, values::whole);
  const auto w = spread(v);
  EXPECT_TRUE(holds(knd::dot(w, w), knd::dot(v, v)));
  for (const shape& grid : grids(2)) {
    const auto x = spread(a, {.grid = grid});
    EXPECT_EQ(knd::dot(x, w).to_vector(), knd::dot(a, v).to_vector());
    EXPECT_EQ(knd::dot(x, v).to_vector(), knd::dot(a, v).to_vector());
    EXPECT_EQ(knd::vdot(spread(z, {.grid = grid}), z).item(), knd::vdot(z, z).item());
    EXPECT_KND_ERROR(shape_error, "must be a vector", knd::dot(x, knd::transpose(x)));
  }
}

}  // namespace
}  // namespace test
