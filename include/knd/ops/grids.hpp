// New arrays whose values follow from their indices.
#pragma once

#include <knd/expr/division.hpp>
#include <knd/ops/creation.hpp>
#include <knd/ops/reshape.hpp>

namespace knd {

/// meshgrid's first two axes: y and then x, as in an image; or in the arguments' order.
enum class indexing : std::uint8_t { xy, ij };

namespace detail {

template <class T, class Exact>
struct even_steps {
  KOKKOS_FORCEINLINE_FUNCTION T operator()(index_t i) const {
    const Exact value = choose(i == last, stop, step * static_cast<double>(i) * scale + start);
    if constexpr (integer<T>) {
      return convert<T>(scalar::floor(value));
    } else {
      return convert<T>(value);
    }
  }

  Exact start, stop, step;
  // 1, unless the step would underflow. It also keeps a fused multiply-add from skipping the
  // product's rounding, so the values are NumPy's to the bit.
  double scale;
  index_t last;
};

/// The fewest indices that a functor can be called with; 0 if there is no such number.
template <class Function, class... Index>
constexpr int index_count() {
  if constexpr (sizeof...(Index) == max_rank) {
    return 0;
  } else if constexpr (std::is_invocable_v<const Function&, index_t, Index...>) {
    return 1 + static_cast<int>(sizeof...(Index));
  } else {
    return index_count<Function, index_t, Index...>();
  }
}

/// A shape of `rank` axes that has `value` on one, and `elsewhere` on the rest.
inline shape on_axis(int rank, int axis, index_t value, index_t elsewhere) {
  shape result;
  for (int k = 0; k < rank; ++k) result.push_back(k == axis ? value : elsewhere);
  return result;
}

template <class Space, class Function, int... Axis>
auto map_indices(const shape& extents, const Function& function,
                 std::integer_sequence<int, Axis...> /*axes*/) {
  return knd::map(function, counting<Space>(extents, on_axis(extents.size(), Axis, 1, 0), 0,
                                            "from_function")...);
}

template <class Arguments, std::size_t... I>
auto grids_of(const Arguments& x, indexing layout, std::index_sequence<I...> /*each*/) {
  constexpr int rank = sizeof...(I);
  const auto axis = [&](int k) { return layout == indexing::xy && rank > 1 && k < 2 ? 1 - k : k; };
  shape extents = on_axis(rank, 0, 1, 1);
  ((extents[axis(I)] = std::get<I>(x).size()), ...);
  const auto spread = [&](const auto& line, int k) {
    const auto turned = knd::reshape(line, on_axis(rank, axis(k), line.size(), 1));
    return knd::copy(knd::broadcast_to(turned, extents), order::c);
  };
  return std::tuple(spread(std::get<I>(x), I)...);
}

}  // namespace detail

/// `count` evenly spaced values. Without T, they are double, or complex if a bound is.
template <class T = void, class Space = device, detail::number Start, detail::number Stop>
auto linspace(Start start, Stop stop, index_t count = 50, bool endpoint = true) {
  using exact = promote_t<double, Start, Stop>;
  if (count < 0) detail::fail<value_error>("linspace", "the count ", count, " is negative");
  const auto first = detail::convert<exact>(start);
  const auto end = detail::convert<exact>(stop);
  const index_t gaps = endpoint ? count - 1 : count;
  const double divisor = gaps > 0 ? static_cast<double>(gaps) : 1;
  const double scale = (end - first) / divisor == exact(0) ? 0x1p-128 : 1;
  const detail::even_steps<detail::given_or<T, exact>, exact> values{
      first, end, (end - first) / scale / divisor, scale, gaps > 0 ? gaps : -1};
  return map(values, detail::counting<Space>(shape(count), shape(1), 0, "linspace")).eval();
}

/// function(i, j, ...) at each index. Without T, the array has the type that it returns.
template <class T = void, class Space = device, class Function>
auto from_function(const shape& extents, const Function& function) {
  constexpr int rank = detail::index_count<Function>();
  static_assert(rank > 0, "knd: from_function's functor must be const and take one index an axis");
  if (extents.size() != rank) {
    detail::fail<shape_error>("from_function", "the functor takes ", rank,
                              " indices, but the shape is ", extents);
  }
  const auto values =
      detail::map_indices<Space>(extents, function, std::make_integer_sequence<int, rank>());
  return astype<detail::given_or<T, detail::value_t<decltype(values)>>>(values).eval();
}

/// A tuple of new arrays, each of which repeats one argument along the axes of the others.
/// The last argument may be a knd::indexing.
template <class... X>
  requires(sizeof...(X) > 0)
auto meshgrid(const X&... x) {
  constexpr std::size_t count = (std::size_t{array_like<X>} + ...);
  static_assert(count > 0 && count + (std::is_same_v<X, indexing> || ...) == sizeof...(X),
                "knd: meshgrid takes arrays, and then knd::indexing::xy or knd::indexing::ij");
  const indexing usual = indexing::xy;
  const auto arguments = std::tie(x..., usual);
  return detail::grids_of(arguments, std::get<count>(arguments), std::make_index_sequence<count>());
}

}  // namespace knd
