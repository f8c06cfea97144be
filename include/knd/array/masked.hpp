// What a subscript with one mask gives. Its shape depends on the data, so the host waits to learn
// it; but only when it is asked for, which a write of one value does not do.
#pragma once

#include <knd/array/gathered.hpp>
#include <knd/engine/compact.hpp>
#include <knd/engine/masked_write.hpp>
#include <memory>
#include <mutex>

namespace knd {
namespace detail {

template <array_like Mask>
selection evaluate_mask(const Mask& mask) {
  return select_where<typename Mask::space_type>(mask.node(), reads_of("array", mask), "array");
}

/// Where a mask is true, as positions in C order.
template <array_like Mask>
strided true_positions(const Mask& mask) {
  selection chosen = evaluate_mask(mask);
  chosen.extents = shape(mask.size());
  return reshaped(locate<typename Mask::space_type>(chosen, "array"), shape(-1));
}

/// Writes values that broadcast to the target where a mask is true, and touches no other element.
template <class T, class Space, array_like Mask, class X>
void write_where(const array<T, Space>& target, const Mask& mask, const X& x) {
  if constexpr (!is_array<Mask>) {
    if (would_clash(target.untyped(), reads_of("assign", mask)))
      return write_where(target, mask.eval(), x);
  }
  const auto node =
      make_apply(flag_value<runs_on_host<Space>>{}, mask.node(), node_as<T>(x, "assign"));
  assign_where(target.untyped(), kernel_for<Space>("knd::assign", node),
               reads_of("assign", mask, x));
}

}  // namespace detail

template <class T, class Space, class Mask>
class masked_expression
    : public detail::readable<masked_expression<T, Space, Mask>, std::remove_const_t<T>>,
      public detail::piece<std::remove_const_t<T>, Space>,
      public detail::picked_target<masked_expression<T, Space, Mask>, T, Space> {
  using target = detail::picked_target<masked_expression, T, Space>;

 public:
  using value_type = std::remove_const_t<T>;
  using space_type = Space;

  masked_expression(const detail::strided& a, std::span<const detail::advanced_part> parts,
                    const Mask& mask, bool of_temporary)
      : target(of_temporary),
        array_(a),
        parts_(parts.begin(), parts.end()),
        unmasked_(detail::view_under_mask(a, parts)),
        mask_(mask),
        mask_reads_(detail::reads_of("array", mask)) {
    all_reads_ = mask_reads_;
    all_reads_.add_table(unmasked_.untyped());
  }
  masked_expression(const masked_expression&) = default;

  masked_expression& operator=(const masked_expression&) & = default;
  using target::operator=;

  template <class X>
  void assign(const X& x) const {
    if constexpr (!array_like<X>) {
      if constexpr (detail::check_write<T, detail::scalar_for<detail::value_t<X>, value_type>>()) {
        replace(detail::convert_scalar<T, detail::value_t<X>>(x, "assign"));
      }
    } else if constexpr (detail::check_write<T, true>()) {
      const array<T, Space> values(detail::values_for<T, Space>(x));
      if (values.ndim() == 0) return replace(values);
      this->require_writable(mask_reads_);
      detail::scatter(picked(), values.untyped(), "assign");
    }
  }

  array<value_type, Space> eval() const {
    all_reads_.list("eval");  // throws if it is stale
    const std::lock_guard lock(known_->mutex);
    // What is kept must not be handed out, since it might then be written to.
    return array<value_type, Space>(known_->values ? detail::copy_of(*known_->values, *array_.where)
                                                   : compute());
  }

  // For the engine.
  const knd::shape& extents() const { return known().extents; }
  detail::leaf<value_type> node() const { return {}; }
  const detail::strided& reads() const {
    all_reads_.list("eval");
    return known();
  }

  detail::picks picked() const {
    detail::heap_vector<detail::advanced_part> parts = parts_;
    for (detail::advanced_part& part : parts) {
      if (part.what == detail::advanced_part::kind::mask) {
        part.indices = detail::true_positions(mask_);
      }
    }
    return detail::subscript_picks(array_, parts, detail::gather_kernels_of<Space>());
  }

  /// What the mask chooses from, with the mask's axes last.
  const array<T, Space>& unmasked() const { return unmasked_; }

  /// Writes, where the mask is true, values that broadcast to unmasked(). It is one kernel.
  template <class X>
  void replace(const X& x) const {
    if constexpr (detail::check_write<T, detail::same_kind<detail::value_t<X>, value_type>>()) {
      this->require_writable(mask_reads_);
      detail::write_where(unmasked_, mask_, x);
    }
  }

 private:
  struct result {
    std::mutex mutex;
    std::optional<detail::strided> values;
  };

  detail::strided compute() const {
    if (unmasked_.ndim() > mask_.ndim()) return detail::gathered(picked());
    return detail::compact<Space>(detail::evaluate_mask(mask_), node(),
                                  detail::reads_of("array", unmasked_), "array");
  }

  const detail::strided& known() const {
    const std::lock_guard lock(known_->mutex);
    if (!known_->values) {
      all_reads_.list("eval");
      known_->values = compute();
    }
    return *known_->values;
  }

  detail::strided array_;
  detail::heap_vector<detail::advanced_part> parts_;
  array<T, Space> unmasked_;
  Mask mask_;
  detail::operands mask_reads_, all_reads_;
  std::shared_ptr<result> known_ = detail::make_heap_shared<result>();
};

}  // namespace knd
