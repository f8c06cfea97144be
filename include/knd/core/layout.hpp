#pragma once

#include <Kokkos_Core.hpp>
#include <knd/core/shape.hpp>

namespace knd {

/// An mdspan layout whose strides may be negative or zero, which layout_stride forbids.
struct layout_signed_stride {
  template <class Extents>
  class mapping {
   public:
    using extents_type = Extents;
    using index_type = typename Extents::index_type;
    using size_type = typename Extents::size_type;
    using rank_type = typename Extents::rank_type;
    using layout_type = layout_signed_stride;
    using strides_type = Kokkos::Array<index_type, Extents::rank()>;

    mapping() = default;

    /// Offsets count from the lowest element, so they are never negative.
    KOKKOS_FUNCTION mapping(const Extents& extents, const strides_type& strides)
        : extents_(extents), strides_(strides) {
      bool empty = false;
      for (rank_type r = 0; r != Extents::rank(); ++r) {
        const index_type reach = (extents.extent(r) - 1) * strides[r];
        origin_ -= reach < 0 ? reach : 0;
        span_ += reach < 0 ? -reach : reach;
        empty = empty || extents.extent(r) == 0;
      }
      if (empty) origin_ = span_ = 0;
    }

    template <class... I>
      requires(sizeof...(I) == Extents::rank())
    KOKKOS_FORCEINLINE_FUNCTION index_type operator()(I... indices) const {
      index_type offset = origin_;
      [[maybe_unused]] rank_type r = 0;
      ((offset += static_cast<index_type>(indices) * strides_[r++]), ...);
      return offset;
    }

    KOKKOS_FUNCTION const Extents& extents() const { return extents_; }
    KOKKOS_FUNCTION index_type stride(rank_type r) const { return strides_[r]; }
    /// The offset of the element whose indices are all 0.
    KOKKOS_FUNCTION index_type origin() const { return origin_; }
    KOKKOS_FUNCTION index_type required_span_size() const { return span_; }

    KOKKOS_FUNCTION static constexpr bool is_always_unique() { return false; }
    KOKKOS_FUNCTION static constexpr bool is_always_exhaustive() { return false; }
    KOKKOS_FUNCTION static constexpr bool is_always_strided() { return true; }
    // The standard lets these two answer no when they cannot tell cheaply.
    KOKKOS_FUNCTION static constexpr bool is_unique() { return false; }
    KOKKOS_FUNCTION static constexpr bool is_exhaustive() { return false; }
    KOKKOS_FUNCTION static constexpr bool is_strided() { return true; }

    KOKKOS_FUNCTION friend bool operator==(const mapping& a, const mapping& b) {
      bool same = a.extents_ == b.extents_;
      for (rank_type r = 0; r != Extents::rank(); ++r) same = same && a.stride(r) == b.stride(r);
      return same;
    }

   private:
    Extents extents_{};
    strides_type strides_{};
    index_type origin_ = 0;
    index_type span_ = 1;
  };
};

/// An mdspan accessor whose handle is a Kokkos::View, and so keeps the memory alive.
template <class T, class MemorySpace>
struct owning_accessor {
  using element_type = T;
  using reference = T&;
  using data_handle_type = Kokkos::View<T*, MemorySpace>;
  using offset_policy = Kokkos::default_accessor<T>;

  KOKKOS_FORCEINLINE_FUNCTION T& access(const data_handle_type& memory, std::size_t i) const {
    return memory.data()[i];
  }
  KOKKOS_FUNCTION T* offset(const data_handle_type& memory, std::size_t i) const {
    return memory.data() + i;
  }
  KOKKOS_FUNCTION operator offset_policy() const { return {}; }
};

/// What array::mdspan returns.
template <class T, std::size_t Rank, class MemorySpace>
using strided_mdspan = Kokkos::mdspan<T, Kokkos::dextents<index_t, Rank>, layout_signed_stride,
                                      owning_accessor<T, MemorySpace>>;

}  // namespace knd
