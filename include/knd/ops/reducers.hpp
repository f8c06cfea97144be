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

template <class Input, class Result>
struct adding_reducer : monoid_reducer<Input, wide_t<Result>, Result, addition> {
  /// A host adds small integers in lanes of twice their width, as many as cannot overflow those.
  static wide_t<Result> fold(const term_row<Input>& row)
    requires(std::is_integral_v<Input> && sizeof(Input) <= 2)
  {
    using bits = unsigned_of_size<2 * sizeof(Input)>;
    using wider = std::conditional_t<std::is_signed_v<Input>, std::make_signed_t<bits>, bits>;
    constexpr int lanes = 64 / sizeof(Input);
    constexpr index_t piece = index_t{lanes} << 8;
    index_t total = 0, i = 0;
    while (i + lanes <= row.size) {
      wider sums[lanes] = {};
      for (const index_t end = Kokkos::min(i + piece, row.size); i + lanes <= end; i += lanes) {
        row.prefetch_for(i, lanes);
#pragma omp simd
        for (int k = 0; k < lanes; ++k) sums[k] = static_cast<wider>(sums[k] + row[i + k]);
      }
      int sum = 0;
      for (const wider one : sums) sum += static_cast<int>(one);
      total += sum;
    }
    int rest = 0;
    for (; i < row.size; ++i) rest += row[i];
    return static_cast<wide_t<Result>>(total + rest);
  }
};

/// A host adds complex numbers as rows of their parts, which vectorise as real numbers do.
template <class Real, class Result>
struct adding_reducer<Kokkos::complex<Real>, Result>
    : monoid_reducer<Kokkos::complex<Real>, wide_t<Result>, Result, addition> {
  using column_reducer = adding_reducer<Real, Real>;

  static wide_t<Result> fold(const term_row<Kokkos::complex<Real>>& row) {
    const auto parts = fold_interleaved<2, 32>(
        column_reducer{},
        {reinterpret_cast<const Real*>(row.values), 2 * row.size, 0, 0, row.ahead});
    return {parts[0], parts[1]};
  }
};

template <class T>
using sum_reducer = adding_reducer<T, total_t<T>>;

template <class T, class Monoid>
using extreme_reducer = monoid_reducer<T, T, T, Monoid>;

/// `greatest` or `least` with its test for NaN outside the chain of comparisons.
template <class Monoid>
struct short_chained : Monoid {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T join(const T& x, const T& y) {
    const T bound = (std::is_same_v<Monoid, greatest> ? y > x : y < x) ? y : x;
    return choose(scalar::is_nan(y), y, bound);
  }
};

/// The reducer of min and max.
template <class T, class Monoid>
struct bound_reducer : extreme_reducer<T, Monoid> {
  using column_reducer = extreme_reducer<
      T, std::conditional_t<std::is_floating_point_v<T>, short_chained<Monoid>, Monoid>>;

  T fold(const term_row<T>& row) const
    requires std::is_floating_point_v<T>
  {
    // Four vectors of lanes hide a comparison's latency, but leave a short row to a scalar loop.
    constexpr int many = 256 / sizeof(T);
    return row.size >= 2 * many ? fold_in_lanes<column_reducer, many>({}, row)
                                : fold_in_lanes<column_reducer, 16>({}, row);
  }
};

template <class T>
struct mean_reducer : adding_reducer<T, quotient_t<T>> {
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

  static bool beats(const T& x, const T& y) {
    return std::is_same_v<Monoid, greatest> ? scalar::less(y, x) : scalar::less(x, y);
  }
  static bool displaces(const T& later, const T& best) {
    return both(either(beats(later, best), scalar::is_nan(later)), !scalar::is_nan(best));
  }

  state fold(const term_row<T>& row) const { return seek(bound_reducer<T, Monoid>{}, row); }

  /// Finds the extreme of each piece, and then its place in the one piece that wins.
  template <class Extreme>
  static state seek(const Extreme& extreme_of, const term_row<T>& row) {
    constexpr index_t piece = ceil_div(4096, sizeof(T));
    const index_t pieces = ceil_div(row.size, piece);
    T best{};
    term_row<T> winner = row;
    for (index_t k = 0; k < pieces; ++k) {
      const index_t start = (row.step < 0 ? pieces - 1 - k : k) * piece;
      const term_row<T> part = row.part(start, Kokkos::min(piece, row.size - start));
      T joined = fold_row(extreme_of, part);
      if (k > 0) extreme_of.merge(joined, best);
      if (k == 0 || !ties(joined, best)) best = joined, winner = part;
    }
    const auto find = [&](auto test) {
      return first_where(winner.values, winner.size, row.step < 0, test);
    };
    const index_t place = scalar::is_nan(best)
                              ? find([](const T& x) { return scalar::is_nan(x); })
                              : find([&](const T& x) { return scalar::equal(x, best); });
    return {best, winner.position(place)};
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
