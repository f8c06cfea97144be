// A scan gives a reducer's result after every term. The reducer (see engine/reduce.hpp) has no
// members, one type for its input and its result, and no use for positions or counts. It may add:
//   scan_row(out, in, n, carry)  the results of a dense row, for the host to vectorise
#pragma once

#include <knd/engine/kokkos_backend.hpp>
#include <knd/engine/scan_loops.hpp>
#include <knd/engine/scan_teams.hpp>

namespace knd::detail {

template <class Space, class Reducer, class Node>
strided scan_with(const char* operation, const char* label, const Node& node, const operands& reads,
                  std::optional<index_t> axis) {
  static_assert(std::is_same_v<typename Node::value_type, typename Reducer::result>);
  const Reducer reducer{};
  scan_kernel kernel{};
  kernel.values = values_kernel<Space>(label, node);
  kernel.value_size = sizeof(typename Reducer::result);
  kernel.state_size = sizeof(typename Reducer::state);
  kernel.reducer = &reducer;
  if constexpr (runs_on_host<Space>) {
    kernel.scan = &scan_loops<Reducer>::scan;
    kernel.total = &scan_loops<Reducer>::total;
    kernel.clear = &reduce_loops<Reducer>::clear;
    kernel.merge = &reduce_loops<Reducer>::merge;
    kernel.may_contract = is_complex<typename Reducer::result>;
  } else {
    using teams = scan_teams<execution_t<Space>, Node, Reducer>;
    kernel.launch = &teams::launch;
    kernel.longest_run = teams::longest_run;
  }
  return scan(backend_of<Space>(), kernel, reads, axis, operation);
}

}  // namespace knd::detail
