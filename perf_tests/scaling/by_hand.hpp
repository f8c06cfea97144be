// The heat step as a careful MPI and Kokkos code has it: persistent requests, rows that travel
// without packing, and an interior that is computed meanwhile.
#pragma once

#include <mpi.h>

#include <Kokkos_Core.hpp>
#include <vector>

namespace by_hand {

template <class Space>
class heat {
 public:
  using execution = typename Space::execution_space;
  using field = Kokkos::View<double**, Kokkos::LayoutRight, typename Space::memory_space>;

  /// The fields are a block with a halo of 1, on a grid of ranks in C order.
  heat(MPI_Comm comm, int grid_columns, const field& first, const field& second, double rate)
      : fields_{first, second},
        rate_(rate),
        rows_(static_cast<int>(first.extent(0)) - 2),
        columns_(static_cast<int>(first.extent(1)) - 2),
        packed_("faces", 8, static_cast<std::size_t>(std::max(rows_, columns_))),
        pinned_("pinned faces", 8, on_host ? 0 : packed_.extent(1)) {
    int rank = 0, size = 0;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    const int peers[] = {rank - grid_columns, rank + grid_columns, rank - 1, rank + 1};
    has_ = {peers[north] >= 0, peers[south] < size, rank % grid_columns > 0,
            (rank + 1) % grid_columns > 0};
    for (int turn = 0; turn < 2; ++turn) {
      for (int side = north; side <= east; ++side) {
        if (!has_[side]) continue;
        const int count = side < west ? columns_ : rows_;
        MPI_Recv_init(wire(turn, side, true), count, MPI_DOUBLE, peers[side], 0, comm,
                      &requests_[turn].emplace_back());
        MPI_Send_init(wire(turn, side, false), count, MPI_DOUBLE, peers[side], 0, comm,
                      &requests_[turn].emplace_back());
      }
    }
  }
  heat(const heat&) = delete;
  heat& operator=(const heat&) = delete;
  ~heat() {
    for (std::vector<MPI_Request>& some : requests_) {
      for (MPI_Request& request : some) MPI_Request_free(&request);
    }
  }

  /// From one field into the other, which then swap their parts.
  void step() {
    std::vector<MPI_Request>& requests = requests_[turn_];
    const auto count = static_cast<int>(requests.size());
    if (count > 0) {
      move_faces(false);
      if (!on_host) Kokkos::deep_copy(execution(), half(pinned_, 0), half(packed_, 0));
      execution().fence();
      MPI_Startall(count, requests.data());
    }
    update(2, rows_, 2, columns_);
    if (count > 0) {
      MPI_Waitall(count, requests.data(), MPI_STATUSES_IGNORE);
      if (!on_host) Kokkos::deep_copy(execution(), half(packed_, 4), half(pinned_, 4));
      move_faces(true);
      const int left = has_[west] ? 1 : 2, right = has_[east] ? columns_ + 1 : columns_;
      if (has_[north]) update(1, 2, left, right);
      if (has_[south]) update(rows_, rows_ + 1, left, right);
      if (has_[west]) update(2, rows_, 1, 2);
      if (has_[east]) update(2, rows_, columns_, columns_ + 1);
    }
    turn_ = 1 - turn_;
  }

  // Public, as nvcc asks of functions that hold a kernel.
  void update(int top, int bottom, int left, int right) const {
    const field u = fields_[turn_], next = fields_[1 - turn_];
    const double rate = rate_, kept = 1 - 4 * rate_;
    if constexpr (on_host) {
      const auto row = [=](int i) {
        const double *above = &u(i - 1, 0), *here = &u(i, 0), *below = &u(i + 1, 0);
        double* const out = &next(i, 0);
#pragma omp simd
        for (int j = left; j < right; ++j) {
          out[j] = kept * here[j] + rate * (above[j] + below[j] + here[j - 1] + here[j + 1]);
        }
      };
      Kokkos::parallel_for("by_hand::rows", Kokkos::RangePolicy<execution>(top, bottom), row);
    } else {
      update_in_tiles(top, bottom, left, right);
    }
  }

  void update_in_tiles(int top, int bottom, int left, int right) const {
    const field u = fields_[turn_], next = fields_[1 - turn_];
    const double rate = rate_, kept = 1 - 4 * rate_;
    // The first index is that of adjacent threads.
    using tiles =
        Kokkos::MDRangePolicy<execution, Kokkos::IndexType<int>,
                              Kokkos::Rank<2, Kokkos::Iterate::Left, Kokkos::Iterate::Left>>;
    Kokkos::parallel_for(
        "by_hand::tiles", tiles({left, top}, {right, bottom}, {64, 4}),
        KOKKOS_LAMBDA(int j, int i) {
          next(i, j) =
              kept * u(i, j) + rate * (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1));
        });
  }

  /// One kernel packs, or unpacks, every face that needs it.
  void move_faces(bool incoming) const {
    const field u = fields_[turn_], packed = packed_;
    const int rows = rows_, columns = columns_, halo = incoming ? 1 : 0;
    const Kokkos::Array<bool, 4> moved{!on_host && has_[north], !on_host && has_[south], has_[west],
                                       has_[east]};
    if (!(moved[north] || moved[south] || moved[west] || moved[east])) return;
    Kokkos::parallel_for(
        "by_hand::faces",
        Kokkos::RangePolicy<execution>(0, on_host ? rows : std::max(rows, columns)),
        KOKKOS_LAMBDA(int k) {
          for (int side = 0; side < 4; ++side) {
            if (!moved[side] || k >= (side < 2 ? columns : rows)) continue;
            const int edge = side % 2 == 0 ? 1 - halo : (side < 2 ? rows : columns) + halo;
            double& cell = side < 2 ? u(edge, k + 1) : u(k + 1, edge);
            incoming ? cell = packed(4 + side, k) : packed(side, k) = cell;
          }
        });
  }

 private:
  static constexpr bool on_host =
      Kokkos::SpaceAccessibility<execution, Kokkos::HostSpace>::accessible;
  static constexpr int north = 0, south = 1, west = 2, east = 3;

  template <class Faces>
  static auto half(const Faces& faces, int first) {
    return Kokkos::subview(faces, std::pair(first, first + 4), Kokkos::ALL);
  }

  double* wire(int turn, int side, bool incoming) const {
    const int halo = incoming ? 1 : 0;
    if (!on_host) return &pinned_(4 * halo + side, 0);
    if (side >= west) return &packed_(4 * halo + side, 0);
    return &fields_[turn](side == north ? 1 - halo : rows_ + halo, 1);
  }

  field fields_[2];
  double rate_;
  int rows_, columns_, turn_ = 0;
  Kokkos::Array<bool, 4> has_{};
  field packed_;  // the four faces that leave, and then those that arrive
  Kokkos::View<double**, Kokkos::LayoutRight, Kokkos::SharedHostPinnedSpace> pinned_;
  std::vector<MPI_Request> requests_[2];
};

}  // namespace by_hand
