// A formula that uses a named part twice holds two copies of it. Their types tell which part may be
// such; if the copies' constants and operands prove equal, a second kernel computes it once.
#pragma once

#include <cstring>
#include <knd/expr/nodes.hpp>

namespace knd::detail {

/// The functions in a node. Only an `apply` is looked into.
template <class Node>
inline constexpr int functions_in = 0;
template <class Function, class Indices, class... Children>
inline constexpr int functions_in<indexed_apply<Function, Indices, Children...>> =
    (1 + ... + functions_in<Children>);

template <class Part, class Node>
inline constexpr int copies_in = std::is_same_v<Part, Node> ? 1 : 0;
template <class Part, class Function, class Indices, class... Children>
inline constexpr int copies_in<Part, indexed_apply<Function, Indices, Children...>> =
    std::is_same_v<Part, indexed_apply<Function, Indices, Children...>>
        ? 1
        : (0 + ... + copies_in<Part, Children>);

/// A smaller part is not worth a kernel's compile time.
inline constexpr int fewest_shared_functions = 3;

template <class First, class... Rest>
struct largest_part {
  using type = First;
};
template <class First, class Second, class... Rest>
struct largest_part<First, Second, Rest...>
    : largest_part<std::conditional_t<(functions_in<Second> > functions_in<First>), Second, First>,
                   Rest...> {};

/// The largest part of Node that Root has twice, or void.
template <class Root, class Node>
struct repeated_part {
  using type = void;
};
template <class Root, class Function, class Indices, class... Children>
  requires(functions_in<indexed_apply<Function, Indices, Children...>> >= fewest_shared_functions)
struct repeated_part<Root, indexed_apply<Function, Indices, Children...>> {
  using node = indexed_apply<Function, Indices, Children...>;
  using type = std::conditional_t<
      (copies_in<node, Root> > 1 && node::arity > 0), node,
      typename largest_part<typename repeated_part<Root, Children>::type...>::type>;
};

/// Whether a formula may be a long function of one array. A stencil has a leaf for each operation.
template <class Node>
concept may_read_one_array =
    Node::arity >= 3 && functions_in<Node> >= Node::arity + fewest_shared_functions &&
    copies_in<leaf<typename Node::value_type>, Node> == Node::arity;

template <class Node, class Part = typename repeated_part<Node, Node>::type>
using shared_part = std::conditional_t<std::is_void_v<Part> && may_read_one_array<Node>,
                                       leaf<typename Node::value_type>, Part>;

/// Whether two nodes or functors hold the same values. Padding can only turn a yes into a no.
template <class T>
bool same_state(const T& a, const T& b) {
  return std::is_empty_v<T> || std::memcmp(&a, &b, sizeof a) == 0;  // NOLINT(*-memory-comparison)
}
template <class Function, std::size_t... I, class... Children>
bool same_state(const indexed_apply<Function, std::index_sequence<I...>, Children...>& a,
                const indexed_apply<Function, std::index_sequence<I...>, Children...>& b) {
  return same_state(a.function, b.function) &&
         (same_state(get<I>(a.children), get<I>(b.children)) && ...);
}

/// Finds the copies of a Part. This is the case of a node that has none, or is one.
template <class Part, class Node>
struct copies {
  using value = typename Part::value_type;
  using inputs = typename Node::inputs;
  static constexpr bool is_one = std::is_same_v<Node, Part>;

  /// Calls `visit(copy, its first port)` for each.
  template <class Visit>
  static void for_each([[maybe_unused]] const Node& node, [[maybe_unused]] int port,
                       [[maybe_unused]] const Visit& visit) {
    if constexpr (is_one) visit(node, port);
  }

  KOKKOS_FORCEINLINE_FUNCTION static value first(const Node& node, const inputs& loaded) {
    return node(loaded);
  }

  /// The node's value, given the part's.
  KOKKOS_FORCEINLINE_FUNCTION static auto given([[maybe_unused]] const value& part,
                                                [[maybe_unused]] const Node& node,
                                                [[maybe_unused]] const inputs& loaded) {
    if constexpr (is_one) {
      return part;
    } else {
      return node(loaded);
    }
  }
};

template <class Part, class Function, std::size_t... I, class... Children>
  requires((copies_in<Part, Children> + ... + 0) > 0)
struct copies<Part, indexed_apply<Function, std::index_sequence<I...>, Children...>> {
  using node_type = indexed_apply<Function, std::index_sequence<I...>, Children...>;
  using value = typename Part::value_type;
  using inputs = typename node_type::inputs;
  static constexpr auto holder = static_cast<std::size_t>(
      smallest(highest<int>, (copies_in<Part, Children> > 0 ? int{I} : highest<int>)...));

  template <class Visit>
  static void for_each(const node_type& node, int port, const Visit& visit) {
    (copies<Part, Children>::for_each(get<I>(node.children),
                                      port + node_type::template first_port<I>, visit),
     ...);
  }

  KOKKOS_FORCEINLINE_FUNCTION static value first(const node_type& node, const inputs& loaded) {
    const auto& child = get<holder>(node.children);
    return copies<Part, std::remove_cvref_t<decltype(child)>>::first(child, get<holder>(loaded));
  }

  KOKKOS_FORCEINLINE_FUNCTION static auto given(const value& part, const node_type& node,
                                                const inputs& loaded) {
    return node.function(
        copies<Part, Children>::given(part, get<I>(node.children), get<I>(loaded))...);
  }
};

/// A node that computes its first copy of Part for all. The compiler drops the others' loads.
template <class Part, class Node>
struct computing_once : Node {
  KOKKOS_FORCEINLINE_FUNCTION typename Node::value_type operator()(
      const typename Node::inputs& loaded) const {
    return copies<Part, Node>::given(copies<Part, Node>::first(*this, loaded), *this, loaded);
  }
};

template <class Node>
  requires(functions_in<Node> >= 2 * fewest_shared_functions && Node::arity <= 64 &&
           std::is_trivially_copyable_v<Node> && !std::is_void_v<shared_part<Node>>)
struct repeats<Node> {
  using part = shared_part<Node>;
  using shared = computing_once<part, Node>;

  static repeated_ports ports(const Node& node) {
    repeated_ports found{0, part::arity};
    const part* first = nullptr;
    copies<part, Node>::for_each(node, 0, [&](const part& copy, int port) {
      if (first == nullptr) first = &copy;
      if (!same_state(*first, copy)) found.count = 0;
      found.starts |= std::uint64_t{1} << port;
    });
    return found;
  }
};

}  // namespace knd::detail
