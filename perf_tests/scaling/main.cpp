// Strong and weak scaling of the heat step, with knd::dist and by hand.
//
//   mpiexec -n RANKS bench_scaling [host|device] [SIDE] [BLOCK] [SECONDS]
//
// It runs on 1, 2, 4, ... and all of the ranks, while the others sleep. The field is SIDE squared
// for strong scaling, and BLOCK squared on each rank for weak scaling.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <knd/dist.hpp>
#include <thread>

#include "by_hand.hpp"

namespace {

namespace dist = knd::dist;
using knd::_, knd::shape, knd::slice;

constexpr double rate = 0.1;
constexpr int batches = 9;

struct settings {
  int side = 4096, block = 2048;
  double seconds = 0.2;  // for each case and version
};

template <class Array>
void step_with_knd(const Array& u, const Array& next) {
  const auto in = slice(1, -1), lo = slice(_, -2), hi = slice(2, _);
  next(in, in) =
      (1 - 4 * rate) * u(in, in) + rate * (u(lo, in) + u(hi, in) + u(in, lo) + u(in, hi));
}

double largest(MPI_Comm comm, double own) {
  MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, MPI_MAX, comm);
  return own;
}

// The seconds of one step on the slowest rank.
template <class Pair>
double time_pairs(MPI_Comm comm, int count, const Pair& two_steps) {
  Kokkos::fence();
  MPI_Barrier(comm);
  const Kokkos::Timer timer;
  for (int i = 0; i < count; ++i) two_steps();
  Kokkos::fence();
  return largest(comm, timer.seconds()) / (2 * count);
}

double median(std::vector<double> times) {
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

// Both versions step the same memory, in batches that take turns.
template <class Space>
void measure(MPI_Comm comm, const char* kind, const shape& extents, const shape& grid,
             double seconds) {
  knd::pool::empty_cache<Space>();
  const auto u = dist::generator(comm, 1).with({grid, 1}).uniform<double, Space>(extents);
  knd::pool::empty_cache<Space>();
  const auto next = knd::copy(u);
  const auto with_knd = [&] { step_with_knd(u, next), step_with_knd(next, u); };
  with_knd();
  const knd::pool_usage pool = knd::pool::usage<Space>();
  const double mebibytes =
      largest(comm, static_cast<double>(pool.in_use + pool.cached)) / (1 << 20);

  const auto view = [](const auto& a) {
    return a.with_halos().template view<2, Kokkos::LayoutRight>();
  };
  by_hand::heat<Space> heat(comm, static_cast<int>(grid[1]), view(u), view(next), rate);
  const auto by_hand = [&] { heat.step(), heat.step(); };
  {
    const auto expected = knd::copy(u), between = knd::copy(u);
    step_with_knd(expected, between), step_with_knd(between, expected);
    by_hand();
    if (!(knd::max(knd::abs(u - expected)).item() < 1e-14))
      throw std::runtime_error("the two disagree");
  }

  const int count = 1 + static_cast<int>(seconds / (2 * batches * time_pairs(comm, 1, with_knd)));
  std::vector<double> ours, theirs;
  for (int batch = 0; batch < batches; ++batch) {
    ours.push_back(time_pairs(comm, count, with_knd));
    theirs.push_back(time_pairs(comm, count, by_hand));
  }
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  if (rank != 0) return;
  std::printf("| %s | %d × %d | %d × %d | %.1f | %.1f | %.2f | %.1f |\n", kind, int(grid[0]),
              int(grid[1]), int(extents[0]), int(extents[1]), 1e6 * median(ours),
              1e6 * median(theirs), median(ours) / median(theirs), mebibytes);
  std::fflush(stdout);
}

// MPI_Barrier would spin, and take memory bandwidth or a shared core from those at work.
void sleep_until_all_arrive() {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  for (int done = 0; done == 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

template <class Space>
void scale(const settings& given) {
  int rank = 0, size = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (rank == 0) {
    std::puts("| Scaling | Ranks | Field | knd, µs | By hand, µs | Ratio | MiB a rank |");
    std::puts("|---|---|---|--:|--:|--:|--:|");
  }
  for (int count = 1;; count = std::min(2 * count, size)) {
    MPI_Comm some = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, rank < count ? 0 : MPI_UNDEFINED, rank, &some);
    if (rank < count) {
      int grid[2] = {0, 0};
      MPI_Dims_create(count, 2, grid);
      const shape ranks{grid[0], grid[1]};
      measure<Space>(some, "strong", {given.side, given.side}, ranks, given.seconds);
      measure<Space>(some, "weak", {grid[0] * given.block, grid[1] * given.block}, ranks,
                     given.seconds);
      MPI_Comm_free(&some);
    }
    sleep_until_all_arrive();
    if (count == size) return;
  }
}

}  // namespace

int main(int argc, char* argv[]) {
  int threads = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);
  {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    settings given;
    if (argc > 2) given.side = std::stoi(argv[2]);
    if (argc > 3) given.block = std::stoi(argv[3]);
    if (argc > 4) given.seconds = std::stod(argv[4]);
    const bool on_host = argc > 1 && std::string_view(argv[1]) == "host";
    on_host ? scale<knd::host>(given) : scale<knd::device>(given);
  }
  MPI_Finalize();
}
