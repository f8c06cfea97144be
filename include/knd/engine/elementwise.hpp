// The one kernel that an elementwise expression instantiates: a vector loop for a host, or a
// parallel_for for a device. Layouts, broadcasting and threads are the planners' business.
#pragma once

#include <knd/core/space.hpp>
#include <knd/engine/packed_bytes.hpp>
#include <knd/engine/ports.hpp>
#include <knd/engine/walk.hpp>

namespace knd::detail {

/// A node that is much simpler for some values of its constants specialises this, with
/// applies(node) and take(node). A branch inside the host's loop would keep it from vectorising.
template <class Node>
struct shortcut {
  static constexpr bool exists = false;
  static bool applies(const Node& /*node*/) { return true; }
  static const Node& take(const Node& node) { return node; }  // NOLINT(*-ref-from-parameter)
};

/// A node that may hold copies of one part specialises this, with ports(node) and the type of a
/// node that is `shared`.
template <class Node>
struct repeats {};

template <class Node>
concept has_repeats = requires { typename repeats<Node>::shared; };

/// The kernel's node is a Source, from which a Node is made.
template <class Node, class Source = Node>
struct elementwise_loop {
  using out = store<typename Node::value_type>;
  static constexpr int ports = out::count + Node::arity;

  // Whole vectors only, so that no scalar remainder is compiled, and an element's value does not
  // depend on its place in a row. A row's tail is computed twice, which effects would not survive.
  static constexpr int granule =
      out::count == 0 ? 1 : 64 / smallest(out::narrowest, Node::narrowest);

  KOKKOS_FORCEINLINE_FUNCTION static void element(const Node& node, std::byte* const* at,
                                                  index_t i) {
    out::put(at, i, node(Node::template load<true>(at + out::count, i)));
  }

  [[gnu::flatten]] static void row(const void* erased, std::byte* const* port, index_t count) {
    // Local copies, which the compiler knows that no store can change.
    using local = std::conditional_t<std::is_trivially_copyable_v<Node>, const Node, const Node&>;
    local node{*static_cast<const Source*>(erased)};
    if constexpr (shortcut<Node>::exists) {
      if (shortcut<Node>::applies(node)) {
        const auto simpler = shortcut<Node>::take(node);
        return elementwise_loop<std::remove_const_t<decltype(simpler)>>::row(&simpler, port, count);
      }
    }
    // One by one: the caller has just stored them so, and a wider load would wait for all its
    // stores.
    std::byte* at[ports];
    for (int k = 0; k < ports; ++k) at[k] = static_cast<std::byte* const volatile*>(port)[k];
    if constexpr (out::count == 0) {
      for (index_t i = 0; i < count; ++i) element(node, at, i);
    } else {
      for (index_t first = 0, length = count;; first = count - granule, length = granule) {
        length &= -index_t{granule};
#pragma omp simd
        for (index_t i = 0; i < length; ++i) element(node, at, first + i);
        if (first + length == count) return;
      }
    }
  }
};

/// A node that loops may take all of a thread's slots through its loop together.
template <class Node>
concept computes_in_step = Node::has_in_step;

template <class Node>
struct elementwise_threads {
  using out = store<typename Node::value_type>;
  using addressing = slots<out::count + Node::arity, slot_plan::guards>;

  // Enough bytes in flight to fill the memory system, and few enough to stay in registers.
  static constexpr int bytes = out::bytes + Node::bytes;
  static constexpr bool is_tiny = out::bytes == 1 && Node::bytes > 0 && bytes <= 3;
  static constexpr bool is_narrow = bytes <= 8 || (out::bytes <= 4 && bytes <= 24);
  static constexpr std::uint32_t slot_count = is_tiny ? 16 : is_narrow ? 8 : bytes <= 96 ? 4 : 2;

  KOKKOS_FUNCTION void operator()(std::uint32_t thread) const {
    typename addressing::offsets offset = {};
    threads.advance(thread, offset);
    if (!slot.inside(offset)) return;

    typename Node::inputs inputs[slot_count];
    typename Node::value_type values[slot_count];
    KND_UNROLL
    for (std::uint32_t s = 0; s < slot_count; ++s) {
      inputs[s] = Node::template load<false>(slot.safe_addresses(offset, s).data() + out::count, 0);
    }
    if constexpr (computes_in_step<Node>) {
      node.in_step(inputs, values);
    } else {
      KND_UNROLL
      for (std::uint32_t s = 0; s < slot_count; ++s) {
        if (out::count > 0 || slot.holds(offset, s)) values[s] = node(inputs[s]);
      }
    }
    KND_UNROLL
    for (std::uint32_t s = 0; s < slot_count; ++s) {
      out::put(slot.safe_addresses(offset, s).data(), 0, values[s]);
    }
  }

  template <class Execution, class Source = Node>
  static void launch(const elementwise_kernel& kernel, const walk_plan& walk_of_threads,
                     const slot_plan& plan) {
    Kokkos::parallel_for(
        kernel.label, thread_range<Execution, loads_in_flight>(walk_of_threads.size),
        elementwise_threads{addressing(plan), walk<addressing::width>(walk_of_threads),
                            Node{*static_cast<const Source*>(kernel.node)}});
  }

  addressing slot;
  walk<addressing::width> threads;
  Node node;
};

/// Describes a node to the planners. The node must outlive the description.
template <class Execution, bool OnHost, class Node>
elementwise_kernel describe_elementwise(const char* label, const Node& node) {
  if constexpr (OnHost) {
    using loop = elementwise_loop<Node>;
    elementwise_kernel kernel{label, &node, &loop::row, loop::granule, nullptr, 0};
    if constexpr (has_repeats<Node> && !shortcut<Node>::exists) {
      kernel.repeated = repeats<Node>::ports(node);
      kernel.row_shared = &elementwise_loop<typename repeats<Node>::shared, Node>::row;
    }
    return kernel;
  } else {
    using threads = elementwise_threads<Node>;
    elementwise_kernel kernel{
        label, &node, nullptr, 0, &threads::template launch<Execution>, threads::slot_count};
    if constexpr (works_on_bytes<Node>) {
      using packed = elementwise_threads<packed_bytes<Node>>;
      kernel.launch_packed = &packed::template launch<Execution, Node>;
      kernel.packed_slots = packed::slot_count;
    } else if constexpr (has_repeats<Node>) {
      kernel.repeated = repeats<Node>::ports(node);
      kernel.launch_shared =
          &elementwise_threads<typename repeats<Node>::shared>::template launch<Execution, Node>;
    }
    return kernel;
  }
}

template <class Space, class Node>
elementwise_kernel kernel_for(const char* label, const Node& node) {
  return describe_elementwise<execution_t<Space>, runs_on_host<Space>>(label, node);
}

}  // namespace knd::detail
