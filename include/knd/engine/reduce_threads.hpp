// What the device's reduction kernels share, and the simpler of them: short sums, one to a slot.
#pragma once

#include <knd/core/space.hpp>
#include <knd/engine/ports.hpp>
#include <knd/engine/walk.hpp>

namespace knd::detail {

/// One thread's fold of its terms. With FromStates, these are the states of an earlier pass.
template <class Node, class Reducer, bool FromStates>
struct term_folder {
  using state = typename Reducer::state;

  // The ports: the output, counted in elements; the inputs; the term's position, if it is wanted.
  static constexpr bool indexed = Reducer::indexed && !FromStates;
  static constexpr int ports = 1 + Node::arity + (indexed ? 1 : 0);
  using addressing = slots<ports, 1>;
  using offsets = typename addressing::offsets;

  term_folder(const reduce_kernel& kernel, const reduce_plan& plan)
      : count(plan.count),
        slot(plan.slots),
        kept(plan.kept),
        reduced(plan.reduced),
        node(node_of(kernel)),
        reducer(*static_cast<const Reducer*>(kernel.reducer)) {}

  static Node node_of([[maybe_unused]] const reduce_kernel& kernel) {
    if constexpr (FromStates) {
      return Node{};
    } else {
      return *static_cast<const Node*>(kernel.values.node);
    }
  }

  /// Adds step `term` of the reduced walk to the sums, which the slots take in turn.
  template <std::uint32_t Slots, std::uint32_t Sums>
  KOKKOS_FORCEINLINE_FUNCTION void fold(const offsets& origin, std::uint32_t term,
                                        state (&sums)[Sums]) const {
    offsets offset;
    KND_UNROLL
    for (int k = 0; k < addressing::width; ++k) offset[k] = origin[k];
    reduced.advance(term, offset);
    if (!slot.holds(offset, 0)) return;

    typename Node::inputs inputs[Slots];
    KND_UNROLL
    for (std::uint32_t s = 0; s < Slots; ++s) {
      inputs[s] = Node::template load<false>(slot.safe_addresses(offset, s).data() + 1, 0);
    }
    KND_UNROLL
    for (std::uint32_t s = 0; s < Slots; ++s) {
      const auto value = node(inputs[s]);
      state sum = sums[s % Sums];
      if constexpr (FromStates) {
        reducer.merge(sum, value);
      } else {
        const auto position = reinterpret_cast<index_t>(slot.addresses(offset, s)[ports - 1]);
        reducer.absorb(sum, value, indexed ? position : 0);
      }
      if (s == 0 || slot.holds(offset, s)) sums[s % Sums] = sum;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void finish(std::uint32_t output, const state& total) const {
    auto* const results = reinterpret_cast<typename Reducer::result*>(slot.base[0]);
    results[static_cast<std::int32_t>(output)] = reducer.finish(total, count);
  }

  index_t count;
  addressing slot;
  walk<addressing::width> kept, reduced;
  Node node;
  Reducer reducer;
};

template <class Execution, class Node, class Reducer>
struct reduce_threads {
  using folder = term_folder<Node, Reducer, false>;
  using state = typename Reducer::state;

  static constexpr int held = Node::bytes + static_cast<int>(sizeof(state));
  static constexpr std::uint32_t slot_count = held <= 64 ? 4 : 2;

  KOKKOS_FUNCTION void operator()(std::uint32_t thread) const {
    typename folder::offsets origin = {};
    terms.kept.advance(thread, origin);
    state sums[slot_count];
    KND_UNROLL
    for (state& sum : sums) sum = terms.reducer.identity();
    KND_NO_UNROLL
    for (std::uint32_t term = 0; term < terms.reduced.size; ++term) {
      terms.template fold<slot_count>(origin, term, sums);
    }
    KND_UNROLL
    for (std::uint32_t s = 0; s < slot_count; ++s) {
      if (terms.slot.holds(origin, s)) terms.finish(origin[0] + s * terms.slot.step[0], sums[s]);
    }
  }

  static void launch(const reduce_kernel& kernel, const reduce_plan& plan) {
    Kokkos::parallel_for(kernel.values.label, thread_range<Execution>(plan.kept.size),
                         reduce_threads{folder(kernel, plan)});
  }

  folder terms;
};

}  // namespace knd::detail
