// Several elementwise results from one kernel.
#pragma once

#include <knd/array/array.hpp>
#include <knd/expr/operators.hpp>
#include <knd/ops/creation.hpp>
#include <tuple>

namespace knd {
namespace detail {

/// A write that has not happened yet.
template <class T, class Space, class Node>
struct [[nodiscard("nothing is written until this is passed to knd::fuse")]] assignment {
  strided target;
  expression<Node, Space> values;
};

struct bundle {
  template <class... T>
  KOKKOS_FORCEINLINE_FUNCTION outputs<T...> operator()(const T&... value) const {
    return {{{value}...}};
  }
};

/// An array whose assignment operators describe a write instead of doing it.
template <class T, class Space>
class [[nodiscard]] deferred_target {
 public:
  explicit deferred_target(array<T, Space> target) : target_(std::move(target)) {}
  deferred_target(const deferred_target&) = delete;
  void operator=(const deferred_target&) = delete;

  template <class X>
  auto operator=(const X& x) const {  // NOLINT(misc-unconventional-assign-operator)
    using item = std::remove_const_t<T>;
    static_assert(std::is_same_v<space_t<array<T, Space>, X>, Space>);
    check_write<T, array_like<X> ? same_kind<value_t<X>, item> : scalar_for<value_t<X>, item>>();
    const auto node = node_as<item>(x, "fuse");
    return assignment<item, Space, std::remove_const_t<decltype(node)>>{
        target_.untyped(), {node, reads_of("fuse", x)}};
  }

#define KND_DEFERRED_UPDATE(symbol)             \
  template <class X>                            \
  auto operator symbol## = (const X& x) const { \
    return *this = target_ symbol x;            \
  }
  KND_DEFERRED_UPDATE(+)
  KND_DEFERRED_UPDATE(-)
  KND_DEFERRED_UPDATE(*)
  KND_DEFERRED_UPDATE(/)
  KND_DEFERRED_UPDATE(%)
  KND_DEFERRED_UPDATE(&)
  KND_DEFERRED_UPDATE(|)
  KND_DEFERRED_UPDATE(^)
  KND_DEFERRED_UPDATE(<<)
  KND_DEFERRED_UPDATE(>>)
#undef KND_DEFERRED_UPDATE

 private:
  array<T, Space> target_;
};

template <class... X>
void write_together(std::span<const strided> targets, const operands& reads, const X&... values) {
  const auto node = make_apply(bundle{}, values.node()...);
  assign(targets, kernel_for<space_t<X...>>("knd::fuse", node), reads);
}

}  // namespace detail

/// The left side of an assignment for knd::fuse. Its `=` writes the elements, and never rebinds.
template <array_like X>
auto into(X&& target) {
  static_assert(detail::is_array<std::remove_cvref_t<X>>,
                "knd: fuse writes into arrays and their views only");
  detail::require_updatable<X>(target);
  return detail::deferred_target(std::forward<X>(target));
}

/// Runs assignments to arrays of one shape as one kernel, as if every input were read first:
/// fuse(into(u) += dt * v, into(v) -= dt * u).
template <class... T, class... Space, class... Node>
  requires(sizeof...(T) > 0)
void fuse(const detail::assignment<T, Space, Node>&... each) {
  const detail::strided targets[] = {each.target...};
  detail::write_together(targets, detail::reads_of("fuse", each.values...), each.values...);
}

/// Evaluates expressions in one kernel, into a tuple of new arrays of their broadcast shape.
template <array_like... X>
  requires(sizeof...(X) > 0)
std::tuple<detail::array_of<X>...> fuse(const X&... x) {
  const detail::operands reads = detail::reads_of("fuse", x...);
  const auto write = [&](const detail::array_of<X>&... result) {
    const detail::strided targets[] = {result.untyped()...};
    detail::write_together(targets, reads, x...);
    return std::tuple(result...);
  };
  detail::backend& where = detail::backend_of<detail::space_t<X...>>();
  return write(detail::array_of<X>(
      detail::allocate_like(where, sizeof(detail::value_t<X>), reads, "fuse"))...);
}

}  // namespace knd
