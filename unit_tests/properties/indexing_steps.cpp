// Steps that read and write through arrays of indices and through masks.
#include <bit>
#include <knd/core/error.hpp>
#include <knd/core/rearrange.hpp>
#include <knd/engine/count.hpp>

#include "properties/machine.hpp"

namespace test {
namespace {

using knd::detail::advanced_part;
using kind = advanced_part::kind;

std::vector<advanced_part> whole_axes(int count) {
  return {static_cast<std::size_t>(count), advanced_part{kind::basic, knd::_, std::nullopt, {}}};
}

/// Arrays of indices into one to three axes, which broadcast together.
struct indexed {
  indexed(machine& m, bool may_be_narrow) : v(m.part_of(m.any())), subscript(whole_axes(v.rank())) {
    if (v.rank() == 0 || v.at.size() == 0) v = m.fresh({3, 2}), subscript = whole_axes(2);
    numbers axes = m.choose.permutation(v.rank());
    axes.resize(m.choose.one_in(2) ? 1 : 1 + m.choose.below(std::min<std::size_t>(axes.size(), 3)));
    std::ranges::sort(axes);
    const int first = v.rank() - static_cast<int>(axes.size());
    const places turned = v.at.permute(with_last(axes, v.rank()));

    const auto others = static_cast<std::uint64_t>(volume(turned.extents, 0, first));
    const int room = std::max(m.bits - static_cast<int>(std::bit_width(others)) + 1, 1);
    const knd::shape common =
        m.choose.shape(m.choose.one_in(3) ? m.choose.below(room) : room,
                       std::min(m.choose.below(3) + m.choose.below(2), knd::max_rank - first));
    const bool narrow = may_be_narrow && axes.size() == 1 && m.choose.one_in(2);
    numbers flat(static_cast<std::size_t>(volume(common)));
    for (const index_t axis : axes) {
      const index_t length = v.extents()[static_cast<int>(axis)];
      const contents given =
          indices(m, axis == axes[0] ? common : m.choose.broadcastable_to(common), length);
      const contents each = given.broadcast(common);
      for (index_t i = 0; i < each.size(); ++i) {
        const auto index = static_cast<index_t>(each[i]);
        if (index < -length || index >= length) in_range = false;
        flat.begin()[i] = flat.begin()[i] * length + (index + 2 * length) % length;
      }
      subscript.begin()[axis] = {kind::indices, knd::_, stored(m, given, narrow), {}};
    }

    // Indices that stand side by side keep their place, and others come first.
    const index_t place = axes.back() - axes[0] + 1 == std::ssize(axes) ? axes[0] : 0;
    at = turned.take(first, v.rank(), flat, common);
    at = at.permute(with_last(sequence(first - place, place), at.rank()));
  }

  static contents indices(machine& m, const knd::shape& extents, index_t length) {
    contents all{extents, std::vector<double>(static_cast<std::size_t>(volume(extents)))};
    const index_t range =
        m.choose.one_in(4) ? 1 + m.choose.below(std::min<index_t>(length, 4)) : 2 * length;
    for (double& index : all.items) index = static_cast<double>(length - 1 - m.choose.below(range));
    if (all.size() > 0 && m.choose.one_in(30)) {
      all[m.choose.below(all.size())] =
          static_cast<double>(m.choose.one_in(2) ? length : -length - 1);
    }
    return all;
  }

  static strided stored(machine& m, contents all, bool narrow) {
    const knd::dtype type = narrow ? knd::dtype_of<std::int32_t> : knd::dtype_of<index_t>;
    if (!m.choose.one_in(3)) return m.upload(all, type);
    std::ranges::reverse(all.items);
    return flipped(m.upload(all, type), knd::axes::all());
  }

  /// Nothing if an index is out of range, which knd must then have reported.
  std::optional<knd::detail::picks> picks(const machine& m) const {
    try {
      auto picked = subscript_picks(v.view, subscript, m.lib.gathers);
      if (!in_range) throw mismatch("an index out of range was not refused");
      return picked;
    } catch (const knd::index_error&) {
      if (in_range) throw;
      return std::nullopt;
    }
  }

  variable v;
  std::vector<advanced_part> subscript;
  places at;
  bool in_range = true;
};

void gather(machine& m) {
  const indexed x(m, true);
  const auto from = x.picks(m);
  if (!from) return;
  if (m.choose.one_in(2)) return m.keep(gathered(*from), x.v.read(x.at));
  const variable to = m.operand(x.v, x.at.extents);
  m.write(to, [&] { gather_into(to.view, *from); }, to.at, x.v.read(x.at));
}

void add_gathered(machine& m) {
  const indexed x(m, false);
  const auto from = x.picks(m);
  if (!from) return;
  const variable b = m.operand(x.v, m.choose.broadcastable_to(x.at.extents));
  m.keep(m.lib.add_picked(*from, b.view), sum_of(m, x.v.read(x.at), b.read(), x.at.extents));
}

void scatter(machine& m) {
  const indexed x(m, true);
  const auto to = x.picks(m);
  if (!to) return;
  const variable values = m.operand(x.v, m.choose.broadcastable_to(x.at.extents));
  m.write(x.v, [&] { knd::detail::scatter(*to, values.view, "assign"); }, x.at, values.read());
}

void add_at(machine& m) {
  const indexed x(m, true);
  const auto to = x.picks(m);
  if (!to) return;
  const variable values = m.operand(x.v, m.choose.broadcastable_to(x.at.extents));
  const contents terms = values.read().broadcast(x.at.extents);
  contents sums = x.v.memory->expected;
  for (index_t i = 0; i < terms.size(); ++i) {
    double& sum = sums[x.at[i]];
    if (sum + terms[i] > 0x1p24) return;  // past here the order of a float's terms would matter
    sum = m.rounded(sum + terms[i]);
  }
  const knd::unordered_t any_order(m.choose.one_in(2));
  m.write(
      x.v, [&] { add_to_picks(*to, values.view, m.lib.type, any_order); },
      [&] { x.v.memory->expected = sums; });
}

/// A mask over some adjacent axes, whose density may be anything.
struct chosen {
  chosen(machine& m, const variable& whole)
      : v(m.part_of(whole)),
        first(m.choose.one_in(2) ? 0 : m.choose.below(v.rank())),
        last(m.choose.one_in(3) ? std::min(first + 1, v.rank()) : v.rank()),
        tested(m.operand(whole, numbers(v.extents().begin() + first, v.extents().begin() + last))),
        subscript(whole_axes(first)),
        limit(m.choose.one_in(2) ? m.choose.below(10) : 200 - m.choose.length(m.choose.below(8))) {
    subscript.push_back({kind::mask, knd::_, std::nullopt, tested.extents()});
    const contents values = tested.read();
    numbers picks;
    for (index_t i = 0; i < values.size(); ++i) {
      if (values[i] > static_cast<double>(limit)) picks.push_back(i);
    }
    at = v.at.take(first, last, picks, std::ssize(picks));
  }

  masked call() const { return {v.view, subscript, tested.view, static_cast<double>(limit)}; }

  variable v;
  int first, last;
  variable tested;
  std::vector<advanced_part> subscript;
  index_t limit;
  places at;
};

void read_masked(machine& m) {
  const chosen x(m, m.any());
  m.keep(m.lib.read(x.call()), x.v.read(x.at));
}

void write_masked(machine& m) {
  const chosen x(m, m.any());
  const variable values = m.operand(x.v, m.choose.broadcastable_to(x.at.extents));
  m.write(x.v, [&] { m.lib.write(x.call(), values.view); }, x.at, values.read());
}

// The value is one of the target's own elements.
void fill_masked(machine& m) {
  const chosen x(m, m.any());
  variable value = x.v.at.size() > 0 ? m.part_of(x.v, sequence(x.v.rank(), 1, 0)) : m.fresh({});
  value.view = squeezed(value.view, knd::axes::all());
  value.at.extents = {};
  m.write(x.v, [&] { m.lib.write(x.call(), value.view); }, x.at, value.read());
}

}  // namespace

const std::vector<step> indexing_steps{{"gather", gather},           {"add gathered", add_gathered},
                                       {"scatter", scatter},         {"add_at", add_at},
                                       {"read masked", read_masked}, {"write masked", write_masked},
                                       {"fill masked", fill_masked}};

}  // namespace test
