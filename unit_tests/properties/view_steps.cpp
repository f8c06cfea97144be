// Steps that make views, and copies of them.
#include <knd/core/rearrange.hpp>
#include <knd/engine/run.hpp>

#include "properties/machine.hpp"

namespace test {
namespace {

void slice(machine& m) { m.keep(m.part_of(m.any())); }

void index_or_add_axis(machine& m) {
  variable v = m.any();
  const int axis = m.choose.below(v.rank() + 1);
  std::vector<knd::detail::subscript> subscript(static_cast<std::size_t>(axis), knd::_);
  if (axis < v.rank() && v.extents()[axis] > 0) {
    const index_t i = m.choose.below(v.extents()[axis]);
    subscript.emplace_back(m.choose.one_in(2) ? i : i - v.extents()[axis]);
    v.at = v.at.take(axis, axis + 1, {i}, {});
  } else if (v.rank() < knd::max_rank) {
    subscript.emplace_back(knd::newaxis);
    v.at.extents.insert(axis, 1);
  }
  v.view = subscripted(v.view, subscript);
  m.keep(std::move(v));
}

void transpose(machine& m) {
  variable v = m.any();
  const numbers order = m.choose.permutation(v.rank());
  v.view = transposed(v.view, order);
  v.at = v.at.permute(order);
  m.keep(std::move(v));
}

// Merges two axes, and splits a factor off one.
void reshape(machine& m) {
  variable v = m.any();
  if (v.rank() == 0 || v.at.size() == 0) return;
  const int axis = m.choose.below(v.rank()), end = std::min(axis + 2, v.rank());
  const index_t length = volume(v.extents(), axis, end);
  const index_t factor = std::gcd(length, 1 + m.choose.below(index_t{64}));
  const bool splits = v.rank() < knd::max_rank && !m.choose.one_in(3);
  v.at.extents = spliced(v.extents(), axis, end,
                         splits ? knd::shape(length / factor, factor) : knd::shape(length));
  v.view = reshaped(v.view, v.extents());
  v.view.memory == v.memory->elements.memory ? m.keep(v) : m.keep(v.view, v.read());
}

void broadcast(machine& m) {
  variable v = m.any();
  knd::shape extents = v.extents();
  if (extents.size() < knd::max_rank && m.choose.one_in(2)) extents.insert(0, 1);
  const auto single = static_cast<int>(std::ranges::find(extents, 1) - extents.begin());
  if (single == extents.size()) return;
  extents[single] = m.choose.length(1 + m.choose.below(v.at.size() < 100 ? 6 : 1));
  v.view = knd::detail::broadcast(v.view, extents, "broadcast_to");
  v.at = v.at.broadcast(extents);
  m.keep(std::move(v));
}

void diagonal(machine& m) {
  variable v = m.any();
  if (v.rank() < 2) return;
  numbers plane = m.choose.permutation(v.rank());
  plane.resize(2);
  v.at = v.at.permute(with_last(plane, v.rank()));
  const int last = v.rank() - 1;
  const index_t rows = v.extents()[last - 1], columns = v.extents()[last];
  const index_t offset = m.choose.below(5) - 2;
  numbers picks;
  for (index_t i = std::max<index_t>(-offset, 0); i < rows && i + offset < columns; ++i) {
    picks.push_back(i * columns + i + offset);
  }
  v.at = v.at.take(last - 1, last + 1, picks, std::ssize(picks));
  v.view = diagonal_of(v.view, offset, plane[0], plane[1]);
  m.keep(std::move(v));
}

void windows(machine& m) {
  variable v = m.any();
  if (v.rank() == 0 || v.rank() == knd::max_rank || v.at.size() == 0) return;
  const int axis = m.choose.below(v.rank());
  const index_t width = 1 + m.choose.below(std::min<index_t>(v.extents()[axis], 3));
  const index_t count = v.extents()[axis] - width + 1;
  numbers picks;
  for (index_t i = 0; i < count * width; ++i) picks.push_back(i / width + i % width);
  v.at =
      v.at.take(axis, axis + 1, picks, {count, width}).permute(with_last({axis + 1}, v.rank() + 1));
  v.view = windows_of(v.view, width, axis);
  v.of_windows = true;
  m.keep(std::move(v));
}

void copy(machine& m) {
  const variable v = m.part_of(m.any());
  const knd::order layout = m.choose.one_in(2) ? knd::order::c : knd::order::f;
  const strided source = m.choose.one_in(2) ? v.view : copy_of(v.view, knd::detail::host_backend());
  m.keep(copy_of(source, m.lib.where, layout), v.read());
}

void concatenate(machine& m) {
  const variable v = m.any();
  if (v.rank() == 0) return;
  const int axis = m.choose.below(v.rank());
  const index_t most = v.extents()[axis] > 100 && v.at.size() < 4000 ? 200 : 5;
  const index_t count = 1 + m.choose.below(most);
  const numbers order = with_last(sequence(axis), v.rank());  // the joined axis comes first
  std::vector<strided> pieces;
  contents all{v.at.permute(order).extents, {}};
  all.extents[0] = 0;
  for (index_t k = 0; k < count; ++k) {
    knd::shape extents = v.extents();
    extents[axis] = m.choose.one_in(3) ? 1 : m.choose.below(2 * extents[axis] / count + 2);
    const variable piece = m.operand(v, extents);
    pieces.push_back(piece.view);
    const contents values = piece.read().permute(order);
    all.items.insert(all.items.end(), values.items.begin(), values.items.end());
    all.extents[0] += extents[axis];
  }
  m.keep(m.lib.concatenate(pieces, axis), all.permute(inverse(order)));
}

}  // namespace

const std::vector<step> view_steps{{"slice", slice},
                                   {"index", index_or_add_axis},
                                   {"transpose", transpose},
                                   {"reshape", reshape},
                                   {"broadcast", broadcast},
                                   {"diagonal", diagonal},
                                   {"windows", windows},
                                   {"copy", copy},
                                   {"concatenate", concatenate}};

}  // namespace test
