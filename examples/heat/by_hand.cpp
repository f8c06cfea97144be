// What the step takes without knd: a kernel for each rank, a fixed layout, and tiles that suit the
// hardware.
#include "by_hand.hpp"

namespace by_hand {
namespace {

// The contiguous axis comes first, so that it is a CPU's inner loop and a GPU's adjacent threads.
template <unsigned Rank>
using interior =
    Kokkos::MDRangePolicy<Kokkos::Rank<Rank, Kokkos::Iterate::Left, Kokkos::Iterate::Left>,
                          Kokkos::IndexType<std::int64_t>>;

// A CPU wants whole columns to vectorise; a GPU, compact blocks of 256 threads.
constexpr bool on_cpu =
    Kokkos::SpaceAccessibility<Kokkos::DefaultExecutionSpace, Kokkos::HostSpace>::accessible;

template <class View>
std::int64_t last(const View& u, unsigned axis) {
  return static_cast<std::int64_t>(u.extent(axis)) - 1;
}

}  // namespace

template <class T>
void step_2d(const field<const T**>& u, const field<T**>& next, double rate) {
  const auto kept = static_cast<T>(1 - 4 * rate), shared = static_cast<T>(rate);
  using tile = interior<2>::tile_type;
  Kokkos::parallel_for(
      "by_hand::step_2d",
      interior<2>({1, 1}, {last(u, 0), last(u, 1)}, on_cpu ? tile{last(u, 0), 8} : tile{64, 4}),
      KOKKOS_LAMBDA(std::int64_t i, std::int64_t j) {
        const T neighbours = u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1);
        next(i, j) = kept * u(i, j) + shared * neighbours;
      });
}

template <class T>
void step_3d(const field<const T***>& u, const field<T***>& next, double rate) {
  const auto kept = static_cast<T>(1 - 6 * rate), shared = static_cast<T>(rate);
  using tile = interior<3>::tile_type;
  Kokkos::parallel_for(
      "by_hand::step_3d",
      interior<3>({1, 1, 1}, {last(u, 0), last(u, 1), last(u, 2)},
                  on_cpu ? tile{last(u, 0), last(u, 1), 1} : tile{64, 2, 2}),
      KOKKOS_LAMBDA(std::int64_t i, std::int64_t j, std::int64_t k) {
        const T neighbours = u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) +
                             u(i, j, k - 1) + u(i, j, k + 1);
        next(i, j, k) = kept * u(i, j, k) + shared * neighbours;
      });
}

template void step_2d(const field<const float**>&, const field<float**>&, double);
template void step_2d(const field<const double**>&, const field<double**>&, double);
template void step_3d(const field<const float***>&, const field<float***>&, double);
template void step_3d(const field<const double***>&, const field<double***>&, double);

}  // namespace by_hand
