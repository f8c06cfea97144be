// The inner nodes of an expression. engine/ports.hpp has the leaves, and says what a node is.
#pragma once

#include <knd/core/convert.hpp>
#include <knd/engine/elementwise.hpp>

namespace knd::detail {

template <class Function, class Indices, class... Children>
struct indexed_apply;

template <class Function, std::size_t... I, class... Children>
struct indexed_apply<Function, std::index_sequence<I...>, Children...> {
  using value_type = std::remove_cvref_t<decltype(std::declval<const Function&>()(
      std::declval<typename Children::value_type>()...))>;
  using inputs = tuple<typename Children::inputs...>;
  static constexpr int arity = (0 + ... + Children::arity);
  static constexpr int bytes = (0 + ... + Children::bytes);
  static constexpr int narrowest = smallest(lane_size<value_type>, Children::narrowest...);

  template <std::size_t Child>
  static constexpr int first_port = (0 + ... + (I < Child ? Children::arity : 0));

  template <bool InRows>
  KOKKOS_FORCEINLINE_FUNCTION static inputs load(std::byte* const* ports, index_t i) {
    return {{Children::template load<InRows>(ports + first_port<I>, i)}...};
  }

  KOKKOS_FORCEINLINE_FUNCTION value_type operator()(const inputs& loaded) const {
    return function(get<I>(children)(get<I>(loaded))...);
  }

  Function function;
  tuple<Children...> children;
};

/// A function of the values of other nodes.
template <class Function, class... Children>
using apply = indexed_apply<Function, std::index_sequence_for<Children...>, Children...>;

template <class Function, class... Children>
apply<Function, Children...> make_apply(const Function& function, const Children&... children) {
  return {function, {{children}...}};
}

/// A function takes its children's shortcuts, if it can take them all.
template <class Function, std::size_t... I, class... Children>
  requires(shortcut<Children>::exists || ...)
struct shortcut<indexed_apply<Function, std::index_sequence<I...>, Children...>> {
  static constexpr bool exists = true;
  static bool applies(const apply<Function, Children...>& node) {
    return (shortcut<Children>::applies(get<I>(node.children)) && ...);
  }
  static auto take(const apply<Function, Children...>& node) {
    return make_apply(node.function, shortcut<Children>::take(get<I>(node.children))...);
  }
};

template <class To>
struct convert_to {
  template <class From>
  KOKKOS_FORCEINLINE_FUNCTION To operator()(const From& x) const {
    return convert<To>(x);
  }
};

/// The node's values as To.
template <class To, class Node>
auto converted(const Node& node) {
  if constexpr (std::is_same_v<To, typename Node::value_type>) {
    return node;
  } else {
    return make_apply(convert_to<To>{}, node);
  }
}

}  // namespace knd::detail
