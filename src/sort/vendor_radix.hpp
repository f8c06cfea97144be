// One set of names for the radix sorts of CUB and rocPRIM, which take the same arguments.
#pragma once

#include <Kokkos_Macros.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cub/device/device_radix_sort.cuh>
#else
#include <rocprim/device/device_radix_sort.hpp>
#endif

namespace knd::detail {

struct radix {
#ifdef KOKKOS_ENABLE_CUDA
  static constexpr const char* name = "CUB";
  template <class T>
  using buffers = cub::DoubleBuffer<T>;

  static auto* current(auto& two) { return two.Current(); }
  static auto sort_keys(auto&&... given) { return cub::DeviceRadixSort::SortKeys(given...); }
  static auto sort_pairs(auto&&... given) { return cub::DeviceRadixSort::SortPairs(given...); }
#else
  static constexpr const char* name = "rocPRIM";
  template <class T>
  using buffers = rocprim::double_buffer<T>;

  static auto* current(auto& two) { return two.current(); }
  static auto sort_keys(auto&&... given) { return rocprim::radix_sort_keys(given...); }
  static auto sort_pairs(auto&&... given) { return rocprim::radix_sort_pairs(given...); }
#endif
};

}  // namespace knd::detail
