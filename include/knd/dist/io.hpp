// One ordinary .npy file, of which each rank reads or writes a share through MPI-IO.
#pragma once

#include <knd/dist/array.hpp>
#include <knd/io/untyped.hpp>

namespace knd::dist {

/// The blocks take the file's axis order. Throws unless NumPy calls the cast to T safe.
template <class T = double, class Space = device>
array<T, Space> load(MPI_Comm comm, const std::string& path, const split& how = {}) {
  return array<T, Space>(detail::mpi::load(detail::mpi::team_of(comm, "dist::load"), path,
                                           detail::backend_of<Space>(), detail::stored_dtype<T>(),
                                           how));
}

/// If any rank fails, all throw, and an old file stays whole.
template <detail::distributed X>
void save(const std::string& path, const X& x) {
  detail::mpi::save(path, detail::outline_of("dist::save", x),
                    detail::stored_dtype<typename X::value_type>());
}

}  // namespace knd::dist
