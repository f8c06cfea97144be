// Softmax on a device. A team reads its lines once, keeps them in scratch memory while it finds
// their tops and then their sums, and writes them normalised.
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
  static constexpr index_t cache_pitch = threads;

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

  /// A thread's values from number `first` on, of which `left` exist; then -inf.
  template <int Count>
  KOKKOS_FORCEINLINE_FUNCTION void load(const share& own, int first, int left,
                                        T (&x)[Count]) const {
    std::byte* at[ports];
    KND_UNROLL
    for (int k = 1; k < ports; ++k) at[k] = moved(own.at[k], first * step[k]);
    typename Node::inputs inputs[Count] = {};
    KND_UNROLL
    for (int s = 0; s < Count; ++s) {
      if (s < left) inputs[s] = Node::template load<false>(at + 1, 0);
      KND_UNROLL
      for (int k = 1; k < ports; ++k) at[k] = moved(at[k], step[k]);
    }
    KND_UNROLL
    for (int s = 0; s < Count; ++s) x[s] = s < left ? node(inputs[s]) : lowest<T>;
  }

  /// Loads values, and gives the greatest of them and `top`.
  template <int Count>
  KOKKOS_FORCEINLINE_FUNCTION T take(const share& own, int first, int left, T top, T* cache,
                                     T (&x)[Count]) const {
    load(own, first, left, x);
    KND_UNROLL
    for (int s = 0; s < Count; ++s) {
      // A NaN reaches the sum either way; only argmax needs it in the top.
      top = Kind == softmax_kind::classified ? scalar::maximum(top, x[s]) : Kokkos::fmax(top, x[s]);
      if (first < team.cached) cache[(first + s) * cache_pitch] = x[s];
    }
    return top;
  }

  /// A thread's top, and the sum over what it cannot cache. The rest waits for the line's top.
  KOKKOS_FORCEINLINE_FUNCTION summary summarise(const share& own, T* cache) const {
    summary total;
    int first = 0;
    if constexpr (Node::bytes <= 8) {  // there are registers for twice the loads in flight
      KND_NO_UNROLL
      for (; first + 2 * slots <= team.cached; first += 2 * slots) {
        T x[2 * slots];
        total.top = take(own, first, own.count - first, total.top, cache, x);
      }
    }
    KND_NO_UNROLL
    for (; first < own.count; first += slots) {
      T x[slots];
      const T former = total.top;
      total.top = take(own, first, own.count - first, former, cache, x);
      if (first < team.cached) continue;
      total.sum *= total.rescaling(former);
      KND_UNROLL
      for (int s = 0; s < slots; ++s) total.sum += Kokkos::exp(x[s] - total.origin());
    }
    return total;
  }

  /// A thread's whole sum, from the line's top.
  KOKKOS_FORCEINLINE_FUNCTION double complete(const share& own, const summary& part,
                                              const summary& line, T* cache) const {
    double sum = part.sum == 0 ? 0 : part.sum * line.rescaling(part.top);
    const int cached = Kokkos::min(own.count, team.cached);
    KND_NO_UNROLL
    for (int first = 0; first < cached; first += slots, cache += slots * cache_pitch) {
      KND_UNROLL
      for (int s = 0; s < slots; ++s) {
        const T power = Kokkos::exp(cache[s * cache_pitch] - line.origin());
        sum += power;
        if (keeps_powers) cache[s * cache_pitch] = power;
      }
    }
    return sum;
  }

  KOKKOS_FORCEINLINE_FUNCTION summary partials_of(const share& own) const {
    summary total;
    for (std::uint32_t i = own.lane; own.line < team.lines && i < team.splits;
         i += team.line_lanes) {
      total.add(static_cast<const summary*>(team.partials)[own.line * team.splits + i]);
    }
    return total;
  }

  /// Joins one member of each row's entries into the entry that follows them.
  template <class Monoid, auto Member>
  KOKKOS_FORCEINLINE_FUNCTION void join(const member_type& member, summary* rows) const {
    using value = std::remove_reference_t<decltype(rows->*Member)>;
    using reducer = extreme_reducer<value, Monoid>;
    const reducer how;
    const std::uint32_t lanes = team.line_lanes;
    if (lanes < vector_length) {
      Kokkos::parallel_for(Kokkos::TeamVectorRange(member, team.team_lines), [&](std::uint32_t r) {
        summary* const row = rows + r * pitch(team);
        value total = row[0].*Member;
        for (std::uint32_t i = 1; i < lanes; ++i) how.merge(total, row[i].*Member);
        row[lanes].*Member = total;
      });
    } else {
      Kokkos::parallel_for(Kokkos::TeamThreadRange(member, team.team_lines), [&](std::uint32_t r) {
        summary* const row = rows + r * pitch(team);
        value total{};
        Kokkos::parallel_reduce(
            Kokkos::ThreadVectorRange(member, lanes),
            [&](std::uint32_t i, value& part) { how.merge(part, row[i].*Member); },
            kokkos_reducer<reducer>{how, total});
        Kokkos::single(Kokkos::PerThread(member), [&] { row[lanes].*Member = total; });
      });
    }
    member.team_barrier();
  }

  KOKKOS_FORCEINLINE_FUNCTION void write(const share& own, const summary total,
                                         const T* cache) const {
    constexpr bool is_classified = Kind == softmax_kind::classified;
    const T origin = total.origin();
    // The reciprocal is in two parts, so that a product is rounded once.
    const T high = 1 / static_cast<T>(total.sum);
    const T low = high * static_cast<T>(Kokkos::fma(-total.sum, double{high}, 1.0));
    const auto scaled = [&](T power) { return Kokkos::fma(power, high, power * low); };
    const T logarithm = Kokkos::log(static_cast<T>(total.sum));
    const index_t label = is_classified ? labels.label[own.line] : 0;
    index_t argmax = team.length;
    std::byte* out = own.at[0];
    KND_NO_UNROLL
    for (int first = 0; first < own.count; first += slots, cache += slots * cache_pitch) {
      T x[slots];
      if (first < team.cached) {
        KND_UNROLL
        for (int s = 0; s < slots; ++s) x[s] = cache[s * cache_pitch];
      } else {
        load(own, first, own.count - first, x);
        KND_UNROLL
        for (int s = 0; s < slots; ++s) x[s] = keeps_powers ? Kokkos::exp(x[s] - origin) : x[s];
      }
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

    const auto each_thread = [&](const auto& work) {
      Kokkos::parallel_for(Kokkos::TeamVectorRange(member, +threads), [&](std::uint32_t thread) {
        const share own = share_of(thread, group, split);
        summary* const row = rows + own.row * pitch(team);
        work(own, row[own.lane], row[team.line_lanes], cache + thread);
      });
    };
    each_thread([&](const share& own, summary& part, const summary& /*line*/, T* values) {
      part = team.part == pass::write ? partials_of(own) : summarise(own, values);
    });
    member.team_barrier();
    join<greatest, &summary::top>(member, rows);
    each_thread([&](const share& own, summary& part, const summary& line, T* values) {
      part.sum = complete(own, part, {line.top}, values);
    });
    member.team_barrier();
    join<addition, &summary::sum>(member, rows);
    each_thread([&](const share& own, const summary& /*part*/, const summary& line, T* values) {
      if (own.count <= 0) return;
      if (team.part != pass::summarise) {
        write(own, line, values);
      } else if (own.lane == 0) {
        static_cast<summary*>(team.partials)[own.line * team.splits + split] = line;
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
