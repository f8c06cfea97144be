// How a device thread finds its elements. The planner keeps every offset within 32 bits.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstring>
#include <knd/core/space.hpp>
#include <knd/engine/kernels.hpp>

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define KND_UNROLL _Pragma("unroll")
#define KND_NO_UNROLL _Pragma("unroll 1")
#else
#define KND_UNROLL
#define KND_NO_UNROLL
#endif

namespace knd::detail {

/// Reads a number as digits of mixed radix, each of which moves N offsets by its strides.
template <int N>
struct walk {
  struct digit {
    std::uint32_t radix, multiplier, shift;  // the last two divide by the radix
    std::uint32_t stride[N];
  };

  explicit walk(const walk_plan& plan)
      : size(plan.size), count(static_cast<int>(plan.digits.size()) / (3 + N)) {
    std::memcpy(digits, plan.digits.data(), plan.digits.size() * sizeof(std::uint32_t));
  }

  KOKKOS_FORCEINLINE_FUNCTION void advance(std::uint32_t number, std::uint32_t (&offset)[N]) const {
    KND_NO_UNROLL
    for (int d = 1; d < count; ++d) {
      const digit& next = digits[d];
      const auto high = static_cast<std::uint32_t>(std::uint64_t{number} * next.multiplier >> 32);
      const std::uint32_t rest = (high + number) >> next.shift;
      const std::uint32_t position = number - rest * next.radix;
      KND_UNROLL
      for (int k = 0; k < N; ++k) offset[k] += position * next.stride[k];
      number = rest;
    }
    KND_UNROLL
    for (int k = 0; k < N; ++k) offset[k] += number * digits[0].stride[k];
  }

  KOKKOS_FORCEINLINE_FUNCTION const digit& fastest() const { return digits[count > 1 ? 1 : 0]; }

  std::uint32_t size;
  int count;
  digit digits[max_digits] = {};  // the most significant, which needs no division; then the least
};

/// A port's address, `bytes` on. A counter's is no object's, so the sum is one of integers, except
/// where nvcc needs to see a pointer to know that it is one to global memory.
KOKKOS_FORCEINLINE_FUNCTION std::byte* moved(std::byte* at, index_t bytes) {
#ifdef __CUDA_ARCH__
  return at + bytes;
#else
  return reinterpret_cast<std::byte*>(reinterpret_cast<std::uintptr_t>(at) +
                                      static_cast<std::uintptr_t>(bytes));
#endif
}

/// `first + count * step`, where the step is signed.
KOKKOS_FORCEINLINE_FUNCTION std::byte* stepped(std::byte* first, std::uint32_t count,
                                               std::uint32_t step) {
#ifdef __CUDA_ARCH__
  // nvcc would widen the step first, and then multiply in 64 bits.
  index_t distance = 0;
  asm("mul.wide.s32 %0, %1, %2;" : "=l"(distance) : "r"(count), "r"(step));
  return moved(first, distance);
#else
  return moved(first, index_t{count} * static_cast<std::int32_t>(step));
#endif
}

/// The addresses of one thread's slots, given the offsets of its first.
template <int Ports, int Guards>
struct slots {
  static constexpr int width = Ports + Guards;
  using offsets = std::uint32_t[width];

  explicit slots(const slot_plan& plan) {
    std::memcpy(static_cast<void*>(base), plan.base.data(), Ports * sizeof(std::uintptr_t));
    std::memcpy(step, plan.step.data(), sizeof step);
    std::memcpy(limit, plan.limit, sizeof limit);
  }

  /// Whether the first slot lies inside the array.
  KOKKOS_FORCEINLINE_FUNCTION bool inside(const offsets& offset) const {
    bool all = true;
    KND_UNROLL
    for (int g = 0; g < Guards; ++g) all &= offset[Ports + g] < limit[g];
    return all;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool holds(const offsets& offset, std::uint32_t slot) const {
    return offset[Ports] + slot * step[Ports] < limit[0];
  }

  KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<std::byte*, Ports> addresses(const offsets& offset,
                                                                         std::uint32_t slot) const {
    Kokkos::Array<std::byte*, Ports> at;
    KND_UNROLL
    for (int k = 0; k < Ports; ++k) {
      at[k] = stepped(moved(base[k], static_cast<std::int32_t>(offset[k])), slot, step[k]);
    }
    return at;
  }

  /// A slot past the end stands for the first. That is far cheaper than a condition on each load.
  KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<std::byte*, Ports> safe_addresses(
      const offsets& offset, std::uint32_t slot) const {
    return addresses(offset, holds(offset, slot) ? slot : 0);
  }

  std::byte* base[Ports];
  std::uint32_t step[Ports + 1];
  std::uint32_t limit[Guards];
};

/// Without it, Kokkos may pass a large functor through constant memory, and wait to do so.
using light_weight = Kokkos::Experimental::WorkItemProperty::HintLightWeight_t;

/// These bounds grant registers. Without them, nvcc saves some by issuing one load at a time.
using loads_in_flight = Kokkos::LaunchBounds<128, 4>;

/// Threads on the current instance, numbered in the type of their count.
template <class Execution, class Bounds = Kokkos::LaunchBounds<>, class Index>
auto thread_range(Index threads) {
  return Kokkos::RangePolicy<Execution, Kokkos::IndexType<Index>, light_weight, Bounds>(
      current_instance<Execution>(), Index{0}, threads);
}

}  // namespace knd::detail
