// Lets a device kernel read an expression of any layout as one sequence, numbered in 64 bits.
#pragma once

#include <knd/core/operands.hpp>
#include <knd/engine/elementwise.hpp>

namespace knd::detail {

/// Granlund and Montgomery's division by a constant, exact for numbers that are not negative.
struct divider {
  divider() = default;
  explicit divider(index_t by);

  KOKKOS_FORCEINLINE_FUNCTION index_t quotient(index_t number) const {
    const auto n = static_cast<std::uint64_t>(number);
    const auto high = static_cast<std::uint64_t>(static_cast<__uint128_t>(n) * multiplier >> 64);
    return static_cast<index_t>((high + n) >> shift);
  }
  KOKKOS_FORCEINLINE_FUNCTION index_t remainder(index_t number) const {
    return number - quotient(number) * divisor;
  }

  index_t divisor = 1;
  std::uint64_t multiplier = 1;
  int shift = 0;
};

/// The axes that are left once the contiguous ones are merged, the fastest first.
struct flat_plan {
  heap_vector<std::uintptr_t> base;
  heap_vector<divider> extents;
  heap_vector<index_t> strides;  // one for each port, axis after axis
};

/// Numbers the elements with the axes in the order given.
flat_plan plan_flat(const shape& extents, std::span<const operand> reads,
                    const shape& slowest_first);

template <class Node>
class flat_reader {
 public:
  using value_type = typename Node::value_type;

  flat_reader(const Node& node, const flat_plan& plan)
      : rank_(static_cast<int>(plan.extents.size())), node_(node) {
    std::memcpy(base_, plan.base.data(), sizeof base_);
    std::memcpy(strides_, plan.strides.data(), plan.strides.size() * sizeof(index_t));
    for (std::size_t axis = 0; axis < plan.extents.size(); ++axis) {
      extents_[axis] = plan.extents[axis];
    }
  }

  /// Calls `use(s, element first + s * step)` for each s below Batch that is `wanted(s)`. All the
  /// loads are in flight before the first use.
  template <int Batch, class Wanted, class Use>
  KOKKOS_FORCEINLINE_FUNCTION void read(index_t first, index_t step, const Wanted& wanted,
                                        const Use& use) const {
    typename Node::inputs inputs[Batch] = {};
    if (rank_ == 1) {
      std::uintptr_t at[ports];
      start(at);
      advance(at, 0, first);
      KND_UNROLL
      for (int s = 0; s < Batch; ++s) {
        if (wanted(s)) inputs[s] = load(at);
        advance(at, 0, step);
      }
    } else {
      KND_UNROLL
      for (int s = 0; s < Batch; ++s) {
        if (wanted(s)) inputs[s] = locate_and_load(first + s * step);
      }
    }
    KND_UNROLL
    for (int s = 0; s < Batch; ++s) {
      if (wanted(s)) use(s, node_(inputs[s]));
    }
  }

  /// The same for every s below `count`. Whole batches of one stride take no test for each load.
  template <int Batch, class Use>
  KOKKOS_FORCEINLINE_FUNCTION void read_all(index_t first, index_t step, int count,
                                            const Use& use) const {
    constexpr int small_batch = Batch < 6 ? Batch : 6;
    int done = 0;
    const auto use_next = [&](int s, const value_type& x) { use(done + s, x); };
    if (rank_ == 1) {
      KND_NO_UNROLL
      for (; done + Batch <= count; done += Batch, first += Batch * step) {
        read<Batch>(first, step, [](int /*s*/) { return true; }, use_next);
      }
    }
    KND_NO_UNROLL
    for (; done < count; done += small_batch, first += small_batch * step) {
      read<small_batch>(first, step, [&](int s) { return s < count - done; }, use_next);
    }
  }

 private:
  static constexpr int ports = Node::arity;

  KOKKOS_FORCEINLINE_FUNCTION void start(std::uintptr_t (&at)[ports]) const {
    KND_UNROLL
    for (int k = 0; k < ports; ++k) at[k] = base_[k];
  }

  KOKKOS_FORCEINLINE_FUNCTION void advance(std::uintptr_t (&at)[ports], int axis,
                                           index_t steps) const {
    KND_UNROLL
    for (int k = 0; k < ports; ++k) at[k] += static_cast<std::uintptr_t>(steps * strides_[axis][k]);
  }

  KOKKOS_FORCEINLINE_FUNCTION static auto load(const std::uintptr_t (&at)[ports]) {
    std::byte* addresses[ports];
    KND_UNROLL
    for (int k = 0; k < ports; ++k) addresses[k] = reinterpret_cast<std::byte*>(at[k]);
    return Node::template load<false>(addresses, 0);
  }

  KOKKOS_FORCEINLINE_FUNCTION auto locate_and_load(index_t number) const {
    std::uintptr_t at[ports];
    start(at);
    KND_NO_UNROLL
    for (int axis = 0; axis < rank_ - 1; ++axis) {
      const index_t rest = extents_[axis].quotient(number);
      advance(at, axis, number - rest * extents_[axis].divisor);
      number = rest;
    }
    advance(at, rank_ - 1, number);
    return load(at);
  }

  int rank_;
  std::uintptr_t base_[ports];
  index_t strides_[max_rank][ports] = {};
  divider extents_[max_rank];
  Node node_;
};

/// For a host, which reads a dense copy instead. The kernel has no row if the node is an array.
template <class Space, class Node>
elementwise_kernel values_kernel(const char* label, const Node& node) {
  elementwise_kernel kernel{};
  kernel.label = label;
  kernel.node = &node;
  if constexpr (runs_on_host<Space> && !std::is_same_v<Node, leaf<typename Node::value_type>>) {
    kernel = kernel_for<Space>(label, node);
  }
  return kernel;
}

}  // namespace knd::detail
