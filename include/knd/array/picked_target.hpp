#pragma once

#include <knd/array/array.hpp>

namespace knd::detail {

/// What the results of a(indices) and a(mask) share: `=` on a temporary calls their `assign`.
template <class Derived, class T, class Space>
class picked_target {
 public:
  picked_target& operator=(const picked_target&) & = default;

  template <class X>
  void operator=(const X& x) && {
    static_assert(std::is_same_v<space_t<array<T, Space>, X>, Space>);
    static_cast<const Derived&>(*this).assign(x);
  }
  void operator=(std::initializer_list<nested<std::remove_const_t<T>>> items) && {
    static_cast<const Derived&>(*this).assign(array<std::remove_const_t<T>, Space>(items));
  }

 private:
  friend Derived;
  explicit picked_target(bool of_temporary) : of_temporary_(of_temporary) {}
  picked_target(const picked_target&) = default;

  /// Throws if the write would be lost, or if what picks the elements has changed since it did.
  void require_writable(const operands& pickers) const {
    if (of_temporary_) fail_lost_write();
    pickers.list("assign");
  }

  bool of_temporary_;
};

}  // namespace knd::detail
