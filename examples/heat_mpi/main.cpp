// The heat equation on a 2-D field that is spread over MPI ranks, and whose edges keep their
// temperature.
//
//   mpiexec -n RANKS heat_mpi [FIELD.npy]
//
// Writes heat_mpi_result.npy, which has the same bits for any number of ranks.
#include <iostream>
#include <knd/dist.hpp>

namespace {

namespace dist = knd::dist;
using knd::_, knd::slice;

constexpr double rate = 0.1;  // diffusivity × time step / spacing²
constexpr int steps = 100;

// The formula of one process. Each rank computes its interior while the faces travel.
void step(const dist::array<double>& u, const dist::array<double>& next) {
  const auto in = slice(1, -1), lo = slice(_, -2), hi = slice(2, _);
  const auto neighbours = u(lo, in) + u(hi, in) + u(in, lo) + u(in, hi);
  next(in, in) = (1 - 4 * rate) * u(in, in) + rate * neighbours;
}

dist::array<double> plate_with_a_hot_spot() {
  auto plate = dist::full(MPI_COMM_WORLD, {1024, 1024}, 20.0, {.halo = 1});
  plate(slice(504, 520), slice(504, 520)) = 100;  // global indices, whichever ranks hold them
  return plate;
}

void simulate(dist::array<double> u, std::ostream& out) {
  out << steps << " steps of a " << u.shape() << " field on a " << u.grid() << " grid of ranks\n";
  auto next = knd::copy(u);
  for (int i = 0; i < steps; ++i) {
    step(u, next);
    std::swap(u, next);
  }
  // Every rank takes part in a reduction, and gets its value.
  out << "temperature: min " << knd::min(u).item() << ", mean " << knd::mean(u).item() << ", max "
      << knd::max(u).item() << '\n';
  dist::save("heat_mpi_result.npy", u);
  out << "wrote heat_mpi_result.npy\n";
}

}  // namespace

int main(int argc, char* argv[]) {
  int threads = 0, rank = 0, status = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  std::ostream silence(nullptr);
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    simulate(argc > 1 ? dist::load(MPI_COMM_WORLD, argv[1], {.halo = 1}) : plate_with_a_hot_spot(),
             rank == 0 ? std::cout : silence);
  } catch (const knd::memory_error&) {
    throw;  // the one error that a rank may have alone, so it must end the others too
  } catch (const knd::error& error) {
    (rank == 0 ? std::cerr : silence) << "heat_mpi: " << error.what() << '\n';
    status = 1;
  }
  MPI_Finalize();
  return status;
}
