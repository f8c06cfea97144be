#include <harness/bench.hpp>

namespace bench {
namespace {

using knd::_, knd::roll;

// As if loaded or computed by knd: the harness fills its inputs through a pointer, and knd checks
// such indices at every use.
knd::array<std::int64_t> indices(const knd::shape& extents, std::int64_t bound, int seed = 0) {
  return knd::copy(integers(extents, bound, seed));
}

KND_BENCHMARK(take_rows) {
  const std::int64_t rows = N / 64;
  const auto a = input({rows, 64});
  const auto i = indices({rows}, rows);
  measure(8 * a.size(), [&] { return knd::take(a, i, 0); });
}

KND_BENCHMARK(take_columns) {
  const auto a = input({S, S});
  const auto i = indices({S}, S);
  measure(8 * N, [&] { return a(_, i); });
}

KND_BENCHMARK(take_along_rows) {
  const auto a = input({S, S});
  const auto i = indices({S, S}, S);
  measure(16 * N, [&] { return knd::take_along_axis(a, i, 1); });
}

void measure_gather(std::int64_t n) {
  const auto a = input({n});
  const auto i = indices({n}, n);
  measure(16 * n, [&] { return a(i); });
}

KND_BENCHMARK(gather) { measure_gather(N / 4); }

// Indices that have just been computed must be checked anew, and the host waits for that.
void measure_fresh_gather(std::int64_t n) {
  const auto a = input({n});
  const auto i = indices({n}, n);
  measure(32 * n, [&] { return a(n - 1 - i); });
}

KND_BENCHMARK(gather_fresh) { measure_fresh_gather(N / 4); }
KND_BENCHMARK(gather_fresh_1k) { measure_fresh_gather(extent(1000)); }

// As with CuPy's subscripts, any one of several writes to an element may stay.
void measure_unordered(std::int64_t n) {
  const auto a = input({n}), values = input({n}, 1);
  const auto i = indices({n}, n);
  measure(16 * n, [&] {
    knd::put(a, i, values, 0, knd::mode::raise, knd::unordered);
    return a;
  });
}

KND_BENCHMARK(scatter_unordered) { measure_unordered(N / 4); }
KND_BENCHMARK(scatter_unordered_1k) { measure_unordered(extent(1000)); }

KND_BENCHMARK(gather_pairs) {
  const auto a = input({S / 4, S / 4});
  const auto i = indices({N / 4}, S / 4), j = indices({N / 4}, S / 4, 1);
  measure(20 * i.size(), [&] { return a(i, j); });
}

KND_BENCHMARK(bond_vectors) {
  const std::int64_t n = N / 16;
  const auto x = input({n, 3});
  const auto i = indices({n}, n), j = indices({n}, n, 1);
  measure(40 * n, [&] { return x(i) - x(j); });
}

void measure_scatter(std::int64_t n, const knd::shape& extents) {
  const auto a = input(extents), values = input(extents, 1);
  const auto i = indices({n}, n);
  measure(8 * (a.size() + n), [&] {
    a(i) = values;
    return a;
  });
}

KND_BENCHMARK(scatter) { measure_scatter(N / 4, {N / 4}); }
KND_BENCHMARK(scatter_rows) { measure_scatter(N / 64, {N / 64, 64}); }

void measure_mask_select(std::int64_t n) {
  const auto a = input({n});
  measure(6 * n, [&] { return a(a > 1); });
}

KND_BENCHMARK(mask_select) { measure_mask_select(N); }

void measure_mask_assign(std::int64_t n) {
  const auto a = input({n});
  measure(8 * n, [&] {
    a(a > 1) = 1.25;
    return a;
  });
}

KND_BENCHMARK(mask_assign) { measure_mask_assign(N); }

void measure_periodic(std::int64_t side) {
  const auto u = input<double>({side, side});
  measure(16 * u.size(), [&] {
    return u + 0.1 * (roll(u, 1, 0) + roll(u, -1, 0) + roll(u, 1, 1) + roll(u, -1, 1) - 4 * u);
  });
}

KND_BENCHMARK(periodic2d_f64) { measure_periodic(S); }

KND_BENCHMARK(roll2d) {
  const auto a = input({S, S});
  measure(8 * N, [&] { return roll(a, {S / 2, S / 2}, {0, 1}); });
}

void measure_pad(std::int64_t side) {
  const auto a = input({side, side});
  measure(8 * a.size(), [&] { return knd::pad(a, 3, knd::pad_mode::reflect); });
}

KND_BENCHMARK(pad) { measure_pad(S); }

void measure_tile(std::int64_t side) {
  const auto a = input({side, side});
  measure(68 * a.size(), [&] { return knd::tile(a, {4, 4}); });
}

KND_BENCHMARK(tile) { measure_tile(S / 4); }

void measure_repeat(std::int64_t n) {
  const auto a = input({n});
  measure(20 * n, [&] { return knd::repeat(a, 4); });
}

KND_BENCHMARK(repeat) { measure_repeat(N / 4); }

KND_BENCHMARK(repeat_each) {
  const auto a = input({N / 8});
  const auto counts = integers({N / 8}, 5);
  measure(20 * a.size(), [&] { return knd::repeat(a, counts); });
}

KND_BENCHMARK(gather_1k) { measure_gather(extent(1000)); }
KND_BENCHMARK(scatter_1k) { measure_scatter(extent(1000), {extent(1000)}); }
KND_BENCHMARK(mask_select_1k) { measure_mask_select(extent(1000)); }
KND_BENCHMARK(mask_assign_1k) { measure_mask_assign(extent(1000)); }
KND_BENCHMARK(periodic2d_64) { measure_periodic(extent(64)); }
KND_BENCHMARK(pad_64) { measure_pad(extent(64)); }
KND_BENCHMARK(tile_16) { measure_tile(extent(16)); }
KND_BENCHMARK(repeat_1k) { measure_repeat(extent(1000)); }

}  // namespace
}  // namespace bench
