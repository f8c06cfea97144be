#include <cmath>
#include <knd/core/error.hpp>
#include <knd/engine/count.hpp>
#include <knd/engine/run.hpp>

namespace knd::detail {
namespace {

template <class Edge, class Step>
equal_bins divide_as(backend& where, Step first, Step last, index_t bins) {
  if (first == last) {
    first -= Step{0.5};
    last += Step{0.5};
  }
  const Step step = (last - first) / static_cast<Step>(bins);
  const auto edge = [&](index_t i) {
    const volatile Step offset = static_cast<Step>(i) * step;  // rounded, not fused with the sum
    return static_cast<Edge>(i == bins ? last : offset + first);
  };
  const auto require_width = [&](Edge low, Edge high) {
    if (low < high) return;
    fail<value_error>("histogram", "the range from ", first, " to ", last, " cannot be cut into ",
                      bins, " bins of ", name(dtype_of<Edge>));
  };

  const strided edges = allocate(host_backend(), sizeof(Edge), shape(bins + 1), "histogram");
  auto* const values = reinterpret_cast<Edge*>(edges.data);
  values[0] = edge(0);
  for (index_t i = 1; i <= bins; ++i) require_width(values[i - 1], values[i] = edge(i));
  return {&where == edges.where ? edges : copy_of(edges, where), values[0], values[bins]};
}

}  // namespace

void require_bins(index_t bins) {
  constexpr index_t most = std::numeric_limits<std::int32_t>::max() - 1;
  if (bins >= 1 && bins <= most) return;
  fail<value_error>("histogram", "there must be from 1 to ", most, " bins, not ", bins);
}

equal_bins divide_range(backend& where, int itemsize, double first, double last, index_t bins,
                        bool float_steps) {
  if (!std::isfinite(first) || !std::isfinite(last) || first > last) {
    fail<value_error>("histogram", "the range from ", first, " to ", last,
                      " is not finite and increasing");
  }
  if (itemsize == sizeof(double)) return divide_as<double>(where, first, last, bins);
  if (!float_steps) return divide_as<float>(where, first, last, bins);
  return divide_as<float>(where, static_cast<float>(first), static_cast<float>(last), bins);
}

}  // namespace knd::detail
