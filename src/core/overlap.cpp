// Two arrays share a byte when sum(stride * index) = distance has a solution within the extents.
// That is a knapsack problem, but slices of one array leave few choices at each stride.
#include <algorithm>
#include <cstdlib>
#include <functional>
#include <knd/core/strided.hpp>
#include <numeric>

namespace knd::detail {
namespace {

class knapsack {
 public:
  /// Adds an unknown in [0, limit], weighted by `stride`.
  void add(index_t stride, index_t limit) {
    if (stride == 0 || limit == 0) return;
    term* const end = terms_ + count_;
    term* const same = std::find_if(terms_, end, [&](const term& t) { return t.stride == stride; });
    if (same == end) terms_[count_++] = {stride, 0, 0, 0};
    same->limit += limit;
  }

  /// Whether some weighted sum lies in [target - slack, target].
  bool may_reach(index_t target, index_t slack) {
    std::sort(terms_, terms_ + count_, [](term& a, term& b) { return a.stride > b.stride; });
    index_t reach = 0;
    index_t divisor = 0;
    for (int i = count_ - 1; i >= 0; --i) {
      terms_[i].reach_of_rest = reach;
      terms_[i].divisor = divisor = std::gcd(divisor, terms_[i].stride);
      reach += terms_[i].stride * terms_[i].limit;
    }
    slack_ = slack;
    return search(0, target);
  }

 private:
  struct term {
    index_t stride, limit, reach_of_rest, divisor;
  };

  bool search(int i, index_t target) {
    if (i == count_) return target <= slack_;
    const term& t = terms_[i];
    if (target % t.divisor > slack_) return false;
    const index_t least =
        ceil_div(std::max<index_t>(target - slack_ - t.reach_of_rest, 0), t.stride);
    for (index_t x = std::min(t.limit, target / t.stride); x >= least; --x) {
      if (--budget_ < 0 || search(i + 1, target - x * t.stride)) return true;
    }
    return false;
  }

  term terms_[2 * max_rank];
  int count_ = 0;
  index_t slack_ = 0;
  int budget_ = 100000;
};

}  // namespace

bool may_overlap(const strided& a, const strided& b) {
  if (a.size() == 0 || b.size() == 0) return false;
  if (a.data == b.data) return true;
  const byte_range first = bounds(a);
  const byte_range second = bounds(b);
  const std::less_equal<> not_after;
  if (not_after(first.last, second.first) || not_after(second.last, first.first)) return false;

  // Count up from the first byte of a and down from the last of b, so that every weight is
  // positive.
  knapsack problem;
  for (const strided* side : {&a, &b}) {
    for (int axis = 0; axis < side->rank(); ++axis) {
      problem.add(std::abs(side->strides[axis]), side->extents[axis] - 1);
    }
  }
  return problem.may_reach(second.last - 1 - first.first, a.itemsize + b.itemsize - 2);
}

}  // namespace knd::detail
