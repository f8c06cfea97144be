// The programs of programs.cpp in careful plain Kokkos: all that can be fused is, the host never
// waits, and all memory is allocated before the clock starts. knd only makes the data.
#include <harness/by_hand.hpp>

#include "../../examples/two_layer_network/rates.hpp"
#include "programs.hpp"

namespace by_hand {
namespace {

template <class T>
matrix<T> view_of(const knd::array<T>& a) {
  return a.template view<2, Kokkos::LayoutRight>();
}

template <class T>
void copy(const matrix<T>& to, const matrix<T>& from) {
  for_each(
      to.extent_int(0), to.extent_int(1),
      KOKKOS_LAMBDA(place i, place j) { to(i, j) = from(i, j); });
}

/// Times `program`, which leaves its answer in `result`.
template <class T, class Program>
void measure(const knd::array<T>& result, Program program) {
  bench::measure(0, [&] {
    program();
    return result;
  });
}

/// A cube is seen as a matrix of its rows.
void heat_step(const matrix<double>& u, const matrix<double>& next) {
  const int side = u.extent_int(1), inner = side - 2;
  for_each(
      inner * inner, inner, KOKKOS_LAMBDA(place row, place column) {
        constexpr double rate = bench::heat_problem::rate;
        const place i = (row / inner + 1) * side + row % inner + 1, j = column + 1;
        const double neighbours =
            u(i - side, j) + u(i + side, j) + u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1);
        next(i, j) = (1 - 6 * rate) * u(i, j) + rate * neighbours;
      });
}

KND_PEER_BENCHMARK(kokkos, program_heat3d) {
  const bench::heat_problem heat;
  const auto result = knd::copy(heat.start);
  const knd::shape rows{-1, result.shape(2)};
  const auto start = view_of(knd::reshape(heat.start, rows));
  auto u = view_of(knd::reshape(result, rows)),
       next = new_matrix<double>(start.extent_int(0), start.extent_int(1));
  static_assert(bench::heat_problem::steps % 2 == 0);
  measure(result, [&] {
    copy(u, start);
    copy(next, start);
    for (int step = 0; step < heat.steps; ++step) {
      heat_step(u, next);
      std::swap(u, next);
    }
  });
}

/// The operator is applied twice rather than stored, which moves fewer bytes.
KOKKOS_INLINE_FUNCTION double image(const matrix<double>& p, place i, place j) {
  return 4 * p(i + 1, j + 1) - (p(i, j + 1) + p(i + 2, j + 1) + p(i + 1, j) + p(i + 1, j + 2));
}

struct conjugate_gradients {
  void operator()() const {
    Kokkos::View<double> squared = sums[0], next = sums[1];
    start(source, x, r, p, squared);
    for (int step = 0; step < bench::poisson_problem::steps; ++step) {
      advance(x, r, p, squared, next, sums[2]);
      std::swap(squared, next);
    }
  }

  static void start(const matrix<double>& b, const matrix<double>& x, const matrix<double>& r,
                    const matrix<double>& p, const Kokkos::View<double>& squared) {
    sum_each(
        x.extent_int(0), squared, KOKKOS_LAMBDA(place i, place j) {
          const double value = b(i, j);
          x(i, j) = 0;
          r(i, j) = p(i + 1, j + 1) = value;
          return value * value;
        });
  }

  static void advance(const matrix<double>& x, const matrix<double>& r, const matrix<double>& p,
                      const Kokkos::View<double>& squared, const Kokkos::View<double>& next,
                      const Kokkos::View<double>& curvature) {
    const int n = x.extent_int(0);
    sum_each(
        n, curvature, KOKKOS_LAMBDA(place i, place j) { return p(i + 1, j + 1) * image(p, i, j); });
    sum_each(
        n, next, KOKKOS_LAMBDA(place i, place j) {
          const double left = r(i, j) - squared() / curvature() * image(p, i, j);
          r(i, j) = left;
          return left * left;
        });
    for_each(
        n, n, KOKKOS_LAMBDA(place i, place j) {
          const double direction = p(i + 1, j + 1), residual = r(i, j);
          x(i, j) += squared() / curvature() * direction;
          p(i + 1, j + 1) = residual + next() / squared() * direction;
        });
  }

  matrix<double> source, x, r, p;
  Kokkos::View<double> sums[3];
};

KND_PEER_BENCHMARK(kokkos, program_cg) {
  const bench::poisson_problem poisson;
  const auto x = knd::zeros_like(poisson.source);
  const auto n = static_cast<int>(x.shape(0));
  using scalar = Kokkos::View<double>;
  measure(x, conjugate_gradients{view_of(poisson.source),
                                 view_of(x),
                                 new_matrix<double>(n, n),
                                 new_matrix<double>(n + 2, n + 2),
                                 {scalar("squared"), scalar("next"), scalar("curvature")}});
}

/// Finds each point's cluster and adds the point to its sums, whose last column counts. A team
/// gathers its sums in scratch memory first.
void assign_points(const matrix<float>& points, const matrix<float>& products,
                   const matrix<float>& norms, const matrix<float>& sums) {
  const int count = points.extent_int(0), d = points.extent_int(1), k = sums.extent_int(0);
  const int league = BY_HAND_ON_GPU ? 1024 : space().concurrency();
  const int share = (count + league - 1) / league, cells = k * (d + 1);
  const auto policy = (BY_HAND_ON_GPU ? teams(league, 16, 16) : teams(league, 1))
                          .set_scratch_size(0, Kokkos::PerTeam(sizeof(float) * sums.size()));
  Kokkos::parallel_for(
      "by_hand::assign", policy, KOKKOS_LAMBDA(const team& t) {
        auto* const own =
            static_cast<float*>(t.team_shmem().get_shmem(sizeof(float) * sums.size()));
        const auto add = [&](place cell, float term) {
          if (BY_HAND_ON_GPU) return Kokkos::atomic_add(own + cell, term);
          own[cell] += term;
        };
        Kokkos::parallel_for(Kokkos::TeamVectorRange(t, cells), [&](int c) { own[c] = 0; });
        t.team_barrier();
        const int first = Kokkos::min(t.league_rank() * share, count);
        const auto mine = Kokkos::TeamThreadRange(t, first, Kokkos::min(first + share, count));
        Kokkos::parallel_for(mine, [&](place i) {
          using least = Kokkos::MinLoc<float, int>;
          least::value_type best;
          Kokkos::parallel_reduce(
              Kokkos::ThreadVectorRange(t, k),
              [&](int c, least::value_type& so_far) {
                const float distance = norms(0, c) - 2 * products(i, c);
                if (distance < so_far.val) so_far = {distance, c};
              },
              least(best));
          const int row = best.loc * (d + 1);
          Kokkos::parallel_for(Kokkos::ThreadVectorRange(t, d),
                               [&](place j) { add(row + j, points(i, j)); });
          Kokkos::single(Kokkos::PerThread(t), [&] { add(row + d, 1); });
        });
        t.team_barrier();
        Kokkos::parallel_for(Kokkos::TeamVectorRange(t, cells),
                             [&](int c) { Kokkos::atomic_add(sums.data() + c, own[c]); });
      });
}

void kmeans_step(const matrix<float>& points, const matrix<float>& centres,
                 const matrix<float>& products, const matrix<float>& norms,
                 const matrix<float>& sums) {
  const int k = centres.extent_int(0), d = centres.extent_int(1);
  for_each(
      1, k, KOKKOS_LAMBDA(place /*row*/, place c) {
        float norm = 0;
        for (int j = 0; j < d; ++j) norm += centres(c, j) * centres(c, j);
        norms(0, c) = norm;
      });
  Kokkos::deep_copy(space(), sums, 0);
  multiply("NT", 1, points, centres, 0, products);
  assign_points(points, products, norms, sums);
  for_each(
      k, d, KOKKOS_LAMBDA(place c, place j) {
        centres(c, j) = sums(c, j) / Kokkos::max(sums(c, d), 1.0F);
      });
}

KND_PEER_BENCHMARK(kokkos, program_kmeans) {
  const bench::kmeans_problem kmeans;
  const auto result = knd::copy(kmeans.start);
  const auto points = view_of(kmeans.points), start = view_of(kmeans.start),
             centres = view_of(result);
  const int k = centres.extent_int(0);
  const auto products = new_matrix(points.extent_int(0), k), norms = new_matrix(1, k),
             sums = new_matrix(k, centres.extent_int(1) + 1);
  measure(result, [&] {
    copy(centres, start);
    for (int step = 0; step < kmeans.steps; ++step)
      kmeans_step(points, centres, products, norms, sums);
  });
}

void price_calls(const matrix<float>& spots, const matrix<float>& strikes,
                 const matrix<float>& terms, const matrix<float>& prices) {
  for_each(
      prices.extent_int(0), prices.extent_int(1), KOKKOS_LAMBDA(place i, place j) {
        prices(i, j) = bench::call_price()(spots(i, j), strikes(i, j), terms(i, j));
      });
}

KND_PEER_BENCHMARK(kokkos, program_black_scholes) {
  const bench::options_problem options;
  const auto result = knd::copy(options.spot);
  const auto spots = view_of(options.spot), strikes = view_of(options.strike),
             terms = view_of(options.years), prices = view_of(result);
  measure(result, [&] { price_calls(spots, strikes, terms, prices); });
}

/// The rows of a batch whose gradients one thread adds up for a bias.
constexpr int block_rows = 32;

/// Weights and a bias, each with its velocity, and the bias's gradient from each block of rows.
struct layer {
  layer(const knd::array<float>& weights, int batch)
      : w(view_of(weights)),
        w_velocity(new_matrix(w.extent_int(0), w.extent_int(1))),
        b(new_matrix(2, w.extent_int(1))),
        partial_sums(new_matrix((batch + block_rows - 1) / block_rows, w.extent_int(1))) {}

  matrix<float> w, w_velocity, b, partial_sums;  // b's second row is its velocity
};

void reset(const layer& l, const matrix<float>& weights) {
  copy(l.w, weights);
  Kokkos::deep_copy(space(), l.w_velocity, 0);
  Kokkos::deep_copy(space(), l.b, 0);
}

/// Sums the gradient's columns by blocks. If `Masked`, first clears it where `active` is 0.
template <bool Masked>
void sum_blocks(const matrix<float>& gradient, const matrix<float>& active,
                const matrix<float>& sums) {
  for_each(
      sums.extent_int(0), sums.extent_int(1), KOKKOS_LAMBDA(place block, place j) {
        const place last = Kokkos::min<place>((block + 1) * block_rows, gradient.extent_int(0));
        float sum = 0;
        for (place i = block * block_rows; i < last; ++i) {
          const float term = gradient(i, j), kept = !Masked || active(i, j) > 0 ? term : 0;
          if (Masked) gradient(i, j) = kept;
          sum += kept;
        }
        sums(block, j) = sum;
      });
}

void descend(const layer& l, const matrix<float>& inputs, const matrix<float>& gradient) {
  constexpr auto rate = static_cast<float>(spirals::learning_rate);
  constexpr auto momentum = static_cast<float>(spirals::momentum);
  multiply("TN", -rate, inputs, gradient, momentum, l.w_velocity);
  for_each(
      l.w.extent_int(0), l.w.extent_int(1), KOKKOS_LAMBDA(place i, place j) {
        l.w(i, j) += l.w_velocity(i, j);
        if (i > 0) return;
        float sum = 0;
        for (int block = 0; block < l.partial_sums.extent_int(0); ++block)
          sum += l.partial_sums(block, j);
        l.b(1, j) = momentum * l.b(1, j) - rate * sum;
        l.b(0, j) += l.b(1, j);
      });
}

/// Turns the logits, less their bias, into the mean loss's gradient.
void loss_gradient(const matrix<float>& z, const matrix<float>& b,
                   const Kokkos::View<std::int64_t*>& labels) {
  const int batch = z.extent_int(0), classes = z.extent_int(1);
  Kokkos::parallel_for(
      "by_hand::loss", batch, KOKKOS_LAMBDA(int i) {
        float top = z(i, 0) + b(0, 0), sum = 0;
        for (int c = 1; c < classes; ++c) top = Kokkos::max(top, z(i, c) + b(0, c));
        for (int c = 0; c < classes; ++c) sum += z(i, c) = Kokkos::exp(z(i, c) + b(0, c) - top);
        for (int c = 0; c < classes; ++c) {
          z(i, c) = (z(i, c) / sum - (c == labels(i) ? 1.0F : 0.0F)) / static_cast<float>(batch);
        }
      });
}

void rectify(const matrix<float>& h, const matrix<float>& b) {
  for_each(
      h.extent_int(0), h.extent_int(1),
      KOKKOS_LAMBDA(place i, place j) { h(i, j) = Kokkos::max(h(i, j) + b(0, j), 0.0F); });
}

KND_PEER_BENCHMARK(kokkos, program_network) {
  const bench::network_problem task;
  const auto points = view_of(task.points), w1 = view_of(task.w1), w2 = view_of(task.w2);
  const Kokkos::View<std::int64_t*> labels = task.labels.view<1, Kokkos::LayoutRight>();
  const int batch = points.extent_int(0);
  const auto result = knd::copy(task.w2);
  const layer first(knd::copy(task.w1), batch), second(result, batch);
  const auto h = new_matrix(batch, w1.extent_int(1)),
             by_hidden = new_matrix(batch, w1.extent_int(1)),
             z = new_matrix(batch, w2.extent_int(1));
  measure(result, [&] {
    reset(first, w1);
    reset(second, w2);
    for (int step = 0; step < task.steps; ++step) {
      multiply("NN", 1, points, first.w, 0, h);
      rectify(h, first.b);
      multiply("NN", 1, h, second.w, 0, z);
      loss_gradient(z, second.b, labels);
      multiply("NT", 1, z, second.w, 0, by_hidden);
      sum_blocks<false>(z, z, second.partial_sums);
      sum_blocks<true>(by_hidden, h, first.partial_sums);
      descend(second, h, z);
      descend(first, points, by_hidden);
    }
  });
}

}  // namespace
}  // namespace by_hand
