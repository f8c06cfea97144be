// Fills whole halos, corners included, for the user's own kernels.
#include <algorithm>
#include <knd/engine/run.hpp>

#include "dist/exchange.hpp"
#include "dist/field.hpp"

namespace knd::detail::mpi {
namespace {

constexpr const char* operation = "dist::exchange_halos";

enum class direction : std::uint8_t { in, out };

// Lists what one rank's block and halo share with another's block, or with a periodic image of it.
// The halo may be wider than a neighbour, and than the whole array.
struct halo_plan {
  void list(int axis, int home, bool is_image, region part) const {
    const layout& blocks = *source.blocks;
    if (axis == blocks.rank())
      return add(blocks.supplier(blocks.ranks->rank, home), is_image, part);
    const cut_axis& cut = blocks.axes[axis];
    const index_t width = source.halo[axis], extent = cut.extent();
    const index_t images = has_axis(periodic, axis) && extent > 0 ? ceil_div(width, extent) : 0;
    const int own = cut.part_of(blocks.seat);
    for (int other = 0; other < cut.parts(); ++other) {
      const int reader = way == direction::in ? own : other;
      const int owner = way == direction::in ? other : own;
      for (index_t image = -images; image <= images; ++image) {
        const index_t first = std::max(cut.cuts[reader] - width, cut.cuts[owner] + image * extent);
        const index_t end =
            std::min(cut.cuts[reader + 1] + width, cut.cuts[owner + 1] + image * extent);
        if (first >= end) continue;
        part.first[axis] = first;
        part.count[axis] = end - first;
        list(axis + 1, home + other * cut.pitch, is_image || image != 0, part);
      }
    }
  }

  void add(int peer, bool is_image, const region& part) const {
    if (peer != source.blocks->ranks->rank) {
      way == direction::in ? messages.receive(peer, source.at(part), source.slowest_first)
                           : messages.send(peer, source.original_of(part), source.slowest_first);
    } else if (is_image && way == direction::in) {
      copy_into(source.at(part), source.original_of(part), operation);
    }
  }

  const field& source;
  std::uint32_t periodic;
  direction way;
  exchange& messages;
};

}  // namespace

void exchange_halos(const strided& outline, const axes& periodic) {
  const field& source = require_field(outline, operation);
  require_kokkos(operation);
  if (!is_whole(outline)) fail<usage_error>(operation, "a view has no halos of its own");
  const std::uint32_t mask = periodic.mask(outline.rank(), operation);
  exchange messages(*source.blocks->ranks, *source.padded.where, operation);
  for (const direction way : {direction::out, direction::in}) {
    const halo_plan plan{source, mask, way, messages};
    plan.list(0, 0, false, {source.blocks->own, filled(outline.rank(), 1)});
  }
  messages.start();
  messages.finish();
}

}  // namespace knd::detail::mpi
