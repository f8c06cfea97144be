// What the device's reduction kernels share, and the simpler of them: short sums, one to a slot.
#pragma once

#include <knd/core/space.hpp>
#include <knd/engine/ports.hpp>
#include <knd/engine/walk.hpp>

namespace knd::detail {

template <class Reducer>
concept seeks_extreme = requires { typename Reducer::extreme; };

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

  KOKKOS_FORCEINLINE_FUNCTION void locate(const offsets& origin, std::uint32_t term,
                                          offsets& offset) const {
    KND_UNROLL
    for (int k = 0; k < addressing::width; ++k) offset[k] = origin[k];
    reduced.advance(term, offset);
  }

  /// Adds step `term` of the reduced walk to the sums, which the slots take in turn.
  template <std::uint32_t Slots, std::uint32_t Sums>
  KOKKOS_FORCEINLINE_FUNCTION void fold(const offsets& origin, std::uint32_t term,
                                        state (&sums)[Sums]) const {
    offsets offset;
    locate(origin, term, offset);
    if (!slot.holds(offset, 0)) return;

    typename Node::inputs inputs[Slots];
    KND_UNROLL
    for (std::uint32_t s = 0; s < Slots; ++s) {
      inputs[s] = Node::template load<false>(slot.safe_addresses(offset, s).data() + 1, 0);
    }
    if constexpr (Sums < Slots && indexed && seeks_extreme<Reducer>) {
      absorb_extreme(offset, inputs, sums[0]);
    } else if constexpr (!FromStates && absorbs_batches<Reducer>) {
      typename Node::value_type values[Slots];
      int held = 0;
      KND_UNROLL
      for (std::uint32_t s = 0; s < Slots; ++s) {
        values[s] = node(inputs[s]);
        held += slot.holds(offset, s) ? 1 : 0;
      }
      reducer.absorb_batch(sums[0], values, held);
    } else {
      KND_UNROLL
      for (std::uint32_t s = 0; s < Slots; ++s) {
        state sum = sums[s % Sums];
        if constexpr (FromStates) {
          reducer.merge(sum, inputs[s]);
        } else {
          reducer.absorb(sum, node(inputs[s]), position(offset, s));
        }
        if (s == 0 || slot.holds(offset, s)) sums[s % Sums] = sum;
      }
    }
  }

  /// Finds the value first, so that only one position is worked out and compared.
  template <std::uint32_t Slots>
  KOKKOS_FORCEINLINE_FUNCTION void absorb_extreme(const offsets& offset,
                                                  const typename Node::inputs (&inputs)[Slots],
                                                  state& sum) const {
    typename Node::value_type values[Slots];
    auto best = values[0] = node(inputs[0]);
    KND_UNROLL
    for (std::uint32_t s = 1; s < Slots; ++s) {
      values[s] = node(inputs[s]);
      typename Reducer::extreme().merge(best, values[s]);
    }
    std::uint32_t tied = 0;
    KND_UNROLL
    for (std::uint32_t s = 0; s < Slots; ++s) {
      if (both(Reducer::ties(values[s], best), slot.holds(offset, s))) tied |= 1U << s;
    }
    namespace bits = Kokkos::Experimental;
    const bool backwards = static_cast<std::int32_t>(slot.step[ports - 1]) < 0;
    const int first =
        backwards ? 31 - bits::countl_zero_builtin(tied) : bits::countr_zero_builtin(tied);
    reducer.absorb(sum, best, position(offset, static_cast<std::uint32_t>(first)));
  }

  KOKKOS_FORCEINLINE_FUNCTION index_t position(const offsets& offset, std::uint32_t s) const {
    return indexed ? reinterpret_cast<index_t>(slot.addresses(offset, s)[ports - 1]) : 0;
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

  // Each slot holds its inputs, their addresses and a state in registers.
  static constexpr int held = Node::bytes + 8 * Node::arity + static_cast<int>(sizeof(state));
  static constexpr std::uint32_t slot_count = held <= 80 ? 4 : held <= 160 ? 2 : 1;

  /// Adds the terms from `first` to the end of the fastest reduced axis, which are a stride apart.
  KOKKOS_FORCEINLINE_FUNCTION void fold_run(const typename folder::offsets& origin,
                                            std::uint32_t first, state (&sums)[slot_count]) const {
    typename folder::offsets offset;
    terms.locate(origin, first, offset);
    Kokkos::Array<std::byte*, folder::ports> at[slot_count];
    KND_UNROLL
    for (std::uint32_t s = 0; s < slot_count; ++s) at[s] = terms.slot.safe_addresses(offset, s);
    const auto& run = terms.reduced.fastest();
    KND_NO_UNROLL
    for (std::uint32_t left = run.radix; left > 0; --left) {
      typename Node::inputs inputs[slot_count];
      KND_UNROLL
      for (std::uint32_t s = 0; s < slot_count; ++s) {
        inputs[s] = Node::template load<false>(at[s].data() + 1, 0);
      }
      KND_UNROLL
      for (std::uint32_t s = 0; s < slot_count; ++s) {
        const auto position = reinterpret_cast<index_t>(at[s].data()[folder::ports - 1]);
        terms.reducer.absorb(sums[s], terms.node(inputs[s]), folder::indexed ? position : 0);
        KND_UNROLL
        for (int k = 1; k < folder::ports; ++k) {
          at[s][k] = moved(at[s][k], static_cast<std::int32_t>(run.stride[k]));
        }
      }
    }
  }

  KOKKOS_FUNCTION void operator()(std::uint32_t thread) const {
    typename folder::offsets origin = {};
    terms.kept.advance(thread, origin);
    if (!terms.slot.holds(origin, 0)) return;
    state sums[slot_count];
    KND_UNROLL
    for (state& sum : sums) sum = terms.reducer.identity();
    KND_NO_UNROLL
    for (std::uint32_t term = 0; term < terms.reduced.size; term += terms.reduced.fastest().radix) {
      fold_run(origin, term, sums);
    }
    KND_UNROLL
    for (std::uint32_t s = 0; s < slot_count; ++s) {
      if (terms.slot.holds(origin, s)) terms.finish(origin[0] + s * terms.slot.step[0], sums[s]);
    }
  }

  static void launch(const reduce_kernel& kernel, const reduce_plan& plan) {
    Kokkos::parallel_for(kernel.values.label,
                         thread_range<Execution, loads_in_flight>(plan.kept.size),
                         reduce_threads{folder(kernel, plan)});
  }

  folder terms;
};

}  // namespace knd::detail
