// What softmax's compiled planners and its kernels know of each other. A "line" is the elements
// along the axis that is normalised.
#pragma once

#include <knd/core/operands.hpp>
#include <knd/engine/kernels.hpp>

namespace knd::detail {

enum class softmax_kind : std::uint8_t { plain, logarithm, classified };

/// One entry for each line, in the order of the result's memory.
struct softmax_labels {
  const index_t* label = nullptr;
  void* loss = nullptr;
  index_t* argmax = nullptr;  // starts past every position
};

/// How a device's teams share out the lines. Lines that are too few to fill the device are split
/// among teams, and then take two launches.
struct softmax_team_shape {
  enum class pass : std::uint8_t { both, summarise, write };
  static constexpr std::uint32_t threads = 256;
  static constexpr int slots = 8;  // loads that a thread has in flight

  index_t lines, length;
  index_t chunk;               // positions in one split
  std::uint32_t team_lines;    // threads across lines; a power of two
  std::uint32_t line_lanes;    // threads along one line; a power of two
  int team_shift, lane_shift;  // their logarithms
  std::uint32_t groups, splits;
  int cached;           // values that a thread keeps in scratch memory; it reloads the rest
  bool lines_adjacent;  // neighbouring threads differ in line, not in position
  pass part;
  void* partials;  // a summary for each line and split
};

struct softmax_plan {
  /// The result's, then each input's. Strides are in bytes.
  struct port {
    std::uintptr_t base;
    index_t along;
    index_t across[max_rank];
  };

  softmax_team_shape team;
  softmax_labels labels;
  int rank;  // of the axes that number the lines, the fastest first
  index_t extents[max_rank];
  heap_vector<port> ports;
};

struct softmax_kernel {
  const char* operation;
  softmax_kind kind;
  int itemsize;
  elementwise_kernel values;  // on a device, only its label and node
  void (*launch)(const softmax_kernel& kernel, const softmax_plan& plan);
};

strided softmax_of(backend& where, const softmax_kernel& kernel, const operands& reads, int axis);

struct classification {
  strided loss, softmax, argmax;
};

/// `labels` are int64, in range, and have the shape of the values without `axis`.
classification classify(const softmax_kernel& kernel, const operands& reads, int axis,
                        const strided& labels);

/// Throws unless there is one label for each line.
void require_label_shape(const char* operation, const shape& extents, int axis,
                         const shape& labels);

}  // namespace knd::detail
