#include <harness/bench.hpp>

namespace bench {
namespace {

std::int64_t quarter() { return N / 4; }

knd::array<float> rows_of(std::int64_t length) {
  return input({quarter() / extent(length) + 1, extent(length)});
}

void measure_sort(const knd::array<float>& x, int axis = -1) {
  measure(0, [&] { return knd::sort(x, axis); });
}

template <class T>
void measure_argsort(const knd::array<T>& x) {
  measure(0, [&] { return knd::argsort(x); });
}

KND_BENCHMARK(sort) { measure_sort(input({quarter()})); }
KND_BENCHMARK(sort_f64) {
  const auto x = input<double>({quarter()});
  measure(0, [&] { return knd::sort(x); });
}
KND_BENCHMARK(sort_rows_64k) { measure_sort(rows_of(65536)); }
KND_BENCHMARK(sort_rows_4k) { measure_sort(rows_of(4096)); }
KND_BENCHMARK(sort_rows_256) { measure_sort(rows_of(256)); }
KND_BENCHMARK(sort_rows_8) { measure_sort(rows_of(8)); }
KND_BENCHMARK(sort_axis0) { measure_sort(rows_of(4096), 0); }
KND_BENCHMARK(sort_50k) { measure_sort(input({extent(50000)})); }
KND_BENCHMARK(sort_1k) { measure_sort(input({extent(1000)})); }

KND_BENCHMARK(argsort) { measure_argsort(input({quarter()})); }
KND_BENCHMARK(argsort_i64) { measure_argsort(integers({quarter()}, 1000)); }
KND_BENCHMARK(argsort_rows_256) { measure_argsort(rows_of(256)); }
KND_BENCHMARK(argsort_1k) { measure_argsort(input({extent(1000)})); }

void measure_search(std::int64_t table_size, std::int64_t count) {
  const auto table = knd::astype<float>(knd::arange(table_size) / table_size + 0.5).eval();
  const auto v = input({count});
  measure(0, [&] { return knd::searchsorted(table, v); });
}

KND_BENCHMARK(searchsorted) { measure_search(quarter() / 4, quarter() / 4); }
KND_BENCHMARK(searchsorted_256) { measure_search(extent(256), quarter()); }
KND_BENCHMARK(searchsorted_1k) { measure_search(extent(1000), extent(1000)); }

void measure_unique(std::int64_t count) {
  const auto x = input({count});
  measure(0, [&] { return knd::unique(x); });
}

KND_BENCHMARK(unique) { measure_unique(quarter()); }
KND_BENCHMARK(unique_1k) { measure_unique(extent(1000)); }
KND_BENCHMARK(unique_counts) {
  const auto x = integers({quarter()}, 1000);
  measure(0, [&] { return knd::unique_counts(x).counts; });
}
KND_BENCHMARK(unique_inverse) {
  const auto x = integers({quarter()}, 1000);
  measure(0, [&] { return knd::unique_inverse(x).inverse_indices; });
}

void measure_median(const knd::array<float>& x) {
  measure(0, [&] { return knd::median(x, -1); });
}

KND_BENCHMARK(median) { measure_median(input({quarter()})); }
KND_BENCHMARK(median_rows_4k) { measure_median(rows_of(4096)); }
KND_BENCHMARK(median_rows_9) { measure_median(rows_of(9)); }
KND_BENCHMARK(median_1k) { measure_median(input({extent(1000)})); }
KND_BENCHMARK(quantile) {
  const auto x = input({quarter()});
  measure(0, [&] { return knd::quantile(x, 0.9); });
}

void measure_histogram(std::int64_t count) {
  const auto x = input({count});
  measure(4 * count, [&] { return knd::histogram(x, 256, {0.5, 1.5}).counts; });
}

KND_BENCHMARK(histogram) { measure_histogram(quarter()); }
KND_BENCHMARK(histogram_1k) { measure_histogram(extent(1000)); }
KND_BENCHMARK(histogram_edges) {
  const auto x = input({quarter()});
  const auto edges = knd::astype<float>(knd::arange(257) / 256 + 0.5).eval();
  measure(4 * x.size(), [&] { return knd::histogram(x, edges).counts; });
}
KND_BENCHMARK(histogram_weighted) {
  const auto x = input({quarter()}), w = input({quarter()}, 1);
  measure(8 * x.size(),
          [&] { return knd::histogram(x, 256, {0.5, 1.5}, w, knd::unordered).counts; });
}

template <class T = std::int64_t>
void measure_bincount(std::int64_t count, std::int64_t bins) {
  const auto x = integers<T>({count}, bins);
  measure(count * std::int64_t{sizeof(T)}, [&] { return knd::bincount(x); });
}

KND_BENCHMARK(bincount) { measure_bincount(quarter(), 256); }
KND_BENCHMARK(bincount_u8) { measure_bincount<std::uint8_t>(quarter(), 256); }
KND_BENCHMARK(bincount_sparse) { measure_bincount(quarter(), quarter() / 4); }
KND_BENCHMARK(bincount_1k) { measure_bincount(extent(1000), 100); }
KND_BENCHMARK(bincount_weighted) {
  const auto x = integers({quarter()}, 256);
  const auto w = input<double>({quarter()}, 1);
  measure(16 * x.size(), [&] { return knd::bincount(x, w, knd::unordered); });
}

// CuPy wraps indices and adds with atomics.
void measure_add_at(const knd::shape& target, const knd::shape& terms,
                    knd::unordered_t any_order = knd::unordered) {
  const auto i = integers({terms[0]}, target[0]);
  const auto v = input(terms, 1);
  measure(8 * i.size() + 4 * v.size(), [&] {
    const auto a = knd::zeros<float>(target);
    knd::add_at(a, i, v, knd::mode::wrap, any_order);
    return a;
  });
}

KND_BENCHMARK(add_at) { measure_add_at({quarter() / 4}, {quarter()}); }
KND_BENCHMARK(add_at_repeatable) {
  measure_add_at({quarter() / 4}, {quarter()}, knd::unordered_t(false));
}
KND_BENCHMARK(add_at_few) { measure_add_at({extent(256)}, {quarter()}); }
KND_BENCHMARK(add_at_rows) {
  measure_add_at({extent(4096), extent(64)}, {quarter() / 64, extent(64)});
}
KND_BENCHMARK(add_at_1k) { measure_add_at({extent(100)}, {extent(1000)}); }

}  // namespace
}  // namespace bench
