// New arrays made of others, given in braces or as any range. The pieces have one element type.
#pragma once

#include <knd/array/array.hpp>
#include <knd/engine/stitch.hpp>

namespace knd {
namespace detail {

/// A piece with its type erased: an array's elements, or an expression and the way to write it.
struct piece_view {
  template <array_like X>
  static piece_view of(const X& x) {
    if constexpr (is_array<X>) {
      return {&x.shape(), &x.untyped(), nullptr, nullptr};
    } else {
      return {&x.shape(), nullptr, &x, [](const void* erased, const strided& target) {
                write_within<value_t<X>>(target, *static_cast<const X*>(erased));
              }};
    }
  }

  template <class T, class Space>
  static piece_view of_listed(const piece<T, Space>& listed) {
    return listed.describe_(listed.source_);
  }

  const shape* extents;
  const strided* elements;
  const void* expression;
  void (*write)(const void* expression, const strided& target);
};

template <class T, class Space>
template <array_like X>
piece<T, Space>::piece(const X& x)
    : source_(&x),
      describe_([](const void* erased) { return piece_view::of(*static_cast<const X*>(erased)); }) {
  static_assert(std::is_same_v<value_t<X>, T> && std::is_same_v<space_t<X>, Space>,
                "knd: the pieces must have the result's type and space; use astype or to_device");
}

enum class joining : std::uint8_t {
  concatenate,
  concat,
  stack,
  vstack,
  hstack,
  dstack,
  column_stack
};

strided joined(backend& where, int itemsize, std::span<const piece_view> pieces, joining how,
               index_t axis, word_stitcher on_device);

template <class Range>
using item_of = std::remove_cvref_t<decltype(*std::declval<const Range&>().begin())>;

template <class Range>
concept array_range = array_like<item_of<Range>>;

template <class T, class Space, class Range>
array<T, Space> join(const Range& pieces, joining how, index_t axis) {
  if constexpr (!std::is_lvalue_reference_v<decltype(*pieces.begin())>) {
    heap_vector<item_of<Range>> kept;
    for (auto&& one : pieces) kept.push_back(std::move(one));
    return join<T, Space>(kept, how, axis);
  } else {
    heap_vector<piece_view> views;
    for (const auto& one : pieces) {
      if constexpr (array_range<Range>) {
        views.push_back(piece_view::of(one));
      } else {
        views.push_back(piece_view::of_listed(one));
      }
    }
    return array<T, Space>(
        joined(backend_of<Space>(), sizeof(T), views, how, axis, &stitch_words<Space>));
  }
}

template <array_range Range>
auto join_range(const Range& pieces, joining how, index_t axis) {
  return join<value_t<item_of<Range>>, space_t<item_of<Range>>>(pieces, how, axis);
}

}  // namespace detail

#define KND_JOINING(name, chosen_axis, ...)                                                 \
  template <class T, class Space>                                                           \
  array<T, Space> name(std::initializer_list<detail::piece<T, Space>> pieces __VA_OPT__(, ) \
                           __VA_ARGS__) {                                                   \
    return detail::join<T, Space>(pieces, detail::joining::name, chosen_axis);              \
  }                                                                                         \
  template <detail::array_range Range>                                                      \
  auto name(const Range& pieces __VA_OPT__(, ) __VA_ARGS__) {                               \
    return detail::join_range(pieces, detail::joining::name, chosen_axis);                  \
  }

/// Along an axis that the pieces have.
KND_JOINING(concatenate, axis, index_t axis = 0)
KND_JOINING(concat, axis, index_t axis = 0)
/// Along a new axis.
KND_JOINING(stack, axis, index_t axis = 0)
/// Along axis 0, with vectors as rows.
KND_JOINING(vstack, 0)
/// Along axis 1, but vectors end to end.
KND_JOINING(hstack, 1)
/// Along axis 2, with matrices as planes.
KND_JOINING(dstack, 2)
/// Along axis 1, with vectors as columns.
KND_JOINING(column_stack, 1)

#undef KND_JOINING

}  // namespace knd
