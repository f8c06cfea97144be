#pragma once

#include <knd/engine/kokkos_backend.hpp>
#include <knd/expr/array_like.hpp>
#include <knd/expr/repeats.hpp>

namespace knd {

/// A lazy elementwise computation. It owns its operands, and runs as one kernel.
template <class Node, class Space>
class [[nodiscard]] expression
    : public detail::readable<expression<Node, Space>, typename Node::value_type>,
      public detail::piece<typename Node::value_type, Space> {
 public:
  using value_type = typename Node::value_type;
  using space_type = Space;
  using array_type = typename detail::space_traits<Space>::template array_type<value_type>;

  expression(const Node& node, detail::reads_t<Space> reads)
      : node_(node), reads_(std::move(reads)) {}
  expression(const expression&) = default;

  /// A name rebinds. Assigning to a temporary would lose the write, so it does not compile.
  expression& operator=(const expression&) & = default;
  template <class X>
  void operator=(const X& /*unused*/) && {
    static_assert(detail::never<X>, "knd: an expression cannot be written to; only an array can");
  }

  /// The values, in a new array.
  array_type eval() const {
    return array_type(evaluate(detail::backend_of<Space>(), sizeof(value_type),
                               detail::kernel_for<Space>("knd::eval", node_), reads_));
  }

  // For the engine.
  const knd::shape& extents() const { return reads_.extents(); }
  const Node& node() const { return node_; }
  const detail::reads_t<Space>& reads() const { return reads_; }

 private:
  Node node_;
  detail::reads_t<Space> reads_;
};

namespace detail {

/// The node that gives an operand's values as To.
template <class To, class X>
auto node_as(const X& x, const char* operation) {
  if constexpr (array_like<X>) {
    return converted<To>(x.node());
  } else {
    return constant<To>{convert_scalar<To, value_t<X>>(x, operation)};
  }
}

/// The arrays that some operands read, in order. Throws unless they broadcast together.
template <class... X>
auto reads_of(const char* operation, const X&... x) {
  reads_t<space_t<X...>> reads;
  const auto add = [&]<class One>(const One& one) {
    if constexpr (array_like<One>) reads.add(one.reads(), operation);
  };
  (add(x), ...);
  return reads;
}

template <class Space, class Node>
expression<Node, Space> make_expression(const Node& node, reads_t<Space> reads) {
  return {node, std::move(reads)};
}

/// `function` of the operands, each converted to its entry in To.
template <class... To, class Function, class... X>
auto apply_as(const char* operation, const Function& function, const X&... x) {
  return make_expression<space_t<X...>>(make_apply(function, node_as<To>(x, operation)...),
                                        reads_of(operation, x...));
}

/// The values first + sum(index * steps) over `extents`, which take no memory.
template <class Space>
expression<counter, Space> counting(const shape& extents, const shape& steps, index_t first,
                                    const char* operation) {
  operands reads;
  reads.add_counter(extents, steps, first, operation);
  return {counter{}, std::move(reads)};
}

}  // namespace detail

/// `function` of the operands' elements, with broadcasting. It must be a pure function of its
/// arguments, since it may be called more than once for an element.
template <class Function, class... X>
auto map(const Function& function, const X&... x) {
  static_assert((array_like<X> || ...), "knd: map needs at least one array or expression");
  if constexpr (requires { function(std::declval<detail::value_t<X>>()...); }) {
    using result = std::remove_cvref_t<decltype(function(std::declval<detail::value_t<X>>()...))>;
    static_assert(!std::is_void_v<result>, "knd: map's functor must return the result's element");
    return detail::apply_as<detail::value_t<X>...>("map", function, x...);
  } else {
    static_assert(detail::never<Function>,
                  "knd: map's functor must be const and take one element of each operand");
  }
}

/// The elements converted to T, lazily. A float becomes an integer by truncation, saturating at
/// the type's ends, and NaN becomes 0. A complex number becomes a real one by its real part.
template <class T, array_like X>
auto astype(const X& x) {
  return detail::make_expression<typename X::space_type>(detail::node_as<T>(x, "astype"),
                                                         detail::reads_of("astype", x));
}

}  // namespace knd
