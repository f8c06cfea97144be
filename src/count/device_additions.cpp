// Indexed sums on a device: by atomics where their order cannot matter, and otherwise by sorting.
#include <algorithm>
#include <knd/engine/flat.hpp>

#include "count/additions.hpp"
#include "sort/launch.hpp"
#include "sort/rows.hpp"

namespace knd::detail {
namespace {

struct cell {
  index_t row, column;
};

KOKKOS_FORCEINLINE_FUNCTION cell cell_at(index_t k, const divider& width) {
  if (width.divisor == 1) return {k, 0};
  const index_t row = width.quotient(k);
  return {row, k - row * width.divisor};
}

template <class T>
struct add_atomically {
  KOKKOS_FUNCTION void operator()(index_t k) const {
    const cell term = cell_at(k, width);
    const T value = job.value<T>(term.row, term.column);
    Kokkos::atomic_add(&job.element<T>(job.place(term.row), term.column), value);
  }

  additions job;
  divider width{job.width};
};

// Atomics on few addresses queue up, so each team first sums into a table in its scratch memory.
// If Counts, every term is the same integer, and the table holds how often it is added.
template <class T, bool Counts>
struct add_through_scratch {
  using sum = std::conditional_t<Counts, std::uint32_t, T>;
  static constexpr index_t most_entries = 32000 / sizeof(sum);  // fits any back end
  static constexpr int slots = 4;

  KOKKOS_FUNCTION void operator()(const device_team& team) const {
    const auto entries = static_cast<int>(job.rule.extent * job.width);
    const int threads = team.team_size();
    auto* const table =
        static_cast<sum*>(team.team_shmem().get_shmem_aligned(bytes(), sizeof(sum)));
    for (int e = team.team_rank(); e < entries; e += threads) table[e] = 0;
    team.team_barrier();

    const index_t terms = job.count * job.width;
    const index_t round = index_t{threads} * slots;
    for (index_t k = team.league_rank() * round + team.team_rank(); k < terms;
         k += team.league_size() * round) {
      // All loads are in flight before the first is used. Spare slots read the first one's term.
      index_t indices[slots];
      index_t columns[slots];
      sum values[slots];
      for (int s = 0; s < slots; ++s) {
        const index_t own = k + index_t{s} * threads;
        const cell term = cell_at(own < terms ? own : k, width);
        indices[s] = job.index(term.row);
        columns[s] = term.column;
        values[s] = Counts ? 1 : job.value<sum>(term.row, term.column);
      }
      for (int s = 0; s < slots; ++s) {
        if (k + index_t{s} * threads >= terms) continue;
        Kokkos::atomic_add(table + job.rule(indices[s]) * job.width + columns[s], values[s]);
      }
    }
    team.team_barrier();

    for (int e = team.team_rank(); e < entries; e += threads) {
      if (table[e] == 0) continue;  // a row that nothing picked need not be one of the array's
      const cell at = cell_at(e, width);
      Kokkos::atomic_add(&job.element<T>(at.row, at.column),
                         Counts ? table[e] * job.value<T>(0, 0) : table[e]);
    }
  }

  KOKKOS_FUNCTION std::size_t bytes() const {
    return sizeof(sum) * static_cast<std::size_t>(job.rule.extent * job.width);
  }

  // Returns false if the table would not fit, or not pay.
  bool run(const adding& how) const {
    if (job.rule.extent > std::min(most_entries / job.width, job.count / 16)) return false;
    const index_t terms = job.count * job.width;
    const int size = team_size_for(*this, bytes(), 512);
    const index_t worth_a_team =
        std::max<index_t>(4 * job.rule.extent * job.width, index_t{size} * slots);
    const index_t resident = ceil_div(how.where.concurrency(), size);
    // No team's count may pass 32 bits.
    const index_t teams = std::max(std::min(ceil_div(terms, worth_a_team), resident), terms >> 30);
    Kokkos::parallel_for(how.label, teams_with_scratch(teams, size, bytes()), *this);
    return true;
  }

  additions job;
  divider width{job.width};
};

template <class T>
void add_in_any_order(const adding& how, const additions& job) {
  if constexpr (std::is_integral_v<T>) {
    const bool same_terms =
        job.value_row_stride == 0 && (job.width == 1 || job.value_column_stride == 0);
    if (same_terms && add_through_scratch<T, true>{job}.run(how)) return;
  }
  if (add_through_scratch<T, false>{job}.run(how)) return;
  launch_on_device(how.label, job.count * job.width, add_atomically<T>{job});
}

constexpr int chunk = 16;

// Each thread takes one column of a chunk of additions that are sorted by place. A run of one place
// that starts inside the chunk has no other owner, so its sum goes to the target. The chunk's first
// run may continue another, so its sum is carried to the next round. Long runs thus add as a tree.
template <class T>
struct add_runs {
  KOKKOS_FUNCTION void operator()(index_t k) const {
    const cell own = cell_at(k, width);
    const index_t first = own.row * chunk;
    const index_t length = Kokkos::min(job.count - first, index_t{chunk});
    index_t places[chunk];
    T values[chunk];
    for (int s = 0; s < chunk; ++s) {
      const index_t sorted = first + (s < length ? s : 0);
      const index_t i = order == nullptr ? sorted : order[sorted];
      places[s] = job.index(i);
      values[s] = job.value<T>(i, own.column);
    }

    index_t place = job.rule(places[0]);
    T sum = values[0];
    bool carries = carried_sums != nullptr;
    if (carries && own.column == 0) carried_places[own.row] = place;
    const auto end_run = [&] {
      T& to = carries ? carried_sums[k] : job.element<T>(place, own.column);
      to = carries ? sum : static_cast<T>(to + sum);
      carries = false;
    };
    for (int s = 1; s < chunk; ++s) {
      if (s >= length) continue;
      const index_t next = job.rule(places[s]);
      if (next != place) end_run();
      sum = next == place ? static_cast<T>(sum + values[s]) : values[s];
      place = next;
    }
    end_run();
  }

  additions job;
  const index_t* order;  // null if the additions are already sorted
  index_t* carried_places;
  T* carried_sums;  // null in the last round
  divider width{job.width};
};

template <class Key>
struct write_places {
  KOKKOS_FUNCTION void operator()(index_t i) const { keys[i] = static_cast<Key>(job.place(i)); }

  additions job;
  Key* keys;
};

template <class Key>
void order_by_place(const adding& how, const additions& job, std::byte* order) {
  const workspace<Key> keys(how.where, job.count, operation_of(how.label));
  launch_on_device(how.label, job.count, write_places<Key>{job, keys.data()});
  sort_rows({how.where, how.label, dtype_of<Key>, keys.bytes(), 1, job.count, true, order,
             std::max(bits_below(job.rule.extent), 1)});
}

template <class T>
void add_in_fixed_order(const adding& how, additions job) {
  // All the memory is taken before the first write, so that a failure leaves the target as it was.
  index_t carried = 0;
  for (index_t n = job.count; n > chunk;) carried += n = ceil_div(n, chunk);
  const char* const operation = operation_of(how.label);
  const workspace<index_t> order(how.where, job.count, operation);
  const workspace<index_t> places(how.where, carried, operation);
  const workspace<T> sums(how.where, carried * job.width, operation);
  if (bits_below(job.rule.extent) <= 32) {
    order_by_place<std::uint32_t>(how, job, order.bytes());
  } else {
    order_by_place<std::uint64_t>(how, job, order.bytes());
  }

  add_runs<T> round{job, order.data(), places.data(), sums.data()};
  while (round.job.count > chunk) {
    const index_t chunks = ceil_div(round.job.count, chunk);
    launch_on_device(how.label, chunks * job.width, round);
    job.indices = reinterpret_cast<const std::byte*>(round.carried_places);
    job.index_size = sizeof(index_t);
    job.count = chunks;
    job.values = reinterpret_cast<const std::byte*>(round.carried_sums);
    job.value_column_stride = sizeof(T);
    job.value_row_stride = job.width * job.value_column_stride;
    round = {job, nullptr, round.carried_places + chunks, round.carried_sums + chunks * job.width};
  }
  round.carried_sums = nullptr;
  launch_on_device(how.label, job.width, round);
}

}  // namespace

void add_on_device(const adding& how, const additions& job) {
  with_sum_type(how.type, [&]<class T>(T /*unused*/) {
    // Devices have no atomics on fewer than four bytes.
    if constexpr (sizeof(T) >= 4) {
      if (how.any_order) return add_in_any_order<T>(how, job);
    }
    if constexpr (sizeof(T) < 4 || std::is_floating_point_v<T>) add_in_fixed_order<T>(how, job);
  });
}

}  // namespace knd::detail
