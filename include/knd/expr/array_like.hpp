// What an operation may take: arrays, expressions and C++ scalars.
#pragma once

#include <knd/core/convert.hpp>
#include <knd/core/operands.hpp>
#include <knd/core/space.hpp>
#include <knd/engine/run.hpp>
#include <memory>
#include <vector>

namespace knd {

template <class T, class Space = device>
class array;

template <class T>
class element;

namespace detail {

/// Marks array-likes. Each has value_type, space_type, eval(), and for the engine extents(),
/// node() and reads().
struct array_tag {};

}  // namespace detail

/// An array or an expression.
template <class X>
concept array_like = std::is_base_of_v<detail::array_tag, std::remove_cvref_t<X>>;

namespace detail {

template <class X>
inline constexpr bool is_array = false;
template <class T, class Space>
inline constexpr bool is_array<array<T, Space>> = true;

template <class X>
struct operand_traits {
  using value_type = X;
  using space_type = void;
  using promoted_as = std::conditional_t<number<X>, weak<X>, X>;
};

template <class T>
struct operand_traits<element<T>> : operand_traits<std::remove_const_t<T>> {};

template <array_like X>
struct operand_traits<X> {
  using value_type = typename X::value_type;
  using space_type = typename X::space_type;
  using promoted_as = value_type;
};

/// The element type of an array-like, or the type of a scalar.
template <class X>
using value_t = typename operand_traits<std::remove_cvref_t<X>>::value_type;

/// What an operand stands for in promote_t: scalars are weak.
template <class X>
using promoted_as = typename operand_traits<std::remove_cvref_t<X>>::promoted_as;

/// How the expressions of a space hold their operands and give their values. knd::dist specialises
/// it for arrays that are spread over processes, each of which works in the `local` space.
template <class Space>
struct space_traits {
  using local = Space;
  using reads = operands;
  template <class T>
  using array_type = array<T, Space>;
};

template <class Space>
using local_t = typename space_traits<Space>::local;

template <class Space>
using reads_t = typename space_traits<Space>::reads;

template <class X>
concept distributed =
    array_like<X> && !std::is_same_v<typename X::space_type, local_t<typename X::space_type>>;

template <class... Space>
struct common_space {
  using type = void;
};

template <class First, class... Rest>
struct common_space<First, Rest...> {
  using rest = typename common_space<Rest...>::type;
  static_assert(std::is_void_v<First> || std::is_void_v<rest> ||
                    std::is_same_v<local_t<First>, local_t<rest>>,
                "knd: the operands live in different spaces; use to_host or to_device");
  using type = std::conditional_t<std::is_void_v<First> || std::is_same_v<First, local_t<rest>>,
                                  rest, First>;
};

/// The one space of some operands.
template <class... X>
using space_t =
    typename common_space<typename operand_traits<std::remove_cvref_t<X>>::space_type...>::type;

/// Operands of an elementwise function: numbers and array-likes, with at least one of the latter.
template <class... X>
concept array_operands = (array_like<X> || ...) && ((array_like<X> || number<value_t<X>>) && ...);

struct piece_view;

/// Refers to any array-like of T. Arrays and expressions derive from it, and leave it unset, only
/// so that T and Space can be deduced from a list that mixes them: concatenate({a, 2 * b}).
template <class T, class Space>
class piece {
 public:
  piece() = default;
  template <array_like X>
  piece(const X& x);

 private:
  friend struct piece_view;
  const void* source_ = nullptr;
  piece_view (*describe_)(const void* source) = nullptr;
};

/// The members that arrays and expressions share.
template <class Derived, class T>
class readable : public array_tag {
 public:
  const knd::shape& shape() const { return self().extents(); }
  index_t shape(index_t axis) const { return shape()[resolve_axis(axis, ndim(), "shape")]; }
  int ndim() const { return shape().size(); }
  index_t size() const { return element_count(shape(), "size"); }

  /// The only element. The host waits for it.
  T item() const {
    require_one_element(shape(), "item");
    return read_item<T>(elements());
  }

  explicit operator bool() const {
    require_one_element(shape(), "bool");
    return convert<bool>(item());
  }

  /// Hidden by an array's subscript, so only expressions come here.
  template <class... Parts>
  const Derived& operator()(const Parts&... /*unused*/) const {
    static_assert(never<Parts...>,
                  "knd: an expression has no subscripts; subscript its operands, or its eval()");
    return self();
  }

  /// The elements in C order. The host waits for them.
  std::vector<T> to_vector() const {
    using stored = std::conditional_t<std::is_same_v<T, bool>, unsigned char, T>;
    const auto count = static_cast<std::size_t>(size());
    auto values = on_heap<stored>(count, [count] { return std::vector<stored>(count); });
    read_elements(elements(), values.data());
    if constexpr (std::is_same_v<T, bool>) {
      return on_heap<char>(count / 8, [&] { return std::vector<T>(values.begin(), values.end()); });
    } else {
      return values;
    }
  }

 private:
  readable() = default;
  friend Derived;
  const Derived& self() const { return static_cast<const Derived&>(*this); }

  strided elements() const {
    if constexpr (distributed<Derived>) {
      return self().eval().on_every_rank();
    } else {
      return self().eval().untyped();
    }
  }
};

}  // namespace detail
}  // namespace knd
