// Binary searches in a sorted table. Their steps do not depend on the data, so a device's threads
// do not diverge, and several run in step to overlap their loads.
#pragma once

#include <knd/expr/expression.hpp>
#include <knd/expr/scalar.hpp>

namespace knd::detail {

/// The order that sort gives to complex numbers: (x, y), (x, NaN), (NaN, y), (NaN, NaN).
template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool complex_sorts_before(const T& x, const T& y) {
  const int x_nans = 2 * scalar::is_nan(x.real()) + scalar::is_nan(x.imag());
  const int y_nans = 2 * scalar::is_nan(y.real()) + scalar::is_nan(y.imag());
  if (x_nans != y_nans) return x_nans < y_nans;
  return x.real() < y.real() || (!(y.real() < x.real()) && x.imag() < y.imag());
}

/// For each lane, how many leading elements of the table pass `test(element, lane)`.
template <int Lanes, class T, class Test>
KOKKOS_FORCEINLINE_FUNCTION void count_leading(const T* table, index_t size,
                                               index_t (&counts)[Lanes], const Test& test) {
  for (index_t& count : counts) count = 0;
  while (size > 0) {
    const index_t step = size > 1 ? size / 2 : 1;
    const T* const probed = table + step - 1;
    KND_UNROLL
    for (int lane = 0; lane < Lanes; ++lane) {
      const bool passes = test(read(probed, counts[lane]), lane);
      KOKKOS_IF_ON_DEVICE((if (passes) counts[lane] += step;))
      KOKKOS_IF_ON_HOST((counts[lane] += step * passes;))
      // Keeps the lanes scalar: a vector would be taken apart again for each load.
      KOKKOS_IF_ON_HOST((asm("" : "+r"(counts[lane]));))
    }
    size -= step;
  }
}

/// The elements of a sorted table that come before its NaNs.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION index_t count_numbers(const T* table, index_t size) {
  index_t count[1];
  count_leading(table, size, count, [](const T& x, int /*lane*/) { return !scalar::is_nan(x); });
  return count[0];
}

/// Finds where values of type V would go in a table of T, and gives `finish(place, value)`.
/// Integers compare by value; other elements are converted to V.
template <class T, class V, class Finish>
struct table_search {
  using compared = std::conditional_t<integer<T> && integer<V>, T, V>;

  template <bool PastEqual>
  KOKKOS_FORCEINLINE_FUNCTION static bool goes_before(const compared& x, const V& value) {
    if constexpr (is_complex<V>) {
      return PastEqual ? !complex_sorts_before(value, x) : complex_sorts_before(x, value);
    } else if constexpr (std::is_floating_point_v<V>) {
      return PastEqual ? x <= value : x < value;
    } else {
      return PastEqual ? !scalar::less(value, x) : scalar::less(x, value);
    }
  }

  template <bool PastEqual, int Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void count(const V (&values)[Lanes], index_t (&places)[Lanes]) const {
    count_leading(table, size, places, [&](const T& x, int lane) {
      return goes_before<PastEqual>(convert<compared>(x), values[lane]);
    });
  }

  template <int Lanes, class Result>
  KOKKOS_FORCEINLINE_FUNCTION void locate(const V (&values)[Lanes], Result* results) const {
    index_t places[Lanes];
    if (past_equal) {
      count<true>(values, places);
    } else {
      count<false>(values, places);
    }
    KND_UNROLL
    for (int lane = 0; lane < Lanes; ++lane) {
      if (std::is_floating_point_v<V> && scalar::is_nan(values[lane])) {
        places[lane] = past_equal ? size : count_numbers(table, size);
      }
      results[lane] = finish(places[lane], values[lane]);
    }
  }

  using result = decltype(std::declval<const Finish&>()(index_t{}, std::declval<V>()));

  const T* table;
  index_t size;
  bool past_equal;
  Finish finish;
};

/// The node that searches for each of another node's values.
template <class Search, class Values>
struct searches : Values {
  using value_type = typename Search::result;
  static constexpr bool has_in_step = true;
  static constexpr int host_lanes = 16;
  static constexpr index_t most_searched_in_step = 16384;

  template <bool OnHost = false, int Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void in_step(const typename Values::inputs (&loaded)[Lanes],
                                           value_type* results) const {
    typename Values::value_type values[Lanes];
    KND_UNROLL
    for (int lane = 0; lane < Lanes; ++lane) values[lane] = Values::operator()(loaded[lane]);
    // On a device, more searches in a large table only push each other's steps out of the cache.
    if (!OnHost && search.size > most_searched_in_step) {
      KND_UNROLL
      for (int lane = 0; lane < Lanes; ++lane) {
        const typename Values::value_type one[] = {values[lane]};
        search.locate(one, results + lane);
      }
      return;
    }
    search.locate(values, results);
  }

  /// It takes the place of the host's vector loop.
  static void row(const void* erased, std::byte* const* ports, index_t count) {
    const searches node = *static_cast<const searches*>(erased);
    for (index_t done = 0; done < count; done += host_lanes) {
      const index_t i = Kokkos::min(done, count - host_lanes);
      typename Values::inputs loaded[host_lanes];
      for (int lane = 0; lane < host_lanes; ++lane) {
        loaded[lane] = Values::template load<true>(ports + 1, i + lane);
      }
      node.template in_step<true>(loaded, reinterpret_cast<value_type*>(ports[0]) + i);
    }
  }

  Search search;
};

/// The search's result for each of a node's values, in a new array. `reads` are the node's.
template <class Space, class Search, class Values>
strided search_each(const char* label, const Search& search, const Values& values,
                    const operands& reads) {
  using node_type = searches<Search, Values>;
  const node_type node{values, search};
  elementwise_kernel kernel{};
  if constexpr (runs_on_host<Space>) {
    kernel = {label, &node, &node_type::row, node_type::host_lanes, nullptr, 0};
  } else {
    kernel = kernel_for<Space>(label, node);
  }
  return evaluate(backend_of<Space>(), sizeof(typename Search::result), kernel, reads);
}

}  // namespace knd::detail
