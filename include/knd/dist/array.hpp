#pragma once

#include <knd/dist/space.hpp>

namespace knd::dist {

/// A shared handle to an array whose blocks lie on the ranks of a communicator. Shapes and indices
/// are global, and every rank makes the same calls in the same order.
template <class T, class Space>
class array : public detail::readable<array<T, Space>, std::remove_const_t<T>> {
 public:
  using element_type = T;
  using value_type = std::remove_const_t<T>;
  using space_type = detail::over_ranks<Space>;

  /// A name with no ranks yet, of shape (0,).
  array() : outline_(detail::backend_of<Space>(), 1) {}
  explicit array(detail::strided outline) : outline_(std::move(outline)) {}

  /// Shares an array, or evaluates an expression.
  template <detail::distributed X>
  array(const X& x) : outline_(values_of(x)) {}

  array(const array&) = default;
  array(array&&) noexcept = default;
  ~array() = default;

  /// As for knd::array, `=` rebinds a name and writes through a subscript.
  array& operator=(const array&) & = default;
  array& operator=(array&&) & noexcept = default;

  template <class X>
  array& operator=(const X& x) & {
    static_assert(detail::distributed<X>,
                  "knd: = rebinds a name to a distributed array; to write, use a.assign(x)");
    if constexpr (detail::distributed<X>) {
      if constexpr (!detail::is_dist_array<X>) detail::mpi::require_rebindable(outline_);
      outline_ = values_of(x);
    }
    return *this;
  }

  template <class X>
  void operator=(const X& x) && {
    std::move(*this).assign(x);
  }

  /// Writes with broadcasting. A scalar or an ordinary array must be the same on every rank.
  template <class X>
  void assign(const X& x) const& {
    static_assert(std::is_same_v<detail::space_t<array, X>, space_type>);
    using from = detail::value_t<X>;
    if constexpr (!array_like<X>) {
      detail::check_write<T, detail::scalar_for<from, value_type>>();
      const auto value = detail::convert_scalar<value_type, from>(x, "assign");
      detail::mpi::fill(outline_, &value);
    } else if constexpr (!detail::check_write<T, detail::same_kind<from, value_type>>()) {
      return;
    } else if constexpr ((detail::is_dist_array<X> || detail::is_array<X>) &&
                         std::is_same_v<from, T>) {
      write(nullptr, x);
    } else {
      const auto node = detail::converted<T>(x.node());
      const detail::elementwise_kernel kernel = detail::kernel_for<Space>("knd::assign", node);
      write(&kernel, x);
    }
  }
  template <class X>
  void assign(const X& x) && {
    detail::mpi::require_lasting(outline_);
    assign(x);
  }

  /// A view, whose elements stay on the ranks that hold them. One of no axes stands for an element.
  template <class... Parts>
  array operator()(const Parts&... parts) const& {
    return select(outline_, parts...);
  }
  template <class... Parts>
  array operator()(const Parts&... parts) && {
    return select(std::move(outline_), parts...);
  }

  array eval() const { return *this; }

  /// The elements that this rank holds, and the global index of the first.
  knd::array<T, Space> local() const {
    return knd::array<T, Space>(detail::mpi::local_part(outline_));
  }
  knd::shape first() const { return detail::mpi::first_index(outline_); }

  /// This rank's block with its halos around it. See exchange_halos.
  knd::array<T, Space> with_halos() const {
    return knd::array<T, Space>(detail::mpi::with_halos(outline_));
  }

  /// For each axis, the ranks along it and the width of its halos.
  knd::shape grid() const { return detail::mpi::grid_of(outline_); }
  knd::shape halo() const { return detail::mpi::halo_of(outline_); }

  // For the engine.
  const knd::shape& extents() const { return outline_.extents; }
  detail::leaf<value_type> node() const { return {}; }
  const detail::strided& reads() const { return outline_; }
  detail::strided on_every_rank() const {
    return detail::mpi::on_every_rank(outline_, detail::mpi::failure::alone, "to_vector");
  }
  auto untyped() const {
    detail::refuse_distributed<Space>();
    return outline_;
  }

 private:
  template <class X>
  void write(const detail::elementwise_kernel* kernel, const X& x) const {
    detail::mpi::write(outline_, kernel, detail::outlines_of("assign", x),
                       detail::mpi::failure::alone, "assign");
  }

  template <class X>
  static detail::strided values_of(const X& x) {
    static_assert(std::is_same_v<detail::space_t<array, X>, space_type>);
    if constexpr (detail::is_dist_array<X>) {
      static_assert(std::is_same_v<typename X::element_type, T> ||
                        std::is_same_v<typename X::element_type, value_type>,
                    "knd: these arrays cannot share memory; use knd::astype or knd::copy");
      return x.reads();
    } else {
      detail::check_write<value_type, detail::same_kind<typename X::value_type, value_type>>();
      return astype<value_type>(x).eval().reads();
    }
  }

  template <class... Parts>
  static array select(detail::strided outline, const Parts&... parts) {
    constexpr bool is_basic = (detail::basic_subscript<Parts> && ...);
    static_assert(is_basic,
                  "knd: a distributed array's subscript takes integers, slices, _, newaxis and "
                  "ellipsis; in place of a mask, use knd::where");
    if constexpr (is_basic) {
      const std::array<detail::subscript, sizeof...(Parts)> all{detail::to_subscript(parts)...};
      outline = detail::subscripted(std::move(outline), all);
    }
    return array(std::move(outline));
  }

  detail::strided outline_;
};

template <detail::distributed X>
  requires(!detail::is_dist_array<X>)
array(const X&) -> array<typename X::value_type, detail::local_space_t<X>>;

template <class T>
using host_array = array<T, host>;

}  // namespace knd::dist
