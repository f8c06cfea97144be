// What a subscript with indices gives: an expression that gathers, and can be written to.
#pragma once

#include <knd/array/array.hpp>
#include <knd/array/picked_target.hpp>
#include <knd/array/picks.hpp>
#include <knd/engine/gather_kernels.hpp>

namespace knd {
namespace detail {

/// Keeps a huge size_t out of range, where a cast would make it count from the end.
struct saturate_index {
  KOKKOS_FORCEINLINE_FUNCTION index_t operator()(std::uint64_t index) const {
    return static_cast<index_t>(index) < 0 ? highest<index_t> : static_cast<index_t>(index);
  }
};

/// Indices of any integer type as the engine takes them.
template <class Index, class Space, class Indices>
strided indices_as(const Indices& indices, [[maybe_unused]] mode how = mode::raise) {
  if constexpr (std::is_same_v<Indices, list>) {
    return listed(indices);
  } else if constexpr (integer<Indices>) {
    return reshaped(listed(list(indices)), shape());
  } else {
    using given = typename Indices::value_type;
    static_assert(std::is_same_v<space_t<array<Index, Space>, Indices>, Space>);
    static_assert(integer<given>, "knd: indices must be integers; convert them with knd::astype");
    if constexpr (std::is_signed_v<given> && sizeof(given) == sizeof(Index)) {
      return indices.eval().untyped();
    } else if constexpr (sizeof(given) == sizeof(index_t)) {
      if (how == mode::wrap) return indices.eval().untyped();  // size_t(-1) is -1, as in NumPy
      return knd::map(saturate_index{}, indices).eval().untyped();
    } else {
      return knd::astype<Index>(indices).eval().untyped();
    }
  }
}

/// The narrowest type that the engine takes and that holds these indices.
template <class Indices>
using index_type_t =
    std::conditional_t<array_like<Indices> && (sizeof(value_t<Indices>) < 4 ||
                                               std::is_same_v<value_t<Indices>, std::int32_t>),
                       std::int32_t, index_t>;

/// A scalar, or values of any space, as an array of T in Space.
template <class T, class Space, class X>
strided values_for(const X& x) {
  if constexpr (array_like<X> && std::is_same_v<value_t<X>, T> &&
                std::is_same_v<space_t<X>, Space>) {
    return x.eval().untyped();
  } else {
    shape extents;
    if constexpr (array_like<X>) extents = x.shape();
    const array<T, Space> values(allocate(backend_of<Space>(), sizeof(T), extents, "assign"));
    values.assign(x);
    return values.untyped();
  }
}

}  // namespace detail

/// The elements that arrays of indices pick, lazily. It fuses into the expression around it.
template <class T, class Space, class Index>
class [[nodiscard]] gather_expression
    : public detail::readable<gather_expression<T, Space, Index>, T>,
      public detail::piece<T, Space> {
 public:
  using value_type = T;
  using space_type = Space;

  explicit gather_expression(detail::picks picked)
      : picked_(std::move(picked)), reads_(detail::reads_of_picks(picked_, "take")) {}
  gather_expression(const gather_expression&) = default;

  gather_expression& operator=(const gather_expression&) & = default;
  template <class X>
  void operator=(const X& /*unused*/) && {
    static_assert(detail::never<X>, "knd: take gives values, not a place; write to a(indices)");
  }

  array<T, Space> eval() const {
    reads_.list("eval");  // throws if it is stale
    return array<T, Space>(detail::gathered(picked_));
  }

  // For the engine.
  const knd::shape& extents() const { return picked_.first.extents; }
  detail::gather_node<T, Index> node() const { return {{picked_.pick}, {}}; }
  const detail::operands& reads() const { return reads_; }
  const detail::picks& picked() const { return picked_; }
  void write_to(const detail::strided& target) const {
    reads_.list("assign");
    detail::gather_into(target, picked_);
  }

 private:
  detail::picks picked_;
  detail::operands reads_;
};

/// a(indices): the same, but a write to it goes to the array.
template <class T, class Space, class Index>
class indexed_expression
    : public gather_expression<std::remove_const_t<T>, Space, Index>,
      public detail::picked_target<indexed_expression<T, Space, Index>, T, Space> {
  using target = detail::picked_target<indexed_expression, T, Space>;
  using values = gather_expression<std::remove_const_t<T>, Space, Index>;

 public:
  indexed_expression(detail::picks picked, bool of_temporary)
      : values(std::move(picked)), target(of_temporary) {
    indices_.add(this->picked().indices, "array");
  }
  indexed_expression(const indexed_expression&) = default;

  indexed_expression& operator=(const indexed_expression&) & = default;
  using target::operator=;

  /// Of two writes to one element, the later in C order stays.
  template <class X>
  void assign(const X& x) const {
    if constexpr (detail::check_write<T, true>()) {
      this->require_writable(indices_);
      detail::scatter(this->picked(), detail::values_for<T, Space>(x), "assign");
    }
  }

 private:
  detail::operands indices_;
};

}  // namespace knd
