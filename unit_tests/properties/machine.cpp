#include "properties/machine.hpp"

#include <knd/core/error.hpp>
#include <knd/engine/run.hpp>
#include <sstream>

namespace test {
namespace {

template <class Visit>
void with_type(knd::dtype type, Visit visit) {
  const auto among = [&](auto... zero) {
    ((type == knd::dtype_of<decltype(zero)> ? visit(zero) : void()), ...);
  };
  among(std::uint8_t{}, std::int32_t{}, std::int64_t{}, std::uint64_t{}, float{}, double{});
}

variable all_of(const strided& elements, contents expected) {
  places at{expected.extents, std::vector<int>(expected.items.size())};
  std::iota(at.items.begin(), at.items.end(), 0);
  return {elements, std::move(at),
          std::make_shared<allocation>(allocation{elements, std::move(expected)})};
}

bool has_repeats(const variable& v) {
  std::vector<char> seen(v.memory->expected.items.size());
  return std::ranges::any_of(v.at.items,
                             [&](int place) { return std::exchange(seen.begin()[place], 1) != 0; });
}

}  // namespace

contents variable::read(const places& some) const {
  contents values{some.extents, std::vector<double>(some.items.size())};
  for (index_t i = 0; i < some.size(); ++i) values[i] = memory->expected[some[i]];
  return values;
}

machine::machine(const library& calls, int size_bits, std::uint64_t seed)
    : lib(calls), bits(size_bits), choose(seed) {
  const int rank = choose.one_in(8) ? choose.below(knd::max_rank + 1) : 1 + choose.below(4);
  variables_.push_back(fresh(choose.shape(bits, rank)));
}

double machine::rounded(double x) const {
  if (lib.type.itemsize == 1) return static_cast<std::uint8_t>(static_cast<index_t>(x));
  return lib.type.itemsize == 4 ? static_cast<float>(x) : x;
}

strided machine::upload(const contents& values, knd::dtype type) const {
  strided result(lib.where, type.itemsize);
  with_type(type, [&]<class T>(T /*unused*/) {
    const std::vector<T> items(values.items.begin(), values.items.end());
    result = copy_from_host(lib.where, sizeof(T), values.extents, items.data());
  });
  return result;
}

void machine::expect(const strided& actual, knd::dtype type, const contents& expected) const {
  const auto differ = [&](const auto&... words) {
    std::ostringstream text;
    text << "in an array of shape " << actual.extents << " and strides " << actual.strides << ", ";
    (text << ... << words);
    throw mismatch(text.str());
  };
  if (actual.extents != expected.extents) differ("the shape should be ", expected.extents);
  with_type(type, [&]<class T>(T /*unused*/) {
    std::vector<T> items(expected.items.size());
    read_elements(actual, items.data());
    for (index_t i = 0; i < expected.size(); ++i) {
      const T item = items.begin()[i];
      if (item != static_cast<T>(expected[i]))
        differ("element ", i, " is ", +item, ", not ", expected[i]);
    }
  });
}

void machine::keep(const strided& result, contents expected) {
  keep(all_of(result, std::move(expected)));
}

void machine::keep(variable view) {
  expect(view.view, lib.type, view.read());
  if (view.at.size() <= index_t{4} << bits) variables_.push_back(std::move(view));
}

const variable& machine::any() {
  return choose.one_in(2) ? variables_.back() : variables_[choose.below(variables_.size())];
}

variable machine::fresh(const knd::shape& extents) {
  knd::shape padded = extents;
  const bool dense = choose.one_in(3);
  if (!dense && !extents.empty()) {
    if (choose.one_in(3))
      padded[choose.below(extents.size())] *= bits < 20 ? 2 + choose.below(3) : 2;
    if (choose.one_in(2)) ++padded[choose.below(extents.size())];
  }
  contents values{padded, std::vector<double>(static_cast<std::size_t>(volume(padded)))};
  const int kinds = choose.one_in(2) ? 10 : 200;
  for (double& value : values.items) value = choose.below(kinds);

  const numbers order =
      choose.one_in(2) ? sequence(extents.size()) : choose.permutation(extents.size());
  const strided stored = permuted(upload(values.permute(order), lib.type), inverse(order));
  const variable whole = all_of(stored, std::move(values));
  return dense ? whole : part_of(whole, extents);
}

variable machine::part_of(const variable& v, const knd::shape& extents) {
  variable part = v;
  std::vector<knd::detail::subscript> slices;
  for (int axis = 0; axis < v.rank(); ++axis) {
    const index_t count = extents[axis], room = v.extents()[axis] - 1;
    const index_t widest = count > 1 ? room / (count - 1) : 1;
    index_t step = choose.one_in(4) ? 1 + choose.below(widest) : widest;
    index_t start = count > 0 ? choose.below(room - (count - 1) * step + 1) : 0;
    if (count > 0 && choose.one_in(6)) start += (count - 1) * std::exchange(step, -step);
    const index_t stop = start + count * step;
    slices.emplace_back(knd::slice(start, stop < 0 ? knd::slice::bound(knd::_) : stop, step));
    if (count <= room || step < 0) part.at = part.at.take(axis, sequence(count, start, step));
  }
  part.view = subscripted(v.view, slices);
  return part;
}

variable machine::part_of(const variable& v) {
  if (choose.one_in(3)) return v;
  knd::shape extents = v.extents();
  for (int axis = 0; axis < v.rank(); ++axis) {
    index_t& extent = extents[axis];
    if (extent < 2 || choose.below(v.rank() + 1) > 1) continue;
    extent = choose.one_in(4) ? extent / (2 + choose.below(2)) : extent - 1;
  }
  return part_of(v, extents);
}

variable machine::operand(const variable& v, const knd::shape& extents) {
  variable turned = v;
  if (choose.one_in(3)) {
    const numbers order = choose.permutation(v.rank());
    turned.view = permuted(v.view, order);
    turned.at = v.at.permute(order);
  }
  const auto fits = [&](const variable& whole) {
    return std::ranges::equal(extents, whole.extents(), std::less_equal<>());
  };
  if (choose.one_in(3) || !(fits(turned) || fits(v))) return fresh(extents);
  return part_of(fits(turned) ? turned : v, extents);
}

void machine::write(const variable& target, const std::function<void()>& call,
                    const std::function<void()>& update) {
  const bool repeats = has_repeats(target);
  try {
    call();
    if (repeats) throw mismatch("a write to elements that share memory was not refused");
    update();
  } catch (const knd::usage_error&) {
    if (!repeats && !target.of_windows) throw;
  }
  expect_intact(target);
}

void machine::write(const variable& target, const std::function<void()>& call, const places& at,
                    const contents& values) {
  write(target, call, [&] {
    const contents each = values.broadcast(at.extents);
    for (index_t i = 0; i < at.size(); ++i) target.memory->expected[at[i]] = each[i];
  });
}

void machine::expect_intact(const variable& v) const {
  expect(v.memory->elements, lib.type, v.memory->expected);
}

}  // namespace test
