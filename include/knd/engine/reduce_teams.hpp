// The one device kernel of a reduction. Each thread folds its terms in registers, and the team
// then combines its threads' states in a fixed order.
#pragma once

#include <knd/core/space.hpp>
#include <knd/engine/ports.hpp>
#include <knd/engine/walk.hpp>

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

/// With FromStates, the terms are the partial states of an earlier pass.
template <class Execution, class Node, class Reducer, bool FromStates>
struct reduce_teams {
  using state = typename Reducer::state;
  using policy = Kokkos::TeamPolicy<Execution, Kokkos::LaunchBounds<256>, light_weight>;
  using member_type = typename policy::member_type;

  // The ports: the output, counted in elements; the inputs; the term's position, if it is wanted.
  static constexpr bool indexed = Reducer::indexed && !FromStates;
  static constexpr int ports = 1 + Node::arity + (indexed ? 1 : 0);
  using addressing = slots<ports, 1>;
  using offsets = typename addressing::offsets;

  static constexpr int held = Node::bytes + static_cast<int>(sizeof(state));
  static constexpr std::uint32_t slot_count = held <= 20 ? 8 : held <= 64 ? 4 : 2;

  /// Where a thread's first output goes, and its place along the axis of the slots.
  struct target {
    std::uint32_t offset, position;
  };

  KOKKOS_FORCEINLINE_FUNCTION void fold_terms(const offsets& origin, std::uint32_t first,
                                              std::uint32_t last, state (&sums)[slot_count]) const {
    KND_NO_UNROLL
    for (std::uint32_t term = first; term < last; term += team.terms) {
      offsets offset;
      KND_UNROLL
      for (int k = 0; k < addressing::width; ++k) offset[k] = origin[k];
      reduced.advance(term, offset);
      typename Node::inputs inputs[slot_count];
      KND_UNROLL
      for (std::uint32_t s = 0; s < slot_count; ++s) {
        if (!slot.holds(offset, s)) continue;
        inputs[s] = Node::template load<false>(slot.addresses(offset, s).data() + 1, 0);
      }
      KND_UNROLL
      for (std::uint32_t s = 0; s < slot_count; ++s) {
        if (!slot.holds(offset, s)) continue;
        if constexpr (FromStates) {
          reducer.merge(sums[s], inputs[s]);
        } else {
          const auto position = reinterpret_cast<index_t>(slot.addresses(offset, s)[ports - 1]);
          reducer.absorb(sums[s], node(inputs[s]), indexed ? position : 0);
        }
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void emit(const target& first, std::uint32_t s, std::uint32_t split,
                                        const state& total) const {
    if (first.position + s * slot.step[ports] >= slot.limit[0]) return;
    const index_t at = static_cast<std::int32_t>(first.offset + s * slot.step[0]);
    if (split_stride != 0) {
      reinterpret_cast<state*>(slot.base[0])[split * split_stride + at] = total;
    } else {
      reinterpret_cast<typename Reducer::result*>(slot.base[0])[at] = reducer.finish(total, count);
    }
  }

  KOKKOS_FUNCTION void operator()(const member_type& member) const {
    const auto rank = static_cast<std::uint32_t>(member.league_rank());
    const std::uint32_t split = rank / team.groups;
    const std::uint32_t group = rank - split * team.groups;
    const std::uint32_t rows = team.kept_slots * team.outputs;
    const std::uint32_t pitch = team.terms | 1U;  // odd, to spread a column over the banks
    const auto& scratch = member.team_scratch(0);
    auto* const shared =
        static_cast<state*>(scratch.get_shmem_aligned(rows * pitch * sizeof(state), 16));
    auto* const targets =
        static_cast<target*>(scratch.get_shmem_aligned(team.outputs * sizeof(target), 8));

    Kokkos::parallel_for(
        Kokkos::TeamVectorRange(member, team.outputs * team.terms), [&](std::uint32_t lane) {
          const std::uint32_t width = team.outputs_adjacent ? team.outputs : team.terms;
          const std::uint32_t output = team.outputs_adjacent ? lane % width : lane / width;
          const std::uint32_t term = team.outputs_adjacent ? lane / width : lane % width;
          const bool active = group * team.outputs + output < kept.size;
          offsets origin = {};
          kept.advance(group * team.outputs + output, origin);
          if (term == 0) targets[output] = {origin[0], active ? origin[ports] : slot.limit[0]};

          state sums[slot_count];
          KND_UNROLL
          for (state& sum : sums) sum = reducer.identity();
          const std::uint32_t first = split * team.chunk;
          fold_terms(origin, first + term,
                     active ? Kokkos::min(first + team.chunk, reduced.size) : 0, sums);

          state* const mine = shared + output * pitch + term;
          KND_UNROLL
          for (std::uint32_t s = 1; s < slot_count; ++s) {
            if (team.kept_slots == 1) {
              reducer.merge(sums[0], sums[s]);
            } else {
              mine[s * team.outputs * pitch] = sums[s];
            }
          }
          *mine = sums[0];
        });
    member.team_barrier();

    if (team.terms < vector_length) {
      Kokkos::parallel_for(Kokkos::TeamVectorRange(member, rows), [&](std::uint32_t row) {
        state total = shared[row * pitch];
        KND_NO_UNROLL
        for (std::uint32_t t = 1; t < team.terms; ++t)
          reducer.merge(total, shared[row * pitch + t]);
        emit(targets[row % team.outputs], row / team.outputs, split, total);
      });
      return;
    }
    Kokkos::parallel_for(Kokkos::TeamThreadRange(member, rows), [&](std::uint32_t row) {
      state total = reducer.identity();
      Kokkos::parallel_reduce(
          Kokkos::ThreadVectorRange(member, team.terms),
          [&](std::uint32_t t, state& sum) { reducer.merge(sum, shared[row * pitch + t]); },
          kokkos_reducer<Reducer>{reducer, total});
      Kokkos::single(Kokkos::PerThread(member),
                     [&] { emit(targets[row % team.outputs], row / team.outputs, split, total); });
    });
  }

  static void launch(const reduce_kernel& kernel, const team_plan& plan) {
    constexpr bool is_cpu = Kokkos::SpaceAccessibility<Execution, Kokkos::HostSpace>::accessible;
    const index_t threads = ceil_div(index_t{plan.team.outputs} * plan.team.terms, vector_length);
    policy teams(current_instance<Execution>(),
                 static_cast<int>(plan.team.groups * plan.team.splits),
                 is_cpu ? 1 : static_cast<int>(threads), vector_length);
    teams.set_scratch_size(0, Kokkos::PerTeam(plan.scratch_bytes));
    const auto terms = [&] {
      if constexpr (FromStates) {
        return Node{};
      } else {
        return *static_cast<const Node*>(kernel.values.node);
      }
    };
    Kokkos::parallel_for(
        kernel.values.label, teams,
        reduce_teams{plan.team, plan.count, plan.split_stride, addressing(plan.slots),
                     walk<addressing::width>(plan.kept), walk<addressing::width>(plan.reduced),
                     terms(), *static_cast<const Reducer*>(kernel.reducer)});
  }

  static constexpr std::uint32_t vector_length = 32;  // a part of a wider warp serves as well

  team_shape team;
  index_t count, split_stride;
  addressing slot;
  walk<addressing::width> kept, reduced;
  Node node;
  Reducer reducer;
};

}  // namespace knd::detail
