// A reducer is a small functor with:
//   input, state, result     the types of a term, of a partial result, and of the final one
//   indexed                  whether absorb uses the term's position, in C order over the axes
//   identity()               the state of no terms
//   absorb(s, x, position)   adds a term to s
//   merge(s, t)              adds state t to s; terms and states arrive in no particular order
//   finish(s, count)         the result of `count` terms
//   fold(row)                optional: the state of a term_row, for the host to vectorise
//   column_reducer           optional: what stands in for it, or for each part of a complex term,
//                            where the host folds many outputs at once
//   displaces(x, y)          optional: whether term x takes the place of an earlier extreme y
//   absorb_batch(s, x, n)    optional, if has_absorb_batch: adds an array's first n terms at once
//   extreme, ties(x, y)      optional: only terms that tie with this reducer's result can matter
#pragma once

#include <knd/engine/elementwise.hpp>
#include <knd/engine/reduce_loops.hpp>
#include <knd/engine/reduce_teams.hpp>

namespace knd::detail {

/// Describes a reduction to the planners. The node and the reducer must outlive the description.
template <class Space, class Node, class Reducer>
reduce_kernel reduce_kernel_for(const char* label, const Node& node, const Reducer& reducer) {
  using state = typename Reducer::state;
  using loops = reduce_loops<Reducer>;
  static_assert(std::is_same_v<typename Node::value_type, typename Reducer::input>);
  static_assert(sizeof(state) <= 4096, "knd: a reduction's value is limited to 4096 bytes");

  reduce_kernel kernel{};
  kernel.reducer = &reducer;
  kernel.value_size = sizeof(typename Reducer::input);
  kernel.state_size = sizeof(state);
  kernel.result_size = sizeof(typename Reducer::result);
  kernel.indexed = Reducer::indexed;
  kernel.values.label = label;
  kernel.values.node = &node;
  kernel.clear = &loops::clear;
  kernel.finish = &loops::finish;
  if constexpr (runs_on_host<Space>) {
    if constexpr (!std::is_same_v<Node, leaf<typename Reducer::input>>) {
      kernel.values = kernel_for<Space>(label, node);
    }
    kernel.fold_rows = &loops::fold_rows;
    kernel.fold_columns = &loops::fold_columns;
    kernel.merge = &loops::merge;
  } else {
    using alone = reduce_threads<execution_t<Space>, Node, Reducer>;
    using terms = reduce_teams<execution_t<Space>, Node, Reducer, false>;
    using states = reduce_teams<execution_t<Space>, leaf<state>, Reducer, true>;
    kernel.fold_alone = {&alone::launch, alone::slot_count};
    kernel.fold_terms = {&terms::launch, terms::slot_count};
    kernel.fold_states = {&states::launch, states::slot_count};
  }
  return kernel;
}

}  // namespace knd::detail
