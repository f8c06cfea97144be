// Elementwise work, with and without shifts, is that of one process to the bit.
#include "dist/world.hpp"
#include "support/events.hpp"

namespace test {
namespace {

template <class Space>
class stencils : public testing::Test {};
TYPED_TEST_SUITE(stencils, both_engines);

template <class Array>
void heat_step(const Array& u, const Array& next) {
  const auto in = slice(1, -1), lo = slice(_, -2), hi = slice(2, _);
  next(in, in) = u(in, in) + 0.1 * (u(hi, in) + u(lo, in) + u(in, hi) + u(in, lo) - 4 * u(in, in));
}

template <class Array>
auto with_corners(const Array& u, int reach) {
  const auto rows = knd::roll(u, reach, 0) + 2 * u + 3 * knd::roll(u, -reach, 0);
  return knd::roll(rows, reach, 1) - rows * knd::roll(rows, -reach, 1);
}

TYPED_TEST(stencils, functions_take_scalars_and_replicated_arrays) {
  const auto a = sample<float, TypeParam>({13, 22}, values::special);
  const auto b = sample<int, TypeParam>({13, 22});
  const auto row = sample<float, TypeParam>({22}), column = sample<float, TypeParam>({13, 1});
  const auto formula = [&](const auto& x, const auto& n) {
    return knd::where(n > 0 && !knd::isnan(x), knd::exp(column * x) + knd::pow(x, 2),
                      knd::clip(knd::astype<float>(n % 4), 1, 2) / knd::roll(row, 5, 0));
  };
  for (const shape& grid : grids(2)) {
    const auto x = spread(a, {.grid = grid, .halo = 1});
    const auto n = spread(b, {.grid = grid});
    dist::array<float, TypeParam> result;
    const traffic used = watch_mpi([&] { result = formula(x, n); });
    EXPECT_EQ(used.messages + used.collectives, 0);
    EXPECT_TRUE(holds(result, formula(a, b)));
    EXPECT_EQ(result.grid(), grid);
    EXPECT_EQ(result.halo(), shape(1, 1));
  }
}

TYPED_TEST(stencils, replicated_counters_and_tables_are_cut_to_each_block) {
  const auto table = sample<double, TypeParam>({9});
  const auto picks = knd::abs(sample<index_t, TypeParam>({7, 10}) % 9).eval();
  const auto numbers = knd::detail::counting<TypeParam>({7, 10}, {10, 1}, 0, "test");
  const auto whole = knd::take(table, picks) + numbers;
  for (const shape& grid : grids(2)) {
    const auto x = dist::full<double, TypeParam>(MPI_COMM_WORLD, {7, 10}, whole, {.grid = grid});
    EXPECT_TRUE(holds(x, whole));
    EXPECT_TRUE(holds(knd::roll(x * numbers, 3, 1), knd::roll(whole * numbers, 3, 1)));
  }
}

TYPED_TEST(stencils, heat_keeps_its_edges) {
  for (const shape& extents : {shape(37, 50), shape(3, 4), shape(2, 9)}) {
    const auto start = sample<double, TypeParam>(extents);
    auto one = knd::copy(start), one_next = knd::copy(start);
    for (int step = 0; step < 3; ++step, std::swap(one, one_next)) heat_step(one, one_next);
    for (const shape& grid : grids(2)) {
      for (const int halo : {0, 1}) {
        auto u = spread(start, {.grid = grid, .halo = halo}), next = knd::copy(u);
        for (int step = 0; step < 3; ++step, std::swap(u, next)) heat_step(u, next);
        EXPECT_TRUE(holds(u, one)) << extents << grid << halo;
      }
    }
  }
}

TYPED_TEST(stencils, rolls_wrap_past_corners_and_narrow_blocks) {
  for (const shape& extents : {shape(12, 17), shape(5, 2), shape(1, 7)}) {
    const auto a = sample<double, TypeParam>(extents);
    for (const shape& grid : grids(2)) {
      for (const auto& [halo, reach] : {std::pair(1, 1), {0, 1}, {4, 4}, {1, 3}}) {
        const auto u = spread(a, {.grid = grid, .halo = halo});
        u.assign(with_corners(u, reach));
        EXPECT_TRUE(holds(u, with_corners(a, reach))) << extents << grid << halo << reach;
      }
    }
  }
}

TYPED_TEST(stencils, boundary_values_past_the_ends_outlast_a_roll) {
  const auto a = sample<double, TypeParam>({6, 12});
  for (const shape& grid : grids(2)) {
    const auto made = spread(a, {.grid = grid, .halo = 1});
    const auto own = made.with_halos();
    own.assign(-99);
    made.assign(a);
    dist::exchange_halos(made);
    const auto before = own.to_vector();
    for (const auto& u : {made, dist::adopt(MPI_COMM_WORLD, own, {.grid = grid, .halo = 1})}) {
      EXPECT_TRUE(holds(with_corners(u, 1), with_corners(a, 1)));
      EXPECT_EQ(own.to_vector(), before) << grid;
    }
  }
}

TYPED_TEST(stencils, a_write_behind_knds_back_is_seen) {
  const auto u = dist::zeros<double, TypeParam>(MPI_COMM_WORLD, {8, 9}, {.halo = 1});
  const auto own = u.local().template view<2>();
  const auto expected = knd::zeros<double, TypeParam>({8, 9});
  for (const double value : {1.0, 2.0}) {
    if (rank() == ranks() - 1) Kokkos::deep_copy(own, value);
    expected.assign(dist::allgather(u));
    EXPECT_EQ(expected(-1, slice(-1, _)).item(), value);
    EXPECT_TRUE(holds(with_corners(u, 1), with_corners(expected, 1)));
  }
}

// Any slices and rolls of arrays with any splits, which may be the target itself.
TYPED_TEST(stencils, generated_views) {
  std::mt19937 random(1);
  const int cases = std::is_same_v<TypeParam, knd::device> ? 30 : 150;
  for (int k = 0; k < cases; ++k) {
    const auto extent = [&] { return 1 + below(9, random); };
    const shape extents{extent(), extent(), extent()};
    const knd::array<double, TypeParam> one[] = {sample<double, TypeParam>(extents),
                                                 sample<double, TypeParam>(extents, {}, 2)};
    const dist::split how = any_split(3, random);
    const dist::array<double, TypeParam> many[] = {
        spread(one[0], how), spread(one[1], k % 2 == 0 ? how : any_split(3, random))};
    shape counts, shifts;
    for (const index_t n : extents) {
      counts.push_back(below(2, random) == 0 ? n : 1 + below(n, random));
      shifts.push_back(below(2, random) == 0 ? 0 : below(7, random) - 3);
    }
    const auto formula = [&](const auto& arrays, std::mt19937 choices) {
      const auto part = [&](int axis, bool may_broadcast) {
        const index_t count = may_broadcast && below(6, choices) == 0 ? 1 : counts[axis];
        const index_t step = 2 * count <= extents[axis] ? 1 + below(2, choices) : 1;
        const index_t first = below(extents[axis] - (count - 1) * step, choices);
        const index_t last = first + (count - 1) * step;
        return below(5, choices) > 0 ? slice(first, last + 1, step)
                                     : slice(last, first - 1 - extents[axis], -step);
      };
      const auto view = [&](bool may_broadcast) {
        const slice parts[] = {part(0, may_broadcast), part(1, may_broadcast),
                               part(2, may_broadcast)};
        return arrays[below(2, choices)](parts[0], parts[1], parts[2]);
      };
      const auto target = view(false), a = view(true), b = view(true), c = view(false);
      const auto values = knd::roll(a, shifts[0], 0) * b - knd::roll(c, shifts, {0, 1, 2});
      const auto evaluated = values.eval();
      target.assign(values);
      return evaluated;
    };
    const std::mt19937 choices(random());
    EXPECT_TRUE(holds(formula(many, choices), formula(one, choices))) << "case " << k;
    EXPECT_TRUE(holds(many[0], one[0])) << "case " << k;
    EXPECT_TRUE(holds(many[1], one[1])) << "case " << k;
  }
}

TYPED_TEST(stencils, indices_and_transposes) {
  const auto edit = [](const auto& u) {
    u(0, _) = 100;
    u(_, -1) = u(2, _);
    u(3, 4) = -1;
    u(slice(1, _), _) += u(slice(_, -1), _);
    u -= knd::transpose(u);
    u(slice(4, 2), _) = u(slice(0, 0), _);
    return u(_, knd::newaxis, 1) * u(5, _);
  };
  for (const shape& grid : grids(2)) {
    const auto a = sample<int, TypeParam>({7, 7});
    const auto u = spread(a, {.grid = grid});
    EXPECT_TRUE(holds(edit(u), edit(a)));
    EXPECT_TRUE(holds(u, a));
    EXPECT_EQ(u(6, 2).item(), a(6, 2, knd::ellipsis).item());
    EXPECT_EQ(u(_, 3).to_vector(), a(_, 3).to_vector());
  }
}

TEST(stencil_traffic, one_message_for_each_face_and_no_collective) {
  constexpr index_t n = 24;
  for (const shape& grid : grids(2)) {
    const auto u = dist::ones(MPI_COMM_WORLD, {n, n}, {.grid = grid, .halo = 1});
    const auto next = knd::copy(u);
    const shape first = u.first(), count = u.local().shape();
    const auto faces = [&](int axis) {
      return (first[axis] > 0) + (first[axis] + count[axis] < n);
    };
    const auto inner = [&](int axis) { return count[axis] - 2 + faces(axis); };
    const traffic heat = watch_mpi([&] { heat_step(u, next); });
    EXPECT_EQ(heat.collectives, 0);
    EXPECT_EQ(heat.messages, faces(0) + faces(1));
    EXPECT_EQ(heat.bytes, 8 * (faces(0) * inner(1) + faces(1) * inner(0)));

    // Nine shifts need no more than the ring around the block.
    const traffic box = watch_mpi([&] { next.assign(with_corners(u, 1)); });
    EXPECT_LE(box.messages, 8);
    EXPECT_LE(box.bytes, 8 * (2 * count[0] + 2 * count[1] + 4));
  }
}

TEST(stencil_traffic, the_interior_is_computed_before_the_wait) {
  for (const int halo : {0, 1}) {
    const auto u = dist::ones(MPI_COMM_WORLD, {24, 24}, {.halo = halo});
    const auto next = knd::zeros_like(u);
    const auto interior = next.local()(slice(1, -1), slice(1, -1));
    int waits = 0;
    const auto check = [&] {
      ++waits;
      EXPECT_THAT(interior.to_vector(), testing::Each(1));
    };
    watch_mpi([&] { heat_step(u, next); }, check);
    EXPECT_EQ(waits, ranks() > 1 ? 1 : 0);
  }
}

TEST(stencil_traffic, with_halos_a_stencil_is_the_interior_and_four_sides) {
  const auto u = dist::ones(MPI_COMM_WORLD, {36, 36}, {.halo = 3});
  const auto next = knd::copy(u);
  const auto step = [&] { next.assign(with_corners(u, 3)); };
  const std::vector<std::string> kernels = watch(step).kernels;
  EXPECT_EQ(std::count(kernels.begin(), kernels.end(), "knd::assign"), 5);
}

}  // namespace
}  // namespace test
