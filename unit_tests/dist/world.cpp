#include "dist/world.hpp"

namespace test {
namespace {

traffic seen;
std::function<void()> before_wait;

// This array outlives both MPI and Kokkos.
dist::array<double> survivor;

class mpi_lifetime : public testing::Environment {
  void SetUp() override {
    EXPECT_KND_ERROR(usage_error, "before MPI_Init", dist::zeros(MPI_COMM_WORLD, {4}));
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    survivor = dist::ones(MPI_COMM_WORLD, {12}, {.halo = 1});
  }

  void TearDown() override {
    const auto short_lived = dist::zeros(MPI_COMM_SELF, {4});
    MPI_Finalize();
    EXPECT_KND_ERROR(usage_error, "after MPI_Finalize", dist::exchange_halos(survivor));
    EXPECT_KND_ERROR(usage_error, "after MPI_Finalize", knd::zeros_like(short_lived));
    EXPECT_EQ(survivor.local().to_vector().at(0), 1);
  }
};

const auto* const lifetime = testing::AddGlobalTestEnvironment(new mpi_lifetime);

std::vector<std::byte> bytes_of(const knd::detail::strided& a) {
  std::vector<std::byte> bytes(static_cast<std::size_t>(a.size() * a.itemsize));
  knd::detail::read_elements(a, bytes.data());
  return bytes;
}

void list_grids(shape grid, int axes, int spare, std::vector<shape>& all) {
  if (grid.size() == axes) {
    if (spare == 1 || axes == 0) all.push_back(grid);
    return;
  }
  grid.push_back(0);
  for (int parts = 1; parts <= spare; ++parts) {
    grid[grid.size() - 1] = parts;
    if (spare % parts == 0) list_grids(grid, axes, spare / parts, all);
  }
}

}  // namespace

int rank() {
  int own = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &own);
  return own;
}

int ranks() {
  int count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  return count;
}

std::vector<shape> grids(int axes) {
  std::vector<shape> all;
  list_grids({}, axes, ranks(), all);
  return all;
}

int below(index_t bound, std::mt19937& random) {
  return static_cast<int>(static_cast<index_t>(random()) % bound);
}

dist::split any_split(int axes, std::mt19937& random) {
  const std::vector<shape> all = grids(axes);
  dist::split how{.grid = all[static_cast<std::size_t>(below(std::ssize(all), random))]};
  const int widest = below(4, random);
  for (int axis = 0; axis < axes; ++axis) how.halo.push_back(below(4, random) > 0 ? widest : 1);
  how.order = below(3, random) == 0 ? knd::order::f : knd::order::c;
  return how;
}

traffic watch_mpi(const std::function<void()>& work,
                  const std::function<void()>& before_each_wait) {
  seen = {};
  before_wait = before_each_wait;
  work();
  before_wait = {};
  return seen;
}

testing::AssertionResult same_bits(const knd::detail::strided& actual,
                                   const knd::detail::strided& expected) {
  if (actual.extents == expected.extents && bytes_of(actual) == bytes_of(expected)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "on rank " << rank() << ", the elements of shape "
                                     << actual.extents << " are not those of " << expected.extents;
}

testing::AssertionResult holds_bits(const knd::detail::strided& outline,
                                    const knd::detail::strided& expected) {
  namespace mpi = knd::detail::mpi;
  const auto all = same_bits(mpi::on_every_rank(outline, mpi::failure::alone, "test"), expected);
  const knd::detail::strided own = mpi::local_part(outline);
  if (!all || own.size() == 0) return all;
  const shape first = mpi::first_index(outline);
  knd::detail::strided part = expected;
  for (int axis = 0; axis < own.rank(); ++axis) {
    part = knd::detail::narrowed(part, axis, first[axis], own.extents[axis]);
  }
  return same_bits(own, part);
}

}  // namespace test

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own names
extern "C" {

int MPI_Isend(const void* from, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
              MPI_Request* request) {
  ++test::seen.messages;
  test::seen.bytes += count;
  return PMPI_Isend(from, count, type, peer, tag, comm, request);
}

int MPI_Allreduce(const void* from, void* to, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  ++test::seen.collectives;
  return PMPI_Allreduce(from, to, count, type, op, comm);
}

int MPI_Waitall(int count, MPI_Request* requests, MPI_Status* statuses) {
  if (test::before_wait) test::before_wait();
  return PMPI_Waitall(count, requests, statuses);
}

int MPI_Bcast(void* values, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  ++test::seen.collectives;
  return PMPI_Bcast(values, count, type, root, comm);
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm* duplicate) {
  ++test::seen.duplicates;
  return PMPI_Comm_dup(comm, duplicate);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
