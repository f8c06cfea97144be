#include "dist/window.hpp"

#include <algorithm>
#include <cstdlib>

namespace knd::detail::mpi {
namespace {

int part_at(const heap_vector<index_t>& cuts, index_t index) {
  return static_cast<int>(std::upper_bound(cuts.begin(), cuts.end(), index) - cuts.begin()) - 1;
}

// The cuts of an axis, counted in the indices of a slice of it.
cut_axis cuts_along(const cut_axis& whole, const window::track& t) {
  if (t.step < 0) return cut_axis::evenly(t.length, whole.parts(), whole.pitch);
  cut_axis sliced = whole;
  for (index_t& cut : sliced.cuts) {
    cut = std::min(ceil_div(std::max<index_t>(cut - t.first, 0), t.step), t.length);
  }
  return sliced;
}

form form_through(const window& view, const shape& extents) {
  const field& from = *view.source;
  heap_vector<cut_axis> axes;
  for (const index_t extent : extents) axes.push_back(cut_axis::evenly(extent));
  shape halo = filled(extents.size(), 0);
  shape slowest_first = axis_order(extents.size(), order::c);
  for (const index_t own_axis : from.slowest_first) {
    const auto axis = static_cast<int>(own_axis);
    const window::track& t = view.tracks[axis];
    if (t.axis < 0) continue;
    axes[t.axis] = cuts_along(from.blocks->axes[axis], t);
    halo[t.axis] = from.halo[axis];
    const auto* const place = std::find(slowest_first.begin(), slowest_first.end(), t.axis);
    slowest_first.erase(static_cast<int>(place - slowest_first.begin()));
    slowest_first.push_back(t.axis);
  }
  return {from.blocks->with(std::move(axes)), halo, slowest_first};
}

}  // namespace

window::window(const operand& read, int result_rank) : source(field_of(*read.array)) {
  const strided& a = *read.array;
  blocks = source != nullptr ? source->blocks.get() : nullptr;
  rank = source != nullptr ? blocks->rank() : a.rank();
  if (a.size() == 0) return;

  // An outline's offset and strides are numbers whose digits belong to the axes of its field.
  const shape pitch = source != nullptr ? outline_strides(blocks->extents) : shape();
  for (int axis = 0; axis < pitch.size(); ++axis) {
    tracks[axis].first = (a.data - source->data()) / pitch[axis] % blocks->extents[axis];
  }
  for (int seen = 0; seen < a.rank(); ++seen) {
    if (a.extents[seen] == 1 || a.strides[seen] == 0) continue;
    int axis = source != nullptr ? 0 : seen;
    while (source != nullptr && pitch[axis] > std::abs(a.strides[seen])) ++axis;
    track& t = tracks[axis];
    t.axis = result_rank - a.rank() + seen;
    t.step = source != nullptr ? a.strides[seen] / pitch[axis] : 1;
    t.length = a.extents[seen];
    t.start = read.start != nullptr ? (*read.start)[seen] : 0;
  }
}

window::window(const layout& whole) : blocks(&whole), rank(whole.rank()) {
  for (int axis = 0; axis < rank; ++axis) tracks[axis] = {axis, 0, 1, whole.extents[axis], 0};
}

bool window::has_images(int axis) const {
  return blocks != nullptr && tracks[axis].step == 1 &&
         tracks[axis].length == blocks->extents[axis];
}

bool window::is_unbroken() const {
  for (int axis = 0; axis < rank; ++axis) {
    if (tracks[axis].start != 0 && !has_images(axis)) return false;
  }
  return true;
}

bool window::is_rolled() const {
  return std::any_of(tracks.begin(), tracks.end(), [](const track& t) { return t.start != 0; });
}

heap_vector<piece> window::cut(const box& at, bool only_own) const {
  heap_vector<piece> found;
  if (at.size() > 0) cut_from(0, {at, 0}, only_own, found);
  return found;
}

void window::cut_from(int axis, piece rest, bool only_own, heap_vector<piece>& found) const {
  if (axis == rank) {
    found.push_back(rest);
    return;
  }
  const track& t = tracks[axis];
  const cut_axis* const cut = blocks != nullptr ? &blocks->axes[axis] : nullptr;
  const int home = rest.home;
  const index_t end = t.axis < 0 ? 1 : rest.at.end(t.axis);
  for (index_t i = t.axis < 0 ? 0 : rest.at.first[t.axis]; i < end;) {
    const index_t k = (i + t.start) % t.length;
    index_t count = std::min(end - i, t.length - k);
    bool wanted = true;
    if (cut != nullptr) {
      const index_t index = t.first + k * t.step;
      const int part = part_at(cut->cuts, index), own = cut->part_of(blocks->seat);
      wanted = !only_own || part == own;
      // To the end of this part; or past all the others, to the start of this rank's.
      const int edge = t.step > 0 ? (wanted ? part + 1 : own) : (wanted ? part : own + 1);
      const index_t room = t.step > 0 ? cut->cuts[edge] - index : index - cut->cuts[edge] + 1;
      if (room > 0) count = std::min(count, ceil_div(room, std::abs(t.step)));
      rest.home = home + part * cut->pitch;
    }
    if (t.axis >= 0) {
      rest.at.first[t.axis] = i;
      rest.at.count[t.axis] = count;
    }
    if (wanted) cut_from(axis + 1, rest, only_own, found);
    i += count;
  }
}

region window::region_of(const box& at) const {
  region part;
  for (int axis = 0; axis < rank; ++axis) {
    const track& t = tracks[axis];
    const index_t k = t.axis < 0 ? 0 : at.first[t.axis] + t.start;
    const bool wraps = has_images(axis) ? 2 * t.start > t.length : k >= t.length;
    part.first.push_back(t.first + (wraps ? k - t.length : k) * t.step);
    part.count.push_back(t.axis < 0 ? 1 : at.count[t.axis]);
    part.step.push_back(t.step);
  }
  return part;
}

strided window::aligned(strided elements, const box& at) const {
  shape strides = filled(at.rank(), 0);
  for (int axis = 0; axis < rank; ++axis) {
    if (tracks[axis].axis >= 0) strides[tracks[axis].axis] = elements.strides[axis];
  }
  elements.extents = at.count;
  elements.strides = strides;
  return elements;
}

form result_form(std::span<const operand> reads, const shape& extents, const char* operation) {
  const auto fits = [&](const strided& a) { return a.extents == extents && is_whole(a); };
  const operand* lead = &reads.front();
  std::array<index_t, 3> most{};
  for (const operand& read : reads) {
    const field* const source = field_of(*read.array);
    if (source == nullptr) continue;
    const window view(read, extents.size());
    std::array<index_t, 3> weight{1, read.array->size(), 0};  // blocks, elements and halo widths
    for (int axis = 0; axis < view.rank; ++axis) {
      if (view.tracks[axis].axis < 0 && !fits(*read.array)) continue;
      weight[0] *= source->blocks->grid[axis];
      weight[2] += source->halo[axis];
    }
    if (weight > most) lead = &read, most = weight;
  }
  const field& source = require_field(*lead->array, operation);
  if (fits(*lead->array)) return source;
  return form_through(window(*lead, extents.size()), extents);
}

form form_of(const strided& outline, const char* operation) {
  const operand only{&outline, access::elements};
  return result_form({&only, 1}, outline.extents, operation);
}

}  // namespace knd::detail::mpi
