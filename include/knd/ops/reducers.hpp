// The reducers behind sum, min and the rest. engine/reduce.hpp says what a reducer is.
#pragma once

#include <knd/engine/reduce_loops.hpp>
#include <knd/expr/scalar.hpp>

namespace knd::detail {

/// A reducer whose state is one value, into which each term converts.
template <class Input, class State, class Result, class Monoid>
struct monoid_reducer {
  using input = Input;
  using state = State;
  using result = Result;
  static constexpr bool indexed = false;

  KOKKOS_FORCEINLINE_FUNCTION State identity() const { return Monoid::template identity<State>(); }
  KOKKOS_FORCEINLINE_FUNCTION void absorb(State& s, const Input& x, index_t /*position*/) const {
    merge(s, convert<State>(x));
  }
  KOKKOS_FORCEINLINE_FUNCTION void merge(State& s, const State& t) const { s = Monoid::join(s, t); }
  KOKKOS_FORCEINLINE_FUNCTION Result finish(const State& s, index_t /*count*/) const {
    return convert<Result>(s);
  }
};

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T with_every_part(real_t<T> part) {
  if constexpr (is_complex<T>) {
    return T(part, part);
  } else {
    return part;
  }
}

#define KND_MONOID(name, function, ...)                                 \
  struct name {                                                         \
    template <class T>                                                  \
    KOKKOS_FORCEINLINE_FUNCTION static T identity() {                   \
      return __VA_ARGS__;                                               \
    }                                                                   \
    template <class T>                                                  \
    KOKKOS_FORCEINLINE_FUNCTION static T join(const T& x, const T& y) { \
      return scalar::function(x, y);                                    \
    }                                                                   \
  };
KND_MONOID(addition, add, T(0))
KND_MONOID(multiplication, multiply, T(1))
KND_MONOID(greatest, maximum, with_every_part<T>(lowest<real_t<T>>))
KND_MONOID(least, minimum, with_every_part<T>(highest<real_t<T>>))
#undef KND_MONOID

template <class T>
using sum_reducer = monoid_reducer<T, wide_t<total_t<T>>, total_t<T>, addition>;

template <class T>
using prod_reducer = monoid_reducer<T, total_t<T>, total_t<T>, multiplication>;

template <class T, class Monoid>
using extreme_reducer = monoid_reducer<T, T, T, Monoid>;

template <class T>
struct mean_reducer : monoid_reducer<T, wide_t<quotient_t<T>>, quotient_t<T>, addition> {
  KOKKOS_FORCEINLINE_FUNCTION quotient_t<T> finish(const wide_t<quotient_t<T>>& total,
                                                   index_t count) const {
    return convert<quotient_t<T>>(total / static_cast<double>(count));
  }
};

/// The position of the first NaN, or else of the first extreme value.
template <class T, class Monoid>
struct position_reducer {
  using input = T;
  using result = index_t;
  using extreme = extreme_reducer<T, Monoid>;
  static constexpr bool indexed = true;

  struct state {
    T value;
    index_t position;
  };

  KOKKOS_FORCEINLINE_FUNCTION static bool ties(const T& x, const T& y) {
    return either(scalar::equal(x, y), both(scalar::is_nan(x), scalar::is_nan(y)));
  }

  KOKKOS_FORCEINLINE_FUNCTION state identity() const {
    return {Monoid::template identity<T>(), highest<index_t>};
  }
  KOKKOS_FORCEINLINE_FUNCTION void absorb(state& s, const T& x, index_t position) const {
    const bool beats =
        std::is_same_v<Monoid, greatest> ? scalar::less(s.value, x) : scalar::less(x, s.value);
    const bool tied = ties(x, s.value);
    const bool wins = (tied & (position < s.position)) | ((beats | scalar::is_nan(x)) & !tied);
    s.value = choose(wins, x, s.value);
    s.position = choose(wins, position, s.position);
  }
  KOKKOS_FORCEINLINE_FUNCTION void merge(state& s, const state& t) const {
    absorb(s, t.value, t.position);
  }
  KOKKOS_FORCEINLINE_FUNCTION index_t finish(const state& s, index_t /*count*/) const {
    return s.position;
  }

  /// Two vector passes over a row in the cache: one for the value, and one for its place.
  state fold(const T* row, index_t n, index_t first, index_t step) const {
    return find(fold_in_lanes(extreme{}, row, n), row, n, first, step);
  }

  static state find(const T& best, const T* row, index_t n, index_t first, index_t step) {
    const auto length = static_cast<int>(n);
    const int direction = step < 0 ? -1 : 1;
    int place = length;
#pragma omp simd reduction(min : place)
    for (int i = 0; i < length; ++i) {
      const int candidate = ties(read(row, i), best) ? i * direction : length;
      place = candidate < place ? candidate : place;
    }
    return {best, first + index_t{place} * direction * step};
  }
};

/// The user's operator. It has no known identity, so a state says whether it holds a value yet.
template <class T, class Operator>
struct user_reducer {
  using input = T;
  using result = T;
  static constexpr bool indexed = false;

  struct state {
    T value;
    bool has_value;
  };

  KOKKOS_FORCEINLINE_FUNCTION state identity() const { return {initial, false}; }
  KOKKOS_FORCEINLINE_FUNCTION void absorb(state& s, const T& x, index_t /*position*/) const {
    s = {s.has_value ? static_cast<T>(join(s.value, x)) : x, true};
  }
  KOKKOS_FORCEINLINE_FUNCTION void merge(state& s, const state& t) const {
    if (t.has_value) absorb(s, t.value, 0);
  }
  KOKKOS_FORCEINLINE_FUNCTION T finish(const state& s, index_t /*count*/) const {
    return s.has_value ? static_cast<T>(join(initial, s.value)) : initial;
  }

  Operator join;
  T initial;
};

}  // namespace knd::detail
