#include <harness/bench.hpp>

namespace bench {
namespace {

constexpr int imaginary_seeds = 100;

template <class T>
struct uniform_at {
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    if constexpr (std::is_floating_point_v<T>) {
      values[i] = uniform(i, seed);
    } else {
      values[i] = T(uniform(i, seed), uniform(i, seed + imaginary_seeds));
    }
  }
  T* values;
  int seed;
};

template <class T>
struct integer_at {
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    values[i] = static_cast<T>(hashed(i, seed) % bound);
  }
  T* values;
  std::int64_t bound;
  int seed;
};

template <template <class> class Writer, class T, class... Parameters>
knd::array<T> generate(const knd::shape& extents, Parameters... parameters) {
  const auto result = knd::empty<T>(extents);
  Kokkos::parallel_for("bench::input",
                       Kokkos::RangePolicy<Kokkos::IndexType<std::int64_t>>(0, result.size()),
                       Writer<T>{result.data(), parameters...});
  return result;
}

}  // namespace

template <class T>
knd::array<T> input(const knd::shape& extents, int seed) {
  return generate<uniform_at, T>(extents, seed);
}

template <class T>
knd::array<T> integers(const knd::shape& extents, std::int64_t bound, int seed) {
  return generate<integer_at, T>(extents, bound, seed);
}

template knd::array<float> input(const knd::shape&, int);
template knd::array<double> input(const knd::shape&, int);
template knd::array<Kokkos::complex<float>> input(const knd::shape&, int);
template knd::array<Kokkos::complex<double>> input(const knd::shape&, int);
template knd::array<bool> integers(const knd::shape&, std::int64_t, int);
template knd::array<std::uint8_t> integers(const knd::shape&, std::int64_t, int);
template knd::array<std::int32_t> integers(const knd::shape&, std::int64_t, int);
template knd::array<std::int64_t> integers(const knd::shape&, std::int64_t, int);

}  // namespace bench
