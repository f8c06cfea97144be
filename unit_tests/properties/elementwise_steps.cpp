// Steps that evaluate expressions, and write them over their own inputs.
#include <knd/engine/run.hpp>

#include "properties/machine.hpp"

namespace test {

contents sum_of(const machine& m, const contents& a, const contents& b, const knd::shape& extents) {
  contents sum = a.broadcast(extents);
  const contents more = b.broadcast(extents);
  for (index_t i = 0; i < sum.size(); ++i) sum[i] = m.rounded(sum[i] + more[i]);
  return sum;
}

namespace {

/// A target, and two inputs that may overlap it in any way.
struct update {
  explicit update(machine& m, const variable& whole)
      : to(m.part_of(whole)), a(m.choose.one_in(3) ? to : input(m, whole)), b(input(m, whole)) {}

  variable input(machine& m, const variable& whole) const {
    return m.operand(whole, m.choose.broadcastable_to(to.extents()));
  }

  variable to, a, b;
};

void add(machine& m) {
  const update u(m, m.any());
  m.keep(m.lib.add(u.to.view, u.b.view), sum_of(m, u.to.read(), u.b.read(), u.to.extents()));
}

void assign_sum(machine& m) {
  const update u(m, m.any());
  m.write(
      u.to, [&] { m.lib.assign_sum(u.to.view, u.a.view, u.b.view); }, u.to.at,
      sum_of(m, u.a.read(), u.b.read(), u.to.extents()));
}

void fuse(machine& m) {
  const update u(m, m.any());
  const variable other = m.fresh(u.to.extents());
  const contents a = u.a.read(), sum = sum_of(m, a, u.b.read(), u.to.extents());
  m.write(
      u.to,
      [&] {
        m.write(other, [&] { m.lib.fuse(u.to.view, other.view, u.a.view, u.b.view); }, other.at, a);
      },
      u.to.at, sum);
}

void assign_array(machine& m) {
  const update u(m, m.any());
  const strided source =
      m.choose.one_in(4) ? copy_of(u.a.view, knd::detail::host_backend()) : u.a.view;
  m.write(u.to, [&] { copy_into(u.to.view, source, "assign"); }, u.to.at, u.a.read());
}

void fill(machine& m) {
  const variable to = m.part_of(m.any());
  const contents value{{}, {static_cast<double>(m.choose.below(200))}};
  const strided on_host = copy_of(m.upload(value, m.lib.type), knd::detail::host_backend());
  m.write(to, [&] { knd::detail::fill(to.view, on_host.data); }, to.at, value);
}

void roll(machine& m) {
  const update u(m, m.any());
  contents rolled = u.a.read();
  knd::shape shifts;
  for (int axis = 0; axis < rolled.rank(); ++axis) {
    const index_t length = rolled.extents[axis];
    const index_t start = m.choose.below(rolled.rank() + 1) > 2 ? 0 : m.choose.below(length);
    shifts.push_back(length * (m.choose.below(3) - 1) - start);
    numbers picks = sequence(length);
    std::rotate(picks.begin(), picks.begin() + start, picks.end());
    if (start > 0) rolled = rolled.take(axis, picks);
  }
  m.write(u.to, [&] { m.lib.assign_rolled(u.to.view, u.a.view, shifts); }, u.to.at, rolled);
}

}  // namespace

const std::vector<step> elementwise_steps{{"add", add},   {"assign", assign_sum},
                                          {"fuse", fuse}, {"assign array", assign_array},
                                          {"fill", fill}, {"roll", roll}};

}  // namespace test
