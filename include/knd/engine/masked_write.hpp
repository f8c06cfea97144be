// A write that touches only the elements that a mask chooses, so that other threads and instances
// may write the rest meanwhile.
#pragma once

#include <knd/core/operands.hpp>
#include <knd/engine/kernels.hpp>
#include <knd/engine/ports.hpp>

namespace knd::detail {

template <class T>
struct value_if {
  T value;
  bool chosen;
};

template <class T>
struct store<value_if<T>> : store<T> {
  KOKKOS_FORCEINLINE_FUNCTION static void put(std::byte* const* ports, index_t i,
                                              const value_if<T>& x) {
    if (x.chosen) store<T>::put(ports, i, x.value);
  }
};

/// The root of such a kernel. A device stores the chosen values itself. A host's loop gives rows of
/// values and of flags, from which compiled code moves them.
template <bool OnHost>
struct flag_value {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(bool chosen, const T& value) const {
    if constexpr (OnHost) {
      return outputs<T, bool>{{{value}, {chosen}}};
    } else {
      return value_if<T>{value, chosen};
    }
  }
};

/// Whether a kernel that writes each element of `target` in turn could change what it reads later.
bool would_clash(const strided& target, const operands& reads);

/// Runs a kernel whose root is a flag_value. No table among `reads` may overlap the target.
void assign_where(const strided& target, const elementwise_kernel& kernel, const operands& reads);

}  // namespace knd::detail
