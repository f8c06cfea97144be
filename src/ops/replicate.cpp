// Each axis of the result is taken as two, along one of which the source stands still.
#include <algorithm>
#include <knd/core/rearrange.hpp>
#include <knd/ops/replicate.hpp>
#include <span>

namespace knd::detail {
namespace {

struct copy_axis {
  index_t extent, to, from;
};

void copy_along(strided target, strided source, std::span<const copy_axis> all) {
  if (std::ssize(all) > max_rank) {
    for (index_t i = 0; i < all[0].extent; ++i) {
      copy_along(target, source, all.subspan(1));
      target.data += all[0].to;
      source.data += all[0].from;
    }
    return;
  }
  target.extents = target.strides = source.strides = shape();
  for (const copy_axis& axis : all) {
    target.extents.push_back(axis.extent);
    target.strides.push_back(axis.to);
    source.strides.push_back(axis.from);
  }
  source.extents = target.extents;
  copy_into(target, source, "tile");
}

strided replicated(const strided& a, const shape& counts, bool each_element,
                   const char* operation) {
  shape extents = a.extents;
  for (int axis = 0; axis < a.rank(); ++axis) {
    if (counts[axis] < 0) fail<value_error>(operation, "the count ", counts[axis], " is negative");
    if (__builtin_mul_overflow(a.extents[axis], counts[axis], &extents[axis])) {
      fail<shape_error>(operation, "the length of axis ", axis, " overflows 64 bits");
    }
  }
  strided result = allocate(*a.where, a.itemsize, extents, operation, axis_order(a));
  if (result.size() == 0) return result;

  heap_vector<copy_axis> all;
  for (int axis = 0; axis < a.rank(); ++axis) {
    const index_t stride = result.strides[axis];
    const index_t given = a.extents[axis];
    all.push_back({counts[axis], each_element ? stride : stride * given, 0});
    all.push_back({given, each_element ? stride * counts[axis] : stride, a.strides[axis]});
  }
  std::erase_if(all, [](const copy_axis& axis) { return axis.extent == 1; });
  // If there are more than an array can have, the shortest become loops.
  std::sort(all.begin(), all.end(),
            [](const auto& x, const auto& y) { return x.extent < y.extent; });
  copy_along(result, a, all);
  return result;
}

}  // namespace

strided tiled(const strided& a, const shape& counts) {
  shape each = counts;
  while (each.size() < a.rank()) each.insert(0, 1);
  shape extents = a.extents;
  while (extents.size() < each.size()) extents.insert(0, 1);
  return replicated(broadcast(a, extents, "tile"), each, false, "tile");
}

strided repeated(const strided& a, index_t count, std::optional<index_t> axis) {
  const strided whole = along_or_flat(a, axis);
  shape counts;
  while (counts.size() < whole.rank()) counts.push_back(1);
  counts[resolve_axis(axis.value_or(0), whole.rank(), "repeat")] = count;
  return replicated(whole, counts, true, "repeat");
}

index_t require_counts_fit(const strided& whole, const shape& counts, index_t axis) {
  const int along = resolve_axis(axis, whole.rank(), "repeat");
  const index_t number = element_count(counts, "repeat");
  if (counts.size() > 1 || (number != 1 && number != whole.extents[along])) {
    fail<shape_error>("repeat", "counts of shape ", counts, " do not fit axis ", along,
                      " of shape ", whole.extents);
  }
  return number;
}

void require_counts_within(index_t least, index_t most, index_t number) {
  if (least < 0) fail<value_error>("repeat", "the count ", least, " is negative");
  if (most > highest<index_t> / 2 / std::max<index_t>(number, 1)) {
    fail<shape_error>("repeat", "the count ", most, " is too large");
  }
}

strided repeated_positions(const strided& counts) {
  const strided dense = contiguous(counts, order::c);
  const auto* const count = reinterpret_cast<const index_t*>(dense.data);
  const index_t number = dense.size();
  index_t least = 0;
  index_t most = 0;
  std::uint64_t total = 0;
  for (index_t i = 0; i < number; ++i) {
    least = std::min(least, count[i]);
    most = std::max(most, count[i]);
    total += static_cast<std::uint64_t>(count[i]);
  }
  require_counts_within(least, most, number);

  // Some copies are written whatever the count, since a branch on a small one would be a guess.
  constexpr index_t always = 8;
  const auto length = static_cast<index_t>(total);
  const strided positions = allocate(host_backend(), sizeof(index_t), length + always, "repeat");
  auto* next = reinterpret_cast<index_t*>(positions.data);
  for (index_t i = 0; i < number; ++i) {
    std::fill_n(next, always, i);
    if (count[i] > always) std::fill_n(next, count[i], i);
    next += count[i];
  }
  return narrowed(positions, 0, 0, length);
}

}  // namespace knd::detail
