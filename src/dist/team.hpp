// knd's duplicate of a communicator, and how its ranks come to throw together.
#pragma once

#include <knd/core/error.hpp>
#include <knd/dist/untyped.hpp>

namespace knd::detail::mpi {

/// Throws unless MPI is between MPI_Init and MPI_Finalize.
void require_mpi(const char* operation);

class team {
 public:
  explicit team(MPI_Comm of_user);
  team(const team&) = delete;
  team& operator=(const team&) = delete;
  ~team();

  /// Throws on every rank unless the parts print alike on all.
  template <class Error, class... Parts>
  void require_same(const char* operation, const Parts&... parts) const {
    require_mpi(operation);
    std::ostringstream text;
    text << operation << " with ";
    (text << ... << parts);
    const std::string own = text.str();
    if (is_same_everywhere(own)) return;
    const std::string first = broadcast(own, 0);
    together(*this, operation, [&] {
      if (own != first) fail<Error>(operation, "rank 0 calls ", first, ", but another calls ", own);
    });
  }

  std::string broadcast(std::string text, int root) const;
  shape broadcast(shape values, int root) const;

  MPI_Comm comm = MPI_COMM_NULL;
  int rank = 0, size = 1;

 private:
  bool is_same_everywhere(const std::string& text) const;
};

}  // namespace knd::detail::mpi
