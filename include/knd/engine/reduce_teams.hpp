// The device kernel for long sums. Each thread folds its terms in registers, and the team then
// combines its threads' states in a fixed order. So does the last of several teams with theirs.
#pragma once

#include <knd/engine/reduce_threads.hpp>

namespace knd::detail {

/// A reducer as Kokkos::parallel_reduce wants it.
template <class Reducer>
struct kokkos_reducer {
  using reducer = kokkos_reducer;
  using value_type = typename Reducer::state;
  using result_view_type = Kokkos::View<value_type, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

  KOKKOS_FUNCTION void init(value_type& s) const { s = inner.identity(); }
  KOKKOS_FUNCTION void join(value_type& s, const value_type& more) const { inner.merge(s, more); }
  KOKKOS_FUNCTION value_type& reference() const { return total; }

  const Reducer& inner;
  value_type& total;
};

template <class Execution, class Node, class Reducer, bool FromStates>
struct reduce_teams {
  using folder = term_folder<Node, Reducer, FromStates>;
  using state = typename Reducer::state;

  static constexpr int bytes = Node::bytes + (sizeof(state) > 32 ? int{sizeof(state)} : 0);
  static constexpr std::uint32_t slot_count = bytes <= 4    ? 16
                                              : bytes <= 16 ? 8
                                              : bytes <= 64 ? 4
                                                            : 2;
  static constexpr std::uint32_t vector_length = 32;  // a part of a wider warp serves as well

  // Two sums halve the chain of dependent steps, during which no load is in flight.
  static constexpr std::uint32_t sum_count = sizeof(state) <= 8 ? 2 : 1;

  using bounds = Kokkos::LaunchBounds<256, bytes <= 16 ? 4 : 2>;  // as loads_in_flight
  using policy = Kokkos::TeamPolicy<Execution, bounds, light_weight>;

  using member_type = typename policy::member_type;

  /// A team's outputs, and its scratch memory: a row of states and a place in the result for each.
  struct share {
    std::uint32_t group, split, outputs, pitch;
    state* states;
    std::uint32_t* targets;
  };

  /// Has each thread put `fold(output, column)` in its output's row.
  template <class Fold>
  KOKKOS_FORCEINLINE_FUNCTION void fill_rows(const member_type& member, const share& own,
                                             const Fold& fold) const {
    Kokkos::parallel_for(
        Kokkos::TeamVectorRange(member, team.outputs * team.terms), [&](std::uint32_t lane) {
          const std::uint32_t width = team.outputs_adjacent ? team.outputs : team.terms;
          const std::uint32_t output = team.outputs_adjacent ? lane % width : lane / width;
          const std::uint32_t column = team.outputs_adjacent ? lane / width : lane % width;
          if (output < own.outputs) own.states[output * own.pitch + column] = fold(output, column);
        });
    member.team_barrier();
  }

  KOKKOS_FORCEINLINE_FUNCTION state fold_terms(const share& own, std::uint32_t output,
                                               std::uint32_t column) const {
    typename folder::offsets origin = {};
    terms.kept.advance(own.group * team.outputs + output, origin);
    if (column == 0) own.targets[output] = origin[0];

    state sums[sum_count];
    KND_UNROLL
    for (state& sum : sums) sum = terms.reducer.identity();
    KND_NO_UNROLL
    for (std::uint32_t term = own.split * team.terms + column; term < terms.reduced.size;
         term += team.splits * team.terms) {
      terms.template fold<slot_count>(origin, term, sums);
    }
    if constexpr (sum_count > 1) terms.reducer.merge(sums[0], sums[1]);
    return sums[0];
  }

  KOKKOS_FORCEINLINE_FUNCTION state fold_splits(const share& own, std::uint32_t output,
                                                std::uint32_t column) const {
    state total = terms.reducer.identity();
    KND_NO_UNROLL
    for (std::uint32_t split = column; split < team.splits; split += team.terms) {
      terms.reducer.merge(total, partial(split, own.targets[output]));
    }
    return total;
  }

  KOKKOS_FORCEINLINE_FUNCTION void join_rows(const member_type& member, const share& own,
                                             bool is_final) const {
    const auto emit = [&](std::uint32_t row, const state& total) {
      if (is_final) return terms.finish(own.targets[row], total);
      partial(own.split, own.targets[row]) = total;
      if (splits.arrivals != nullptr) Kokkos::memory_fence();
    };
    if (team.terms < vector_length) {
      Kokkos::parallel_for(Kokkos::TeamVectorRange(member, own.outputs), [&](std::uint32_t row) {
        const std::uint32_t first = row * own.pitch;
        state total = own.states[first];
        KND_NO_UNROLL
        for (std::uint32_t t = 1; t < team.terms; ++t) {
          terms.reducer.merge(total, own.states[first + t]);
        }
        emit(row, total);
      });
      return;
    }
    Kokkos::parallel_for(Kokkos::TeamThreadRange(member, own.outputs), [&](std::uint32_t row) {
      state total = terms.reducer.identity();
      Kokkos::parallel_reduce(
          Kokkos::ThreadVectorRange(member, team.terms),
          [&](std::uint32_t t, state& sum) {
            terms.reducer.merge(sum, own.states[row * own.pitch + t]);
          },
          kokkos_reducer<Reducer>{terms.reducer, total});
      Kokkos::single(Kokkos::PerThread(member), [&] { emit(row, total); });
    });
  }

  /// Whether all the group's other splits are done. The last leaves the count at zero again.
  KOKKOS_FORCEINLINE_FUNCTION bool arrives_last(const member_type& member, const share& own) const {
    std::uint32_t& earlier = own.targets[team.outputs];
    member.team_barrier();
    Kokkos::single(Kokkos::PerTeam(member), [&] {
      std::uint32_t* const count = splits.arrivals + own.group;
      // Kokkos' atomics are relaxed, and ThreadSanitizer does not follow the fences around them.
      KOKKOS_IF_ON_HOST((earlier = __atomic_fetch_add(count, 1U, __ATOMIC_ACQ_REL);))
      KOKKOS_IF_ON_DEVICE((earlier = Kokkos::atomic_fetch_add(count, 1U);))
      if (earlier + 1 < team.splits) return;
      splits.arrivals[own.group] = 0;
      Kokkos::memory_fence();
    });
    member.team_barrier();
    return earlier + 1 == team.splits;
  }

  KOKKOS_FUNCTION void operator()(const member_type& member) const {
    const auto rank = static_cast<std::uint32_t>(member.league_rank());
    share own;
    own.split = rank / team.groups;
    own.group = rank - own.split * team.groups;
    own.outputs = Kokkos::min(team.outputs, terms.kept.size - own.group * team.outputs);
    own.pitch = team.terms | 1U;  // odd, to spread a column over the banks
    const auto& scratch = member.team_scratch(0);
    own.states = static_cast<state*>(
        scratch.get_shmem_aligned(sizeof(state) * team.outputs * own.pitch, 16));
    own.targets = static_cast<std::uint32_t*>(
        scratch.get_shmem_aligned((team.outputs + 1) * sizeof(std::uint32_t), 4));

    fill_rows(member, own, [&](std::uint32_t output, std::uint32_t column) {
      return fold_terms(own, output, column);
    });
    KND_NO_UNROLL
    for (bool is_final = splits.states == nullptr;; is_final = true) {
      join_rows(member, own, is_final);
      if (FromStates || is_final || splits.arrivals == nullptr || !arrives_last(member, own))
        return;
      fill_rows(member, own, [&](std::uint32_t output, std::uint32_t column) {
        return fold_splits(own, output, column);
      });
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION state& partial(std::uint32_t split, std::uint32_t output) const {
    return reinterpret_cast<state*>(
        splits.states)[split * splits.stride + static_cast<std::int32_t>(output)];
  }

  static void launch(const reduce_kernel& kernel, const reduce_plan& plan) {
    constexpr bool is_cpu = Kokkos::SpaceAccessibility<Execution, Kokkos::HostSpace>::accessible;
    const index_t threads = ceil_div(index_t{plan.team.outputs} * plan.team.terms, vector_length);
    policy teams(current_instance<Execution>(),
                 static_cast<int>(plan.team.groups * plan.team.splits),
                 is_cpu ? 1 : static_cast<int>(threads), vector_length);
    teams.set_scratch_size(0, Kokkos::PerTeam(plan.scratch_bytes));
    Kokkos::parallel_for(kernel.values.label, teams,
                         reduce_teams{plan.team, plan.splits, folder(kernel, plan)});
  }

  team_shape team;
  split_plan splits;
  folder terms;
};

}  // namespace knd::detail
