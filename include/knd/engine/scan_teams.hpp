// The one device kernel of a scan. A team loads a tile into scratch memory, totals it, learns what
// precedes it, and writes its results: each element is read once and written once.
#pragma once

#include <knd/engine/lanes.hpp>
#include <knd/engine/look_back.hpp>
#include <knd/engine/scan_kernel.hpp>

namespace knd::detail {

// Offsets within a tile are small, and 32 bits are faster.
// NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result)
template <class Execution, class Node, class Reducer>
struct scan_teams {
  using value = typename Reducer::result;
  using state = typename Reducer::state;
  using member_type = typename lanes_policy<Execution>::member_type;

  // A team has 48 KiB of scratch memory on a GPU, and 32 KiB on a CPU.
  static constexpr int run_bytes = has_cpu_teams<Execution> ? 32 : sizeof(state) > 8 ? 64 : 128;
  // Both are odd, which spreads the lanes over the banks of the scratch memory.
  static constexpr int longest_run = run_bytes / sizeof(value) + 1;
  static constexpr int runs_per_group = 17;
  static constexpr int batch = Node::bytes <= 4 && longest_run == 33 ? 11
                               : Node::bytes <= 8                    ? 8
                                                                     : 4;
  static constexpr int chunk = sizeof(state) > 8 ? 2 : 8;
  // A team spends most of its life waiting, so as many as the scratch memory allows should run.
  static constexpr unsigned resident = Node::bytes <= 8 && sizeof(state) <= 8 ? 5 : 0;

  struct tile {
    int number, strip;
    index_t first_row;
    value* values;
    // Each holds a row of `width` states for every run, group of runs or sibling, or for the tile.
    state *runs, *groups, *siblings, *own, *carry;
    // For each run, the rows since the last fresh start at its end, up to a tile's height and more.
    std::uint16_t* open;
  };

  KOKKOS_FORCEINLINE_FUNCTION int row_of(int lane) const { return lane * plan.per_width >> 16; }
  KOKKOS_FORCEINLINE_FUNCTION int column_of(int lane) const {
    return lane - row_of(lane) * plan.width;
  }
  KOKKOS_FORCEINLINE_FUNCTION int groups() const {
    return (plan.runs + runs_per_group - 1) / runs_per_group;
  }
  KOKKOS_FORCEINLINE_FUNCTION static int capped(index_t rows) {
    return static_cast<int>(rows < 0xffff ? rows : 0xffff);
  }

  /// To load and store, neighbouring lanes take neighbouring elements, and step `runs` rows down.
  struct stripe {
    index_t first, step;
    int count;
  };

  KOKKOS_FORCEINLINE_FUNCTION stripe stripe_of(const tile& t, int lane) const {
    const index_t row = t.first_row + row_of(lane);
    const index_t column = index_t{t.strip} * plan.width + column_of(lane);
    int count = plan.run;
    if (plan.rows - t.first_row < plan.height.divisor) {
      count = (static_cast<int>(plan.rows - row) + plan.runs - 1) / plan.runs;
    }
    return {row * plan.columns + column, plan.runs * plan.columns,
            column < plan.columns ? count : 0};
  }

  KOKKOS_FORCEINLINE_FUNCTION void load(const tile& t, int lane) const {
    const stripe mine = stripe_of(t, lane);
    value* to = t.values + lane;
    const auto put = [&](int /*s*/, const value& x) { *to = x, to += plan.lanes; };
    source.template read_all<batch>(mine.first, mine.step, mine.count, put);
    KND_NO_UNROLL
    for (int k = mine.count; k < plan.run; ++k) put(k, value{});
  }

  /// Keeps the memory busy while this team waits, by fetching a later tile into the shared cache.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] const tile& t) const {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    constexpr int tiles_ahead = 128;
    const int number = t.number + tiles_ahead;
    const int bytes = plan.lanes * plan.run * plan.dense_item_size;
    if (bytes < 32 || number + 1 >= plan.count) return;
    const std::uintptr_t start = plan.dense_input + static_cast<std::uintptr_t>(number) * bytes;
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(start & ~std::uintptr_t{15}),
                 "r"(bytes & ~15));
#endif
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(const tile& t, int lane) const {
    const stripe mine = stripe_of(t, lane);
    value* to = results + mine.first;
    const value* from = t.values + lane;
    for (int k = 0; k < mine.count; ++k, to += mine.step, from += plan.lanes) *to = *from;
  }

  KOKKOS_FORCEINLINE_FUNCTION void total_run(const tile& t, int lane) const {
    const int run = row_of(lane);
    const int column = column_of(lane);
    const int open = capped(plan.length.remainder(t.first_row + (run + 1) * plan.run - 1) + 1);
    const int count = Kokkos::min(open, plan.run);
    const value* at = t.values + ((run + 1) * plan.run - count) * plan.width + column;
    state total = reducer.identity();
    for (int k = 0; k < count; ++k, at += plan.width) reducer.absorb(total, *at, 0);
    t.runs[lane] = total;
    if (column == 0) t.open[run] = static_cast<std::uint16_t>(open);
  }

  /// Replaces the totals of parts [first, last), of `runs` runs each, by what precedes each part.
  KOKKOS_FORCEINLINE_FUNCTION state scan_parts(const tile& t, state* totals, int first, int last,
                                               int runs) const {
    state before = reducer.identity();
    for (int part = first; part < last; ++part) {
      const int end = Kokkos::min((part + 1) * runs, plan.runs);
      const state total = totals[part * plan.width];
      totals[part * plan.width] = before;
      reducer.merge(before, total);
      if (t.open[end - 1] <= (end - part * runs) * plan.run) before = total;
    }
    return before;
  }

  KOKKOS_FORCEINLINE_FUNCTION index_t place(const tile& t, int number, int column) const {
    return (index_t{number} * plan.strips + t.strip) * plan.width + column;
  }

  /// Adds to the carries what the siblings at levels [low, high) have posted.
  KOKKOS_FORCEINLINE_FUNCTION void gather(const member_type& member, const tile& t,
                                          const tile_ancestry& tree, int low, int high) const {
    if (low >= high) return;
    lane_step(member, plan.width << tree.bits, [&](int lane) {
      state found = reducer.identity();
      for (int level = high - 1; level >= low; --level) {
        const int poster = tree.poster(level, row_of(lane));
        if (poster >= 0) reducer.merge(found, board().await(place(t, poster, column_of(lane))));
      }
      t.siblings[lane] = found;
    });
    lane_step(member, plan.width, [&](int column) {
      state carry = t.carry[column];
      for (int i = 0; i < 1 << tree.bits; ++i) {
        reducer.merge(carry, t.siblings[i * plan.width + column]);
      }
      t.carry[column] = carry;
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void look_back(const member_type& member, const tile& t) const {
    const index_t start = t.first_row - plan.length.remainder(t.first_row);
    const tile_ancestry tree{t.number, static_cast<int>(plan.height.quotient(start)),
                             plan.tree_bits};
    const int needed = tree.levels_needed();
    const int ended = Kokkos::min(tree.levels_ended(), needed);
    gather(member, t, tree, 0, ended);
    lane_step(member, plan.width, [&](int column) {
      state total = t.own[column];
      if (t.open[plan.runs - 1] > plan.runs * plan.run) reducer.merge(total, t.carry[column]);
      board().post(place(t, t.number, column), total);
    });
    gather(member, t, tree, ended, needed);
  }

  KOKKOS_FORCEINLINE_FUNCTION void scan_chunk(value* at, state& total) const {
    value terms[chunk];
    KND_UNROLL
    for (int k = 0; k < chunk; ++k) terms[k] = at[k * plan.width];
    KND_UNROLL
    for (int k = 0; k < chunk; ++k) {
      reducer.absorb(total, terms[k], 0);
      at[k * plan.width] = reducer.finish(total, 0);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void scan_run(const tile& t, int lane) const {
    const int run = row_of(lane);
    const int column = column_of(lane);
    const index_t behind = plan.length.remainder(t.first_row + run * plan.run);
    state total = t.runs[lane];
    if (behind > run % runs_per_group * plan.run) {
      reducer.merge(total, t.groups[run / runs_per_group * plan.width + column]);
    }
    if (behind > run * plan.run) reducer.merge(total, t.carry[column]);

    const int length = capped(plan.length.divisor);
    int fresh = behind == 0 ? 0 : capped(plan.length.divisor - behind);
    value* at = t.values + run * plan.run * plan.width + column;
    int k = 0;
    // Where fresh starts are rare, most runs need not watch for one.
    if (length >= 32 * longest_run && fresh >= plan.run) {
      KND_NO_UNROLL
      for (; k + chunk <= plan.run; k += chunk, at += chunk * plan.width) scan_chunk(at, total);
    }
    for (; k < plan.run; ++k, at += plan.width) {
      if (k == fresh) total = reducer.identity(), fresh += length;
      reducer.absorb(total, *at, 0);
      *at = reducer.finish(total, 0);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION state_board<state> board() const { return {plan.board + 1}; }

  KOKKOS_FORCEINLINE_FUNCTION int state_rows() const {
    return plan.runs + groups() + (1 << plan.tree_bits) + 2;
  }

  KOKKOS_FORCEINLINE_FUNCTION tile take_tile(const member_type& member) const {
    tile t;
    t.values = team_items<value>(member, plan.lanes * plan.run);
    t.runs = team_items<state>(member, state_rows() * plan.width);
    t.groups = t.runs + plan.lanes;
    t.siblings = t.groups + groups() * plan.width;
    t.own = t.siblings + (plan.width << plan.tree_bits);
    t.carry = t.own + plan.width;
    t.open = team_items<std::uint16_t>(member, plan.runs);
    int* const drawn = team_items<int>(member, 2);
    // Tiles go to teams in the order that these start, so none waits for a team that cannot run.
    lane_step(member, 1, [&](int /*lane*/) {
      const int ticket =
          plan.board == nullptr
              ? member.league_rank()
              : static_cast<int>(Kokkos::atomic_fetch_add(plan.board, std::uint64_t{1}));
      drawn[0] = ticket / plan.strips;
      drawn[1] = ticket % plan.strips;
    });
    t.number = drawn[0];
    t.strip = drawn[1];
    t.first_row = t.number * plan.height.divisor;
    return t;
  }

  KOKKOS_FUNCTION void operator()(const member_type& member) const {
    const tile t = take_tile(member);
    lane_step(member, plan.lanes, [&](int lane) { load(t, lane); });
    lane_step(member, plan.lanes, [&](int lane) {
      if (lane == 0) prefetch(t);
      total_run(t, lane);
    });
    lane_step(member, groups() * plan.width, [&](int lane) {
      const int first = row_of(lane) * runs_per_group;
      const int last = Kokkos::min(first + runs_per_group, plan.runs);
      t.groups[lane] = scan_parts(t, t.runs + column_of(lane), first, last, 1);
    });
    lane_step(member, plan.width, [&](int column) {
      t.own[column] = scan_parts(t, t.groups + column, 0, groups(), runs_per_group);
      t.carry[column] = reducer.identity();
    });
    if (plan.board != nullptr) look_back(member, t);
    lane_step(member, plan.lanes, [&](int lane) { scan_run(t, lane); });
    lane_step(member, plan.lanes, [&](int lane) { store(t, lane); });
  }

  static void launch(const scan_kernel& kernel, const flat_plan& layout, const scan_tiles& tiles,
                     void* to) {
    const scan_teams work{tiles,
                          static_cast<value*>(to),
                          {*static_cast<const Node*>(kernel.values.node), layout},
                          *static_cast<const Reducer*>(kernel.reducer)};
    const std::size_t bytes = team_bytes<value>(tiles.lanes * tiles.run) +
                              team_bytes<state>(work.state_rows() * tiles.width) +
                              team_bytes<std::uint16_t>(tiles.runs) + team_bytes<int>(2);
    Kokkos::parallel_for(kernel.values.label,
                         teams_of_lanes<Execution, resident>(tiles.count, tiles.lanes, bytes),
                         work);
  }

  scan_tiles plan;
  value* results;
  flat_reader<Node> source;
  Reducer reducer;
};

// NOLINTEND(bugprone-implicit-widening-of-multiplication-result)

}  // namespace knd::detail
