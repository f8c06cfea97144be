// The device kernel for long sums. Each thread folds its terms in registers, and the team then
// combines its threads' states in a fixed order.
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

  KOKKOS_FUNCTION void operator()(const typename policy::member_type& member) const {
    const auto rank = static_cast<std::uint32_t>(member.league_rank());
    const std::uint32_t split = rank / team.groups;
    const std::uint32_t first_output = (rank - split * team.groups) * team.outputs;
    const std::uint32_t outputs = Kokkos::min(team.outputs, terms.kept.size - first_output);
    const std::uint32_t pitch = team.terms | 1U;  // odd, to spread a column over the banks
    const auto& scratch = member.team_scratch(0);
    auto* const shared =
        static_cast<state*>(scratch.get_shmem_aligned(sizeof(state) * team.outputs * pitch, 16));
    auto* const targets = static_cast<std::uint32_t*>(
        scratch.get_shmem_aligned(team.outputs * sizeof(std::uint32_t), 4));

    Kokkos::parallel_for(
        Kokkos::TeamVectorRange(member, team.outputs * team.terms), [&](std::uint32_t lane) {
          const std::uint32_t width = team.outputs_adjacent ? team.outputs : team.terms;
          const std::uint32_t output = team.outputs_adjacent ? lane % width : lane / width;
          const std::uint32_t column = team.outputs_adjacent ? lane / width : lane % width;
          if (output >= outputs) return;
          typename folder::offsets origin = {};
          terms.kept.advance(first_output + output, origin);
          if (column == 0) targets[output] = origin[0];

          state sums[sum_count];
          KND_UNROLL
          for (state& sum : sums) sum = terms.reducer.identity();
          KND_NO_UNROLL
          for (std::uint32_t term = split * team.terms + column; term < terms.reduced.size;
               term += team.splits * team.terms) {
            terms.template fold<slot_count>(origin, term, sums);
          }
          if constexpr (sum_count > 1) terms.reducer.merge(sums[0], sums[1]);
          shared[output * pitch + column] = sums[0];
        });
    member.team_barrier();

    if (team.terms < vector_length) {
      Kokkos::parallel_for(Kokkos::TeamVectorRange(member, outputs), [&](std::uint32_t row) {
        const std::uint32_t first = row * pitch;
        state total = shared[first];
        KND_NO_UNROLL
        for (std::uint32_t t = 1; t < team.terms; ++t) {
          terms.reducer.merge(total, shared[first + t]);
        }
        emit(targets[row], split, total);
      });
      return;
    }
    Kokkos::parallel_for(Kokkos::TeamThreadRange(member, outputs), [&](std::uint32_t row) {
      state total = terms.reducer.identity();
      Kokkos::parallel_reduce(
          Kokkos::ThreadVectorRange(member, team.terms),
          [&](std::uint32_t t, state& sum) { terms.reducer.merge(sum, shared[row * pitch + t]); },
          kokkos_reducer<Reducer>{terms.reducer, total});
      Kokkos::single(Kokkos::PerThread(member), [&] { emit(targets[row], split, total); });
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void emit(std::uint32_t output, std::uint32_t split,
                                        const state& total) const {
    if (split_stride == 0) {
      terms.finish(output, total);
    } else {
      auto* const partials = reinterpret_cast<state*>(terms.slot.base[0]);
      partials[split * split_stride + static_cast<std::int32_t>(output)] = total;
    }
  }

  static void launch(const reduce_kernel& kernel, const reduce_plan& plan) {
    constexpr bool is_cpu = Kokkos::SpaceAccessibility<Execution, Kokkos::HostSpace>::accessible;
    const index_t threads = ceil_div(index_t{plan.team.outputs} * plan.team.terms, vector_length);
    policy teams(current_instance<Execution>(),
                 static_cast<int>(plan.team.groups * plan.team.splits),
                 is_cpu ? 1 : static_cast<int>(threads), vector_length);
    teams.set_scratch_size(0, Kokkos::PerTeam(plan.scratch_bytes));
    Kokkos::parallel_for(kernel.values.label, teams,
                         reduce_teams{plan.team, plan.split_stride, folder(kernel, plan)});
  }

  team_shape team;
  index_t split_stride;
  folder terms;
};

}  // namespace knd::detail
