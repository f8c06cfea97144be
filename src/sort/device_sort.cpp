// A stable merge sort in plain Kokkos. Teams sort tiles in scratch memory, and rows longer than a
// tile then merge in global memory. In each merge, every key finds its own place by a search.
#include <algorithm>

#include "sort/device_keys.hpp"
#include "sort/launch.hpp"

namespace knd::detail {
namespace {

// Two copies of a tile's keys and positions fit any back end's scratch memory.
template <class Key>
constexpr int tile_of = 8192 / sizeof(Key);

// Where key i of a row goes when its sorted runs of `width`, a power of two, merge in pairs.
template <class Key, class Index>
KOKKOS_FORCEINLINE_FUNCTION Index merged_place(const Key* row, Index length, Index width, Index i) {
  const Key key = row[i];
  const bool second = (i & width) != 0;
  const Index other = (i ^ width) & -width;
  const Index end = other + width < length ? other + width : length;
  // A key of the first run passes only lesser keys; one of the second, equal ones too.
  const auto passes = [&](Index j) { return j < end && (second ? row[j] <= key : row[j] < key); };
  Index place = other;
  for (Index step = width >> 1; step > 0; step >>= 1) {
    if (passes(place + step - 1)) place += step;
  }
  if (passes(place)) ++place;
  return (i & ~width) + (place - other);
}

// Where a pass leaves its keys: in workspace, or as the job's results if `keys` is null.
template <class Key>
struct destination {
  KOKKOS_FORCEINLINE_FUNCTION void write(index_t i, Key key, index_t position) const {
    if (keys != nullptr) {
      keys[i] = key;
      if (job.positions) positions[i] = position;
    } else if (job.positions) {
      job.write_position(i, position);
    } else {
      job.write_value(i, key);
    }
  }

  device_keys<Key> job;
  Key* keys;
  index_t* positions;
};

// A tile is several whole rows, or a piece of one.
template <class Key>
struct sort_tiles {
  using origin = std::uint16_t;
  static constexpr int tile = tile_of<Key>;

  KOKKOS_FUNCTION void operator()(const device_team& team) const {
    const index_t number = first_tile + team.league_rank();
    const index_t piece_start = number % tiles_a_row * tile;
    const index_t row = number / tiles_a_row * rows_a_tile;
    const index_t start = row * length + piece_start;
    const auto piece = static_cast<int>(Kokkos::min(length - piece_start, index_t{tile}));
    const int count = piece * static_cast<int>(Kokkos::min(rows - row, rows_a_tile));
    const bool positions = to.job.positions;
    // Exact, since i and piece are at most 2^11.
    const unsigned reciprocal = (1U << 22) / static_cast<unsigned>(piece) + 1;
    const auto row_start = [&](int i) {
      return static_cast<int>(std::uint64_t{reciprocal} * static_cast<unsigned>(i) >> 22) * piece;
    };

    auto* const keys = static_cast<Key*>(team.team_shmem().get_shmem_aligned(bytes(), sizeof(Key)));
    auto* const origins = reinterpret_cast<origin*>(keys + 2 * index_t{tile});
    for (int i = team.team_rank(); i < count; i += team.team_size()) {
      keys[i] = to.job.read(start + i);
      if (positions) origins[i] = static_cast<origin>(i - row_start(i));
    }
    team.team_barrier();
    int half = 0;
    for (int width = 1; width < piece; width *= 2, half ^= tile) {
      for (int i = team.team_rank(); i < count; i += team.team_size()) {
        const int first = row_start(i);
        const int place =
            (half ^ tile) + first + merged_place(keys + half + first, piece, width, i - first);
        keys[place] = keys[half + i];
        if (positions) origins[place] = origins[half + i];
      }
      team.team_barrier();
    }
    for (int i = team.team_rank(); i < count; i += team.team_size()) {
      to.write(start + i, keys[half + i], positions ? piece_start + origins[half + i] : 0);
    }
  }

  KOKKOS_FUNCTION std::size_t bytes() const {
    return (sizeof(Key) + (to.job.positions ? sizeof(origin) : 0)) * 2 * tile;
  }

  void run(const char* label) {
    constexpr index_t most_teams = index_t{1} << 21;  // HIP launches fewer than 2^32 threads
    const index_t tiles = ceil_div(rows, rows_a_tile) * tiles_a_row;
    // With few tiles, wide teams keep more of the device busy.
    const int size = team_size_for(*this, bytes(), tiles < 256 ? 1024 : 512);
    for (; first_tile < tiles; first_tile += most_teams) {
      const index_t teams = std::min(tiles - first_tile, most_teams);
      Kokkos::parallel_for(label, teams_with_scratch(teams, size, bytes()), *this);
    }
  }

  destination<Key> to;
  index_t rows, length;
  index_t rows_a_tile = std::max<index_t>(tile / length, 1);
  index_t tiles_a_row = ceil_div(length, tile);
  index_t first_tile = 0;
};

template <class Key>
struct merge_runs {
  KOKKOS_FUNCTION void operator()(index_t i) const {
    const index_t start = i - i % length;
    to.write(start + merged_place(keys + start, length, width, i - start), keys[i],
             to.job.positions ? positions[i] : 0);
  }

  destination<Key> to;
  const Key* keys;
  const index_t* positions;
  index_t length, width;
};

template <class Key>
void merge_sort(const row_sort& job) {
  constexpr int tile = tile_of<Key>;
  const int merges = bits_below(ceil_div(job.length, tile));
  const index_t size = job.size();
  const index_t copies = std::min(merges, 2);
  const workspace<Key> keys(job, copies * size);
  const workspace<index_t> positions(job, job.positions ? copies * size : 0);
  const auto after = [&](int merged) -> destination<Key> {
    if (merged == merges) return {device_keys<Key>(job), nullptr, nullptr};
    const index_t offset = merged % 2 * size;
    return {device_keys<Key>(job), keys.data() + offset,
            job.positions ? positions.data() + offset : nullptr};
  };

  sort_tiles<Key>{after(0), job.rows, job.length}.run(job.label);
  for (int merged = 0; merged < merges; ++merged) {
    const destination<Key> from = after(merged);
    launch_on_device(job.label, size,
                     merge_runs<Key>{after(merged + 1), from.keys, from.positions, job.length,
                                     index_t{tile} << merged});
  }
}

}  // namespace

void sort_rows_on_device(const row_sort& job) {
  if (sort_rows_by_vendor(job)) return;
  if (job.type.itemsize == 8) {
    merge_sort<std::uint64_t>(job);
  } else {
    merge_sort<std::uint32_t>(job);
  }
}

}  // namespace knd::detail
