// Softmax on a device. A team reads its lines once, keeps them in scratch memory while it joins
// its threads' summaries, and writes them normalised.
#pragma once

#include <knd/engine/reduce_teams.hpp>
#include <knd/nn/softmax_plan.hpp>
#include <knd/nn/softmax_summary.hpp>
#include <knd/ops/reducers.hpp>

namespace knd::detail {

template <class Execution, class Node, softmax_kind Kind>
struct softmax_teams {
  using T = typename Node::value_type;
  using summary = softmax_summary<T, double>;
  using pass = softmax_team_shape::pass;
  // Five teams share a multiprocessor, unless the expression needs the registers.
  using bounds =
      Kokkos::LaunchBounds<softmax_team_shape::threads, sizeof(T) == 4 && Node::bytes <= 4 ? 5 : 2>;
  using policy = Kokkos::TeamPolicy<Execution, bounds, light_weight>;
  using member_type = typename policy::member_type;
  static constexpr int ports = 1 + Node::arity;
  static constexpr int slots = softmax_team_shape::slots;
  static constexpr std::uint32_t threads = softmax_team_shape::threads, vector_length = 32;

  // Plain softmax caches powers in place of values, which spares it a second exp for each element.
  static constexpr bool keeps_powers = Kind == softmax_kind::plain;

  /// One thread's elements: `count` of them, team.line_lanes apart, from `position` on.
  struct share {
    std::uint32_t row, lane;  // within the team
    index_t line, position;
    int count;
    std::byte* at[ports];
  };

  KOKKOS_FORCEINLINE_FUNCTION share share_of(std::uint32_t thread, std::uint32_t group,
                                             std::uint32_t split) const {
    share own;
    own.row = team.lines_adjacent ? thread & (team.team_lines - 1) : thread >> team.lane_shift;
    own.lane = team.lines_adjacent ? thread >> team.team_shift : thread & (team.line_lanes - 1);
    own.line = index_t{group} * team.team_lines + own.row;
    own.position = split * team.chunk + own.lane;
    const index_t left = Kokkos::min((split + 1) * team.chunk, team.length) - own.position;
    own.count = own.line < team.lines ? static_cast<int>((left - 1) >> team.lane_shift) + 1 : 0;
    KND_UNROLL
    for (int k = 0; k < ports; ++k) {
      own.at[k] = moved(reinterpret_cast<std::byte*>(port[k].base), own.position * port[k].along);
    }
    index_t rest = own.line;
    KND_NO_UNROLL
    for (int axis = 0; axis < rank; ++axis) {
      const index_t next = axis + 1 < rank ? rest / extents[axis] : 0;
      KND_UNROLL
      for (int k = 0; k < ports; ++k) {
        own.at[k] = moved(own.at[k], (rest - next * extents[axis]) * port[k].across[axis]);
      }
      rest = next;
    }
    return own;
  }

  /// A thread's values from number `first` on, and -inf past its last.
  KOKKOS_FORCEINLINE_FUNCTION void load(const share& own, int first, T (&x)[slots]) const {
    std::byte* at[ports];
    KND_UNROLL
    for (int k = 1; k < ports; ++k) at[k] = moved(own.at[k], first * step[k]);
    typename Node::inputs inputs[slots];
    KND_UNROLL
    for (int s = 0; s < slots; ++s) {
      if (first + s < own.count) inputs[s] = Node::template load<false>(at + 1, 0);
      KND_UNROLL
      for (int k = 1; k < ports; ++k) at[k] = moved(at[k], step[k]);
    }
    KND_UNROLL
    for (int s = 0; s < slots; ++s) x[s] = first + s < own.count ? node(inputs[s]) : lowest<T>;
  }

  /// A NaN reaches the sum either way; only argmax needs it in the top.
  KOKKOS_FORCEINLINE_FUNCTION static T top_of(T top, const T (&x)[slots]) {
    KND_UNROLL
    for (int s = 0; s < slots; ++s) {
      top = Kind == softmax_kind::classified ? scalar::maximum(top, x[s]) : Kokkos::fmax(top, x[s]);
    }
    return top;
  }

  /// The cached values wait for the thread's final top, so that they need no rescaling.
  KOKKOS_FORCEINLINE_FUNCTION summary summarise(const share& own, T* cache) const {
    summary total;
    KND_NO_UNROLL
    for (int first = 0; first < own.count; first += slots) {
      T x[slots];
      load(own, first, x);
      const T former = total.top;
      total.top = top_of(former, x);
      if (first < team.cached) {
        KND_UNROLL
        for (int s = 0; s < slots; ++s) cache[(first + s) * int{threads}] = x[s];
        continue;
      }
      total.sum *= total.rescaling(former);
      KND_UNROLL
      for (int s = 0; s < slots; ++s) total.sum += Kokkos::exp(x[s] - total.origin());
    }
    const int cached = Kokkos::min(own.count, team.cached);
    KND_NO_UNROLL
    for (int first = 0; first < cached; first += slots, cache += slots * int{threads}) {
      KND_UNROLL
      for (int s = 0; s < slots; ++s) {
        const T power = Kokkos::exp(cache[s * int{threads}] - total.origin());
        total.sum += power;
        if (keeps_powers) cache[s * int{threads}] = power;
      }
    }
    return total;
  }

  KOKKOS_FORCEINLINE_FUNCTION summary partials_of(const share& own) const {
    summary total;
    for (std::uint32_t i = own.lane; own.line < team.lines && i < team.splits;
         i += team.line_lanes) {
      total.add(static_cast<const summary*>(team.partials)[own.line * team.splits + i]);
    }
    return total;
  }

  /// Puts each row's total after its lanes' entries, and in each of those, in place of its sum,
  /// what rescales that lane's powers.
  KOKKOS_FORCEINLINE_FUNCTION void join(const member_type& member, summary* rows) const {
    const std::uint32_t lanes = team.line_lanes;
    const auto add_rescaled = [](const summary& total, summary& entry, double& sum) {
      const double rescaling = total.rescaling(entry.top);
      sum += entry.sum * rescaling;
      entry.sum = rescaling;
    };
    if (lanes < vector_length) {
      Kokkos::parallel_for(Kokkos::TeamVectorRange(member, team.team_lines), [&](std::uint32_t r) {
        summary* const row = rows + r * pitch(team);
        summary total;
        for (std::uint32_t i = 0; i < lanes; ++i)
          total.top = scalar::maximum(total.top, row[i].top);
        KND_NO_UNROLL
        for (std::uint32_t i = 0; i < lanes; ++i) add_rescaled(total, row[i], total.sum);
        row[lanes] = total;
      });
      return;
    }
    Kokkos::parallel_for(Kokkos::TeamThreadRange(member, team.team_lines), [&](std::uint32_t r) {
      summary* const row = rows + r * pitch(team);
      const auto entries = Kokkos::ThreadVectorRange(member, lanes);
      using tops = extreme_reducer<T, greatest>;
      const tops how;
      summary total;
      Kokkos::parallel_reduce(
          entries, [&](std::uint32_t i, T& top) { how.merge(top, row[i].top); },
          kokkos_reducer<tops>{how, total.top});
      double sum = 0;
      Kokkos::parallel_reduce(
          entries, [&](std::uint32_t i, double& part) { add_rescaled(total, row[i], part); }, sum);
      Kokkos::single(Kokkos::PerThread(member), [&] { row[lanes] = {total.top, sum}; });
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void write(const share& own, const summary& total, double rescaling,
                                         const T* cache) const {
    constexpr bool is_classified = Kind == softmax_kind::classified;
    const T origin = total.origin();
    const double factor = 1 / total.sum;
    const auto logarithm = static_cast<T>(Kokkos::log(total.sum));
    const index_t label = is_classified ? labels.label[own.line] : 0;
    index_t argmax = team.length;
    std::byte* out = own.at[0];
    KND_NO_UNROLL
    for (int first = 0; first < own.count; first += slots, cache += slots * int{threads}) {
      T x[slots];
      double scale = factor;
      if (first < team.cached) {
        KND_UNROLL
        for (int s = 0; s < slots; ++s) x[s] = cache[s * int{threads}];
        if constexpr (keeps_powers) scale *= rescaling;
      } else {
        load(own, first, x);
        KND_UNROLL
        for (int s = 0; s < slots; ++s) x[s] = keeps_powers ? Kokkos::exp(x[s] - origin) : x[s];
      }
      // In two parts, so that a product is rounded once.
      const auto high = static_cast<T>(scale), low = static_cast<T>(scale - high);
      const auto scaled = [&](T power) { return Kokkos::fma(power, high, power * low); };
      KND_UNROLL
      for (int s = 0; s < slots; ++s, out += step[0]) {
        const T y = keeps_powers    ? scaled(x[s])
                    : is_classified ? scaled(Kokkos::exp(x[s] - origin))
                                    : x[s] - origin - logarithm;
        if (first + s >= own.count) continue;
        *reinterpret_cast<T*>(out) = y;
        if constexpr (is_classified) {
          const index_t position = own.position + ((first + s) << team.lane_shift);
          if (total.is_top(x[s])) argmax = Kokkos::min(argmax, position);
          if (position == label) {
            static_cast<T*>(labels.loss)[own.line] = logarithm - (x[s] - origin);
          }
        }
      }
    }
    if (argmax < team.length) Kokkos::atomic_min(labels.argmax + own.line, argmax);
  }

  KOKKOS_FUNCTION void operator()(const member_type& member) const {
    const auto league_rank = static_cast<std::uint32_t>(member.league_rank());
    const std::uint32_t group = league_rank % team.groups;
    const std::uint32_t split = league_rank / team.groups;
    const auto& scratch = member.team_scratch(0);
    auto* const rows = static_cast<summary*>(scratch.get_shmem_aligned(rows_bytes(team), 16));
    auto* const cache = static_cast<T*>(scratch.get_shmem_aligned(cache_bytes(team), 16));

    Kokkos::parallel_for(Kokkos::TeamVectorRange(member, +threads), [&](std::uint32_t thread) {
      const share own = share_of(thread, group, split);
      rows[own.row * pitch(team) + own.lane] =
          team.part == pass::write ? partials_of(own) : summarise(own, cache + thread);
    });
    member.team_barrier();
    join(member, rows);
    member.team_barrier();
    Kokkos::parallel_for(Kokkos::TeamVectorRange(member, +threads), [&](std::uint32_t thread) {
      const share own = share_of(thread, group, split);
      if (own.count <= 0) return;
      const summary* const row = rows + own.row * pitch(team);
      if (team.part != pass::summarise) {
        write(own, row[team.line_lanes], row[own.lane].sum, cache + thread);
      } else if (own.lane == 0) {
        static_cast<summary*>(team.partials)[own.line * team.splits + split] = row[team.line_lanes];
      }
    });
  }

  KOKKOS_FUNCTION static std::size_t pitch(const softmax_team_shape& t) { return t.line_lanes + 1; }
  KOKKOS_FUNCTION static std::size_t rows_bytes(const softmax_team_shape& t) {
    return sizeof(summary) * t.team_lines * pitch(t);
  }
  KOKKOS_FUNCTION static std::size_t cache_bytes(const softmax_team_shape& t) {
    return sizeof(T) * threads * static_cast<std::size_t>(t.cached);
  }

  static void launch(const softmax_kernel& kernel, const softmax_plan& plan) {
    softmax_teams body{plan.team,
                       plan.labels,
                       plan.rank,
                       {},
                       {},
                       {},
                       *static_cast<const Node*>(kernel.values.node)};
    std::memcpy(body.extents, plan.extents, sizeof body.extents);
    std::memcpy(body.port, plan.ports.data(), sizeof body.port);
    for (int k = 0; k < ports; ++k) body.step[k] = body.port[k].along * plan.team.line_lanes;

    constexpr bool is_cpu = Kokkos::SpaceAccessibility<Execution, Kokkos::HostSpace>::accessible;
    policy teams(current_instance<Execution>(),
                 static_cast<int>(plan.team.groups * plan.team.splits),
                 is_cpu ? 1 : int{threads / vector_length}, int{vector_length});
    const auto bytes = [&] { return rows_bytes(body.team) + cache_bytes(body.team) + 32; };
    const auto most = static_cast<std::size_t>(policy::scratch_size_max(0));
    while (body.team.cached > 0 && bytes() > most) body.team.cached -= slots;
    teams.set_scratch_size(0, Kokkos::PerTeam(bytes()));
    Kokkos::parallel_for(kernel.values.label, teams, body);
  }

  softmax_team_shape team;
  softmax_labels labels;
  int rank;
  index_t extents[max_rank];
  softmax_plan::port port[ports];
  index_t step[ports];  // between one thread's elements
  Node node;
};

}  // namespace knd::detail
