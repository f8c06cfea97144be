// Copies and fills. They move bytes, so one compiled version serves every element type.
#include <algorithm>
#include <bit>
#include <cstring>
#include <knd/core/lanes.hpp>
#include <knd/engine/run.hpp>
#include <utility>

#include "core/recorder.hpp"
#include "engine/planners.hpp"
#include "engine/transfer.hpp"
#include "engine/writes.hpp"

namespace knd::detail {
namespace {

constexpr int widest_word = 16;

// Recasts the items, and an inner axis that is dense in every port, as the widest aligned words.
int split_into_words(iteration& loops) {
  index_t run = loops.at(0).itemsize;
  const auto dense = [&](const port& p) { return p.stride[0] == p.itemsize; };
  if (std::all_of(loops.ports.begin(), loops.ports.end(), dense)) {
    run *= loops.extent[0];
  } else {
    std::rotate(loops.extent.begin(), loops.extent.end() - 1, loops.extent.end());
    for (port& p : loops.ports) std::rotate(p.stride.begin(), p.stride.end() - 1, p.stride.end());
    ++loops.rank;
  }
  auto bits = static_cast<std::uintptr_t>(run | widest_word);
  for (const port& p : loops.ports) {
    bits |= p.base;
    for (int axis = 1; axis < loops.rank; ++axis)
      bits |= static_cast<std::uintptr_t>(p.stride[axis]);
  }
  const int word = 1 << std::countr_zero(bits);
  loops.extent[0] = run / word;
  for (port& p : loops.ports) p.stride[0] = p.itemsize = word;
  loops.simplify(0, 1);
  return word;
}

void copy_within(backend& where, const strided& target, const strided& source, const char* label) {
  iteration loops(target.extents, 2);
  loops.add(target);
  loops.add(source);
  loops.simplify(0, 1);
  if (where.on_host()) {
    copy_on_host(where, loops, label);
  } else {
    const int word = split_into_words(loops);
    elementwise_on_device(where.copy_kernel(word), loops);
  }
}

// One of the two is on the host, and both are dense in the same axis order.
void transfer(const strided& target, const strided& source) {
  const index_t bytes = source.size() * source.itemsize;
  order_read(source);
  if (target.where->on_host()) {
    download_bytes(*source.where, target.data, source.data, bytes);
  } else {
    upload_bytes(*target.where, target.data, source.data, bytes);
  }
}

void copy_across(const strided& target, const strided& source) {
  refuse_wait("copy");
  if (!target.where->on_host() && !source.where->on_host()) {
    copy_across(target, copy_of(source, host_backend()));
    return;
  }
  // The device does any reordering, since its memory is the faster.
  const strided& on_host =
      target.where->on_host() && target.extents == source.extents ? target : source;
  const shape layout = axis_order(on_host);
  const auto dense = [&](backend& where) {
    return allocate(where, source.itemsize, source.extents, "copy", layout);
  };
  strided packed = source;
  if (!is_contiguous(source, layout)) {
    packed = dense(*source.where);
    copy_within(*source.where, packed, source, "knd::pack");
  }
  if (target.extents == source.extents && is_contiguous(target, layout)) {
    transfer(target, packed);
    return;
  }
  const strided arrived = dense(*target.where);
  transfer(arrived, packed);
  copy_within(*target.where, target, arrived, "knd::unpack");
}

// The two do not overlap.
void copy_elements(const strided& target, const strided& source) {
  if (target.size() == 0) return;
  if (target.where == source.where || (target.where->on_host() && source.where->on_host())) {
    copy_within(*target.where, target, source, "knd::copy");
  } else {
    copy_across(target, source);
  }
}

// Host memory in C order.
strided borrowed(const void* data, int itemsize, const shape& extents = shape()) {
  strided dense(host_backend(), itemsize);
  dense.data = static_cast<std::byte*>(const_cast<void*>(data));
  dense.extents = dense.strides = extents;
  index_t stride = itemsize;
  for (int axis = extents.size() - 1; axis >= 0; --axis) {
    dense.strides[axis] = std::exchange(stride, stride * extents[axis]);
  }
  return dense;
}

// A value that fits a word travels with the launch, so that nothing waits for an upload.
bool fill_with_words(const strided& target, const void* value) {
  const auto size = static_cast<std::size_t>(target.itemsize);
  if (size > widest_word || !std::has_single_bit(size)) return false;
  iteration loops(target.extents, 1);
  loops.add(target);
  loops.simplify(0, 1);
  const int word = split_into_words(loops);
  if (word < target.itemsize) return false;
  alignas(widest_word) std::byte pattern[widest_word];
  for (std::size_t at = 0; at < widest_word; at += size) std::memcpy(pattern + at, value, size);
  elementwise_on_device(target.where->fill_kernel(word, pattern), loops);
  return true;
}

}  // namespace

void copy_into(const strided& target, const strided& source, const char* operation) {
  require_kokkos(operation);
  begin_write(target, source.extents, operation);
  if (!may_overlap(target, source)) {
    copy_elements(target, source);
  } else if (!same_elements(target, source)) {
    copy_elements(target, copy_of(source, *source.where));
  }
  note_write(target);
}

strided copy_of(const strided& source, backend& where) {
  strided result = allocate(where, source.itemsize, source.extents, "copy", axis_order(source));
  copy_elements(result, source);
  return result;
}

strided copy_of(const strided& source, backend& where, order layout) {
  strided result = allocate(where, source.itemsize, source.extents, "copy", layout);
  copy_elements(result, source);
  return result;
}

strided contiguous(const strided& source, order layout) {
  return is_contiguous(source, layout) ? source : copy_of(source, *source.where, layout);
}

strided reshaped(const strided& source, const shape& extents, order layout) {
  const shape resolved = resolve_reshape(source, extents);
  if (std::optional<strided> view = reshaped_view(source, resolved, layout))
    return std::move(*view);
  return reshaped(copy_of(source, *source.where, layout), resolved, layout);
}

void fill(const strided& target, const void* value) {
  require_kokkos("fill");
  begin_write(target, shape(), "fill");
  if (target.size() == 0) return;
  if (target.where->on_host()) {
    // A copy, since the value may be one of the target's own elements.
    const auto* const bytes = static_cast<const std::byte*>(value);
    const heap_vector<std::byte> kept(bytes, bytes + target.itemsize);
    copy_within(*target.where, target, borrowed(kept.data(), target.itemsize), "knd::fill");
  } else if (!fill_with_words(target, value)) {
    copy_across(target, borrowed(value, target.itemsize));
  }
  note_write(target);
}

void read_elements(const strided& source, void* to_host) {
  require_kokkos("to_host");
  refuse_wait("item");
  if (source.size() == 1) {
    order_read(source);
    source.where->download(to_host, source.data, static_cast<std::size_t>(source.itemsize));
    return;
  }
  copy_elements(borrowed(to_host, source.itemsize, source.extents), source);
}

strided copy_from_host(backend& where, int itemsize, const shape& extents, const void* from_host) {
  refuse_wait("array");
  return copy_of(borrowed(from_host, itemsize, extents), where, order::c);
}

}  // namespace knd::detail
