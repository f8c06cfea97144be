#pragma once

#include <array>
#include <knd/array/element.hpp>
#include <knd/array/iterator.hpp>
#include <knd/array/subscript.hpp>
#include <knd/array/views.hpp>
#include <knd/array/write.hpp>

namespace knd {

/// A shared handle to strided elements in a Kokkos space, with a rank of 0 to 16 set at run time.
/// As in Python, `=` rebinds a name and writes through a subscript.
template <class T, class Space>
class array : public detail::readable<array<T, Space>, std::remove_const_t<T>>,
              public detail::piece<std::remove_const_t<T>, Space> {
  static_assert(std::is_trivially_copyable_v<T> || detail::is_complex<std::remove_const_t<T>>,
                "knd: an array's element type must be trivially copyable");
  static_assert(detail::has_usual_width<std::remove_const_t<T>>,
                "knd: an array's numbers are float, double, their complex types, or integers of up "
                "to 64 bits");

 public:
  using element_type = T;
  using value_type = std::remove_const_t<T>;
  using space_type = Space;

  /// An empty array, of shape (0,).
  array() : untyped_(detail::backend_of<Space>(), sizeof(T)) {}
  array(const array&) = default;
  array(array&&) noexcept = default;
  ~array() = default;

  array(std::initializer_list<detail::nested<value_type>> values)
      : untyped_(from_values(detail::nested<value_type>(values))) {}

  /// Shares an array, or evaluates an expression.
  template <array_like X>
  array(const X& x) : untyped_(adopt(x)) {}

  explicit array(detail::strided elements) : untyped_(std::move(elements)) {}

  array& operator=(const array&) & = default;
  array& operator=(array&&) & noexcept = default;

  template <class X>
  array& operator=(const X& x) & {
    static_assert(array_like<X>,
                  "knd: = rebinds a name, so it takes no scalar; to write one, use a.assign(x)");
    if constexpr (array_like<X>) {
      if constexpr (!detail::is_array<X>) detail::require_rebindable(untyped_);
      untyped_ = adopt(x);
    }
    return *this;
  }

  template <class X>
  void operator=(const X& x) && {
    static_assert(std::is_same_v<detail::space_t<array, X>, Space>);
    std::move(*this).assign(x);
  }
  void operator=(std::initializer_list<detail::nested<value_type>> values) && {
    std::move(*this).assign(array(values));
  }

  /// Writes a scalar, an array or an expression of any space into the elements, with broadcasting.
  template <class X>
  void assign(const X& x) const& {
    if constexpr (!array_like<X>) {
      detail::write_scalar<T>(untyped_, x);
    } else if constexpr (std::is_same_v<typename X::space_type, Space>) {
      detail::write_within<T>(untyped_, x);
    } else {
      detail::write_across<T>(untyped_, x);
    }
  }
  template <class X>
  void assign(const X& x) && {
    detail::require_lasting(untyped_);
    assign(x);
  }

  /// A view. Given one integer for each axis, an element; given arrays of indices, lists or masks,
  /// an expression that can be written to.
  template <class... Parts>
  decltype(auto) operator()(const Parts&... parts) const& {
    return select(untyped_, parts...);
  }
  // A temporary hands its memory on, so that a write which nothing could read is noticed.
  template <class... Parts>
  decltype(auto) operator()(const Parts&... parts) && {
    return select(std::move(untyped_), parts...);
  }

  /// The sub-array at an index of axis 0.
  template <detail::integer I>
  array operator[](I index) const& {
    return (*this)(index, ellipsis);
  }
  template <detail::integer I>
  array operator[](I index) && {
    return std::move(*this)(index, ellipsis);
  }
  template <class X>
    requires(!detail::integer<X>)
  array operator[](const X& /*unused*/) const& {
    static_assert(detail::never<X>, "knd: [] takes one integer; give a slice or a mask to ()");
    return *this;
  }

  detail::row_iterator<array> begin() const { return {*this, 0}; }
  detail::row_iterator<array> end() const { return {*this, this->shape(0)}; }

  array eval() const { return *this; }

  /// In elements.
  knd::shape strides() const { return detail::element_strides(untyped_, "strides"); }
  /// The element whose indices are all 0.
  T* data() const { return reinterpret_cast<T*>(exposed().data); }

  /// A Kokkos::View that keeps the memory alive. Throws if the layout cannot describe the array.
  template <std::size_t Rank, class Layout = Kokkos::LayoutStride>
  auto view() const {
    return detail::to_view<T, Rank, Layout, Space>(exposed());
  }

  /// An mdspan, of any strides, that keeps the memory alive.
  template <std::size_t Rank>
  auto mdspan() const {
    return detail::to_mdspan<T, Rank, Space>(exposed());
  }

  // For the engine.
  const knd::shape& extents() const { return untyped_.extents; }
  detail::leaf<value_type> node() const { return {}; }
  const detail::strided& reads() const { return untyped_; }
  const detail::strided& untyped() const {
    detail::order_read(untyped_);
    return untyped_;
  }

 private:
  const detail::strided& exposed() const {
    detail::hand_out(untyped_, !std::is_const_v<T>);
    return untyped_;
  }

  static detail::strided from_values(const detail::nested<value_type>& values) {
    return detail::copy_from_host(detail::backend_of<Space>(), sizeof(T), values.extents(),
                                  values.data());
  }

  template <class X>
  static detail::strided adopt(const X& x) {
    static_assert(
        std::is_same_v<detail::space_t<array, X>, Space>,
        "knd: a distributed array is not an ordinary one; take its local(), or gather it");
    if constexpr (detail::is_array<X>) {
      static_assert(std::is_same_v<typename X::value_type, value_type>,
                    "knd: arrays of different types cannot share memory; use knd::astype");
      static_assert(std::is_const_v<T> || !std::is_const_v<typename X::element_type>,
                    "knd: an array<const T> is read-only; take a knd::copy to write to");
      return x.untyped();
    } else {
      detail::check_write<value_type, detail::same_kind<typename X::value_type, value_type>>();
      if constexpr (std::is_same_v<typename X::value_type, value_type>) {
        return x.eval().untyped();
      } else {
        return astype<value_type>(x).eval().untyped();
      }
    }
  }

  template <class Elements, class... Parts>
  static decltype(auto) select(Elements&& elements, const Parts&... parts) {
    if constexpr ((detail::integer<Parts> && ...)) {
      const std::array<index_t, sizeof...(Parts)> indices{detail::to_index(parts)...};
      if constexpr (std::is_same_v<Space, host>) {
        return *reinterpret_cast<T*>(detail::exposed_element(elements, indices));
      } else {
        return element<T>(detail::element_place(std::forward<Elements>(elements), indices));
      }
    } else if constexpr ((detail::basic_subscript<Parts> && ...)) {
      const detail::subscript all[] = {detail::to_subscript(parts)...};
      return array(detail::subscripted(std::forward<Elements>(elements), all));
    } else if constexpr (((detail::basic_subscript<Parts> || detail::advanced<Parts>) && ...)) {
      const bool of_temporary = !std::is_reference_v<Elements> && detail::is_last_holder(elements);
      return detail::advanced_subscript<T, Space, Parts...>::select(elements, of_temporary,
                                                                    parts...);
    } else {
      static_assert(detail::never<Parts...>,
                    "knd: a subscript takes integers, slices, _, newaxis, ellipsis, knd::list, and "
                    "arrays of integers or bools");
    }
  }

  detail::strided untyped_;
};

template <array_like X>
  requires(!detail::is_array<X>)
array(const X&) -> array<typename X::value_type, typename X::space_type>;

template <class T>
using host_array = array<T, host>;

namespace detail {

/// The array that holds an operand's values: an array's own type, so that views keep its const.
template <array_like X>
using evaluated_t = decltype(std::declval<const X&>().eval());

/// A new, writable array of an operand's type and space.
template <array_like X>
using array_of = array<typename X::value_type, typename X::space_type>;

}  // namespace detail
}  // namespace knd
