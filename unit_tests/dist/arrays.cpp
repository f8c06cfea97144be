// Making arrays, adopting them and moving them, and what all ranks throw if one cannot.
#include "dist/world.hpp"

namespace test {
namespace {

using device_array = knd::array<double, kernel_space>;

bool is_last() { return rank() == ranks() - 1; }

TEST(arrays, blocks_are_even_and_may_be_empty) {
  const auto x = dist::empty<float>(MPI_COMM_WORLD, {4, 5}, {.grid = {0, 1}, .halo = {2, 0}});
  const index_t rows = 4 / ranks() + (rank() < 4 % ranks() ? 1 : 0);
  EXPECT_EQ(x.shape(), shape(4, 5));
  EXPECT_EQ(x.grid(), shape(ranks(), 1));
  EXPECT_EQ(x.first(), shape(4 / ranks() * rank() + std::min(rank(), 4 % ranks()), 0));
  EXPECT_EQ(x.local().shape(), shape(rows, 5));
  EXPECT_EQ(x.with_halos().shape(), shape(rows + 4, 5));
  EXPECT_EQ(knd::zeros_like<int>(x).with_halos().shape(), shape(rows + 4, 5));
}

TEST(arrays, the_chosen_grid_has_small_faces) {
  const auto grid = [](const shape& extents) {
    return dist::empty(MPI_COMM_WORLD, extents).grid();
  };
  EXPECT_EQ(grid({600, 3}), shape(ranks(), 1));
  EXPECT_EQ(grid({2, 600}), shape(1, ranks()));
  EXPECT_EQ(grid({60, 60}), ranks() == 6 ? shape(3, 2) : shape(ranks(), 1));
}

TEST(arrays, a_rank_holds_only_its_share) {
  const std::size_t before = knd::pool::usage().in_use;
  const auto x = dist::zeros(MPI_COMM_WORLD, {600, 600}, {.halo = 1});
  EXPECT_LT(static_cast<double>(knd::pool::usage().in_use - before),
            1.15 * 600 * 600 * 8 / ranks());
}

TEST(arrays, use_one_duplicate_of_a_communicator_and_outlive_it) {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank() % 2, -rank(), &half);
  int stolen = 0, arrived = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(&stolen, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, half, &request);

  const auto a = sample<double>({10}, values::whole, static_cast<unsigned>(rank() % 2));
  dist::array<double> x, y;
  EXPECT_EQ(
      watch_mpi([&] { x = dist::full(half, {10}, a), y = dist::ones(half, {10}); }).duplicates, 1);
  EXPECT_TRUE(holds(x, a));
  MPI_Test(&request, &arrived, MPI_STATUS_IGNORE);
  EXPECT_EQ(arrived, 0);
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Comm_free(&half);
  EXPECT_TRUE(holds(knd::roll(x, 1) + y, knd::roll(a, 1) + 1.0));
  EXPECT_KND_ERROR(usage_error, "different communicators", x.assign(spread(a)));
}

TEST(arrays, adopt_views_in_the_applications_own_decomposition) {
  for (const shape& grid : grids(2)) {
    // Ranks sit in Fortran order, and the first blocks of axis 0 are empty.
    const shape at{rank() % grid[0], rank() / grid[0]};
    const auto rows = [&](index_t part) { return grid[0] == 1 ? 5 * part : part * (part - 1); };
    const auto columns = [](index_t part) { return part * (part + 3) / 2; };
    const shape first{rows(at[0]), columns(at[1])}, end{rows(at[0] + 1), columns(at[1] + 1)};
    const Kokkos::View<double**, Kokkos::LayoutLeft> view(
        "own", static_cast<std::size_t>(end[0] - first[0] + 2),
        static_cast<std::size_t>(end[1] - first[1] + 2));
    const auto a = sample<double>({rows(grid[0]), columns(grid[1])}, values::whole);
    const auto inside = knd::asarray(view)(slice(1, -1), slice(1, -1));
    inside.assign(a(slice(first[0], end[0]), slice(first[1], end[1])));

    auto x = dist::adopt(MPI_COMM_WORLD, view, {.grid = grid, .halo = 1}, at);
    EXPECT_EQ(x.with_halos().data(), view.data());
    EXPECT_EQ(x.first(), first);
    EXPECT_TRUE(holds(x, a));
    EXPECT_TRUE(holds(knd::sum(x, 0), knd::sum(a, 0)));
    EXPECT_TRUE(holds(dist::redistribute(x, {}), a));

    const Kokkos::View<const double**, Kokkos::LayoutLeft> read_only = view;
    const auto y = dist::adopt(MPI_COMM_WORLD, read_only, {.grid = grid, .halo = 1}, at);
    x.assign(knd::roll(y, 1, 0) + x);
    const auto expected = (knd::roll(a, 1, 0) + a).eval();
    EXPECT_TRUE(same_bits(inside.untyped(),
                          expected(slice(first[0], end[0]), slice(first[1], end[1])).untyped()));
    EXPECT_KND_ERROR(usage_error, "assign", x = knd::roll(y, 1, 0) + x);
  }
}

TEST(arrays, halos_of_any_width_are_filled_to_the_corners) {
  const auto a = sample<double, kernel_space>({5, 7});
  for (const shape& grid : grids(2)) {
    for (const int width : {1, 3, 8}) {
      for (const int periodic_axes : {0, 1, 2}) {
        const auto x = dist::empty<double, kernel_space>(MPI_COMM_WORLD, {5, 7}, {grid, width});
        x.with_halos().assign(-99);
        x.assign(a);
        dist::exchange_halos(x, periodic_axes == 0   ? knd::axes()
                                : periodic_axes == 1 ? 1
                                                     : knd::axes::all());

        const auto own = knd::to_host(x.with_halos()), whole = knd::to_host(a);
        const auto expected = knd::empty_like(own);
        for (index_t k = 0; k < own.size(); ++k) {
          const index_t row = k / own.shape(1), column = k % own.shape(1);
          const index_t i = x.first()[0] + row - width, j = x.first()[1] + column - width;
          const bool outside =
              (periodic_axes < 2 && (i < 0 || i >= 5)) || (periodic_axes < 1 && (j < 0 || j >= 7));
          expected(row, column) = outside ? -99 : whole((i + 10) % 5, (j + 14) % 7);
        }
        EXPECT_TRUE(same_bits(own.untyped(), expected.untyped())) << grid << width << periodic_axes;
      }
    }
  }
}

void expect_round_trips() {
  std::mt19937 random(3);
  for (const shape& extents : {shape(), shape(0, 4), shape(5), shape(200, 301), shape(3, 4, 5)}) {
    const device_array a = sample<double, kernel_space>(extents, values::special);
    const int root = below(ranks(), random);
    const auto x =
        dist::scatter(MPI_COMM_WORLD, rank() == root ? layouts(a).back() : device_array(), root,
                      any_split(extents.size(), random));
    EXPECT_TRUE(holds(x, a));
    const dist::split how = any_split(extents.size(), random);
    const auto y = dist::redistribute(x, how);
    EXPECT_EQ(y.grid(), how.grid);
    EXPECT_TRUE(holds(y, a));
    EXPECT_TRUE(same_bits(dist::allgather(y).untyped(), a.untyped()));
    EXPECT_TRUE(same_bits(dist::gather(y, ranks() - 1).untyped(),
                          (is_last() ? a : device_array()).untyped()));
  }
}

TEST(arrays, scatter_redistribute_and_gather_by_both_routes) {
  const bool reported = dist::gpu_aware();
  dist::set_gpu_aware(false);
  expect_round_trips();
  // Any MPI can read the memory of a device that is emulated.
  dist::set_gpu_aware(reported || std::is_same_v<kernel_space, emulated_device>);
  if (dist::gpu_aware()) expect_round_trips();
  dist::set_gpu_aware(reported);
}

// Needs 9 GiB.
TEST(arrays, DISABLED_messages_past_2_gib) {
  const index_t n = (index_t{1} << 31) + 9;
  const auto a = knd::zeros<std::uint8_t, knd::host>({rank() == 0 ? n : 0});
  if (rank() == 0) a(-2) = 7, a(n / 2 + 100) = 1;
  const auto x = dist::adopt(MPI_COMM_WORLD, a, {.grid = ranks()});
  EXPECT_EQ(knd::argmax(x).item(), n - 2);
  const auto all = dist::gather(x, ranks() - 1);
  if (!is_last()) return;
  EXPECT_EQ(knd::argmax(all).item(), n - 2);
  EXPECT_EQ(knd::sum(all).item(), 8U);
}

TEST(errors, bad_arguments_throw_on_every_rank) {
  const auto make = [](const dist::split& how) { return dist::empty(MPI_COMM_WORLD, {4, 4}, how); };
  EXPECT_KND_ERROR(value_error, "cannot seat", make({.grid = {7, 0}}));
  EXPECT_KND_ERROR(value_error, "cannot seat", make({.grid = {-1, -ranks()}}));
  EXPECT_KND_ERROR(shape_error, "does not suit", make({.grid = ranks()}));
  EXPECT_KND_ERROR(shape_error, "does not suit", make({.halo = {1, 1, 1}}));
  EXPECT_KND_ERROR(value_error, "cannot be -1 wide", make({.halo = -1}));
  EXPECT_KND_ERROR(shape_error, "negative", dist::empty(MPI_COMM_WORLD, {-4}));
  EXPECT_KND_ERROR(value_error, "MPI_COMM_NULL", dist::empty(MPI_COMM_NULL, {4}));
  EXPECT_KND_ERROR(usage_error, "has no ranks", dist::array<double>().local());

  const auto x = spread(sample<double>({6, 6}));
  EXPECT_KND_ERROR(value_error, "the root -1", dist::gather(x, -1));
  EXPECT_KND_ERROR(shape_error, "(6, 6) and (5,)", x + x(0, slice(5)));
  EXPECT_KND_ERROR(shape_error, "cannot write shape (6, 6)", x(0, _) = x);
  EXPECT_KND_ERROR(shape_error, "needs an axis", knd::roll(x, 1));
  EXPECT_KND_ERROR(index_error, "out of bounds", x(6, _));
  EXPECT_KND_ERROR(usage_error, "a view has no halos", dist::exchange_halos(x(0, _)));
  EXPECT_KND_ERROR(usage_error, "would be lost", knd::copy(x)(0, _) = 1);
}

TEST(errors, an_expression_goes_stale_on_every_rank) {
  const auto x = spread(sample<double>({6, 6}));
  const auto top = x(0, _) + 1.0, bottom = x(5, _) + 1.0;
  x(0, 0) = 5;
  EXPECT_KND_ERROR(usage_error, "stale", top.eval());
  EXPECT_EQ(bottom.eval().size(), 6);
}

// Each rank would wait for messages that no other sends.
TEST(errors, views_that_differ_between_ranks_throw_on_every_rank) {
  if (ranks() == 1) GTEST_SKIP() << "one rank cannot disagree";
  const auto x = spread(sample<double>({6, 6}));
  const auto own_row = x(rank(), _);
  const std::string cause = "(6,) from element 6 by strides (1,) of (6, 6)";
  EXPECT_KND_ERROR(shape_error, cause, dist::gather(own_row));
  EXPECT_KND_ERROR(shape_error, cause, dist::allgather(own_row + x));
  EXPECT_KND_ERROR(shape_error, cause, dist::redistribute(own_row, {}));
  EXPECT_KND_ERROR(shape_error, cause, dist::save("never.npy", own_row));
  EXPECT_KND_ERROR(shape_error, cause, dist::full(MPI_COMM_WORLD, {6}, own_row));
  EXPECT_KND_ERROR(shape_error, cause, knd::empty_like(own_row));
  EXPECT_KND_ERROR(shape_error, "rolled to (5, 0)", dist::gather(knd::roll(x, rank(), 0)));
}

TEST(errors, one_ranks_mistake_throws_on_every_rank) {
  if (ranks() == 1) GTEST_SKIP() << "one rank cannot disagree";
  const int odd = is_last() ? 1 : 0;
  const std::string place = "(on rank " + std::to_string(ranks() - 1) + ")";
  const auto x = spread(sample<double>({6, 6}));
  EXPECT_KND_ERROR(shape_error, "(4, 5)", dist::zeros(MPI_COMM_WORLD, {4, 4 + odd}));
  EXPECT_KND_ERROR(shape_error, place, dist::redistribute(x, {.halo = odd}));
  EXPECT_KND_ERROR(shape_error, place, dist::allgather(x(slice(odd, _), _)));
  EXPECT_KND_ERROR(value_error, "root 1", dist::gather(x, odd));
  EXPECT_KND_ERROR(value_error, "seed 1", dist::generator(MPI_COMM_WORLD, is_last()).uniform({4}));

  EXPECT_KND_ERROR(shape_error, place, dist::full(MPI_COMM_WORLD, {4}, knd::zeros({4 + odd})));
  const auto source = knd::zeros({4});
  const auto stale_on_root = source + 1.0;
  if (rank() == 0) source.assign(1);
  EXPECT_KND_ERROR(usage_error, "(on rank 0)", dist::scatter(MPI_COMM_WORLD, stale_on_root));

  const auto adopt = [](const shape& extents, int halo, const shape& at) {
    return dist::adopt(MPI_COMM_WORLD, knd::zeros(extents), {{ranks(), 1}, halo}, at);
  };
  EXPECT_KND_ERROR(shape_error, "does not line up", adopt({3, 3 + odd}, 0, {}));
  EXPECT_KND_ERROR(shape_error, place, adopt({2 - odd, 3}, 1, {}));
  EXPECT_KND_ERROR(index_error, place, adopt({3, 3}, 0, {rank() + odd, 0}));
  EXPECT_KND_ERROR(value_error, "same coordinates", adopt({3, 3}, 0, {rank() - odd, 0}));

  // The last rank's block is a broadcast view, which no memory could hold.
  const knd::host_array<const double> vast =
      knd::broadcast_to(knd::zeros<double, knd::host>({1}), {index_t{odd} << 55});
  const auto lopsided = dist::adopt(MPI_COMM_WORLD, vast, {.grid = ranks()});
  EXPECT_KND_ERROR(memory_error, place, knd::empty_like(lopsided));
  EXPECT_KND_ERROR(memory_error, "(on rank 0)", dist::gather(lopsided));
  EXPECT_EQ(knd::sum(knd::ones_like(x)).item(), 36);
}

}  // namespace
}  // namespace test
