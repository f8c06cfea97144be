// Softmax and cross-entropy. Each fuses its input expression, and runs at once.
#pragma once

#include <knd/linalg/kernels.hpp>
#include <knd/nn/softmax_teams.hpp>
#include <knd/ops/reductions.hpp>
#include <knd/ops/reshape.hpp>

namespace knd::detail {

template <class X>
using softmax_t = floating_t<value_t<X>>;

/// The node must outlive the description.
template <softmax_kind Kind, class Space, class Node>
softmax_kernel softmax_kernel_for(const char* operation, const char* label, const Node& node) {
  using T = typename Node::value_type;
  static_assert(std::is_floating_point_v<T>, "knd: softmax takes real numbers");
  if constexpr (runs_on_host<Space>) {
    return {operation, Kind, sizeof(T), kernel_for<Space>(label, node), nullptr};
  } else {
    return {operation,
            Kind,
            sizeof(T),
            {label, &node, nullptr, 0, nullptr, 0},
            &softmax_teams<execution_t<Space>, Node, Kind>::launch};
  }
}

template <softmax_kind Kind, array_like X>
auto normalised(const char* operation, const char* label, const X& x, index_t axis) {
  using space = typename X::space_type;
  const auto node = converted<softmax_t<X>>(x.node());
  return array<softmax_t<X>, space>(
      softmax_of(backend_of<space>(), softmax_kernel_for<Kind, space>(operation, label, node),
                 reads_of(operation, x), resolve_axis(axis, x.ndim(), operation)));
}

/// The labels as int64. Throws unless each line has one, in range; the host waits to learn that.
template <array_like L>
auto checked_labels(const char* operation, const shape& extents, int axis, const L& labels) {
  static_assert(integer<value_t<L>>, "knd: labels are integers");
  require_label_shape(operation, extents, axis, labels.shape());
  if (labels.size() > 0) {
    // As an unsigned number, a negative label is greater than any other.
    const std::uint64_t worst = knd::max(astype<std::uint64_t>(labels)).item();
    if (worst >= static_cast<std::uint64_t>(extents[axis])) {
      fail<index_error>(operation, "label ", +static_cast<value_t<L>>(worst),
                        " is out of range for ", extents[axis], " classes");
    }
  }
  return array<index_t, typename L::space_type>(linalg::elements_as<index_t>(labels));
}

struct minus_one_hot {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T probability, index_t position, index_t label) const {
    return probability - static_cast<T>(position == label);
  }
};

}  // namespace knd::detail

namespace knd::nn {

/// exp(x) divided by its sum along the axis, with no overflow.
template <array_like X>
auto softmax(const X& x, index_t axis = -1) {
  return detail::normalised<detail::softmax_kind::plain>("nn::softmax", "knd::softmax", x, axis);
}

/// The logarithm of softmax, which stays finite where softmax underflows.
template <array_like X>
auto log_softmax(const X& x, index_t axis = -1) {
  return detail::normalised<detail::softmax_kind::logarithm>("nn::log_softmax", "knd::log_softmax",
                                                             x, axis);
}

template <class T, class Space>
struct cross_entropy_result {
  array<T, Space> loss;  // -log_softmax at each label
  array<T, Space> softmax;
  array<index_t, Space> argmax;
};

/// The classes lie along `axis`, and `labels` has the shape of the other axes.
template <array_like X, array_like L>
auto softmax_cross_entropy(const X& logits, const L& labels, index_t axis = -1) {
  constexpr const char* operation = "nn::softmax_cross_entropy";
  using space = detail::space_t<X, L>;
  using T = detail::softmax_t<X>;
  const int classes = detail::resolve_axis(axis, logits.ndim(), operation);
  const auto checked = detail::checked_labels(operation, logits.shape(), classes, labels);
  const auto node = detail::converted<T>(logits.node());
  const auto [loss, probabilities, best] =
      detail::classify(detail::softmax_kernel_for<detail::softmax_kind::classified, space>(
                           operation, "knd::cross_entropy", node),
                       detail::reads_of(operation, logits), classes, checked.untyped());
  return cross_entropy_result<T, space>{array<T, space>(loss), array<T, space>(probabilities),
                                        array<index_t, space>(best)};
}

/// The gradient of each loss by its logits, given the softmax that came with it. It is lazy, so a
/// division by the batch's length costs no pass.
template <array_like X, array_like L>
auto softmax_cross_entropy_gradient(const X& probabilities, const L& labels, index_t axis = -1) {
  constexpr const char* operation = "nn::softmax_cross_entropy_gradient";
  static_assert(std::is_floating_point_v<detail::value_t<X>>, "knd: probabilities are floats");
  const int classes = detail::resolve_axis(axis, probabilities.ndim(), operation);
  const auto checked = detail::checked_labels(operation, probabilities.shape(), classes, labels);
  shape extents(probabilities.shape(classes));
  shape steps(1);
  for (int later = classes + 1; later < probabilities.ndim(); ++later) {
    extents.push_back(1);
    steps.push_back(0);
  }
  return knd::map(detail::minus_one_hot{}, probabilities,
                  detail::counting<detail::space_t<X, L>>(extents, steps, 0, operation),
                  knd::expand_dims(checked, classes));
}

}  // namespace knd::nn
