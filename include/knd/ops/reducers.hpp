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

template <class T, class Monoid>
using extreme_reducer = monoid_reducer<T, T, T, Monoid>;

/// `greatest` or `least` among numbers that are not NaN, which is one vector instruction.
template <class Monoid>
struct without_nan : Monoid {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T join(const T& x, const T& y) {
    return (std::is_same_v<Monoid, greatest> ? y > x : y < x) ? y : x;
  }
};

/// False only if the row has no NaN. A long row's sum says so sooner than tests would.
template <class T>
bool may_hold_nan(const T* row, index_t n) {
  if (n > 512) return scalar::is_nan(fold_in_lanes(monoid_reducer<T, T, T, addition>{}, row, n));
  int found = 0;
  for (index_t i = 0; i < n; ++i) found |= int{scalar::is_nan(row[i])};
  return found != 0;
}

/// The reducer of min and max. A host keeps the tests for NaN out of its chain of comparisons.
template <class T, class Monoid>
struct bound_reducer : extreme_reducer<T, Monoid> {
  T fold(const T* row, index_t n, index_t /*first*/ = 0, index_t /*step*/ = 0) const {
    if constexpr (std::is_floating_point_v<T>) {
      constexpr index_t piece = 2048;
      T best = this->identity();
      for (index_t start = 0; start < n; start += piece) {
        const T* const from = row + start;
        const index_t length = piece < n - start ? piece : n - start;
        this->merge(best,
                    may_hold_nan(from, length)
                        ? fold_in_lanes(extreme_reducer<T, Monoid>{}, from, length)
                        : fold_in_lanes(extreme_reducer<T, without_nan<Monoid>>{}, from, length));
      }
      return best;
    } else {
      return fold_in_lanes(*this, row, n);
    }
  }
};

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
    return find(bound_reducer<T, Monoid>{}.fold(row, n), row, n, first, step);
  }

  static state find(const T& best, const T* row, index_t n, index_t first, index_t step) {
    const index_t place =
        scalar::is_nan(best)
            ? first_where(row, n, step < 0, [](const T& x) { return scalar::is_nan(x); })
            : first_where(row, n, step < 0, [&](const T& x) { return scalar::equal(x, best); });
    return {best, first + place * step};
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
