#pragma once

#include <knd/dist/array.hpp>
#include <knd/random/element_draws.hpp>

namespace knd::detail::mpi {

/// One sequence for all ranks, and how the arrays that it gives are cut.
struct shared_bits : philox {
  team_pointer ranks;
  dist::split how;
};

strided draw(backend& where, const draw_kernel& kernel, const shape& extents, shared_bits& bits);

template <class T, class Space>
dist::array<T, Space> drawn_array(const draw_kernel& kernel, const shape& extents,
                                  shared_bits& bits) {
  return dist::array<T, Space>(mpi::draw(backend_of<Space>(), kernel, extents, bits));
}

}  // namespace knd::detail::mpi

namespace knd::dist {

/// Has the uniform, normal, exponential and integers of knd::random::generator, and gives the same
/// values for any number of ranks. Every rank gives it the same seed.
class generator : public detail::element_draws<detail::mpi::shared_bits> {
 public:
  generator(MPI_Comm comm, std::uint64_t seed, std::uint64_t stream = 0)
      : element_draws({{seed, stream, 0}, detail::mpi::team_of(comm, "dist::generator"), {}}) {}

  /// Sets the split of the arrays that it draws from now on: g.with({.halo = 1}).normal({n, n}).
  generator& with(const split& how) {
    bits_.how = how;
    return *this;
  }
};

}  // namespace knd::dist
