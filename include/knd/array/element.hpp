#pragma once

#include <iosfwd>
#include <knd/array/print.hpp>
#include <knd/array/write.hpp>
#include <knd/expr/scalar.hpp>

namespace knd {

/// Whether the host may read and write single elements of arrays other than host_array. Each access
/// is a round trip to the device, so forbid them to find such loops. Returns the former setting.
bool allow_scalar(bool allowed);

namespace detail {

/// One element, as an array of rank 0.
class element_place {
 public:
  /// Throws if allow_scalar forbids it.
  element_place(strided a, std::span<const index_t> indices);

  /// Throws if the element was written since, other than through to_write().
  const strided& to_read() const;
  /// Throws if the write would be lost.
  const strided& to_write();

 private:
  strided at_;
  bool of_temporary_;
  operands watched_;
};

/// An element's address, for a reference of the user's.
std::byte* exposed_element(const strided& a, std::span<const index_t> indices);

template <class X>
void refuse_write_to_named_element() {
  static_assert(never<X>,
                "knd: auto does not copy an element; take its item(), or write to a(i) itself");
}

}  // namespace detail

/// One element of an array that the host may not be able to address. `auto x = a(i)` looks like a
/// copy, so x cannot be written to, and reading it throws once the element has changed.
template <class T>
class element {
 public:
  using value_type = std::remove_const_t<T>;

  explicit element(detail::element_place at) : at_(std::move(at)) {}
  element(const element&) = default;

  value_type item() const { return detail::read_item<value_type>(at_.to_read()); }
  operator value_type() const { return item(); }

  element& operator=(const element& other) && {  // NOLINT(bugprone-unhandled-self-assignment)
    return std::move(*this) = other.item();
  }

  template <class X>
  element& operator=(const X& x) && {
    if constexpr (array_like<X>) {
      detail::write_across<T>(at_.to_write(), x);
    } else {
      detail::write_scalar<T>(at_.to_write(), x);
    }
    return *this;
  }

  template <class X>
  void operator=(const X& /*unused*/) & {
    detail::refuse_write_to_named_element<X>();
  }

#define KND_UPDATE(symbol, function, widened)                                             \
  template <class X>                                                                      \
  element& operator symbol(const X& x) && {                                               \
    using wide = widened<promote_t<value_type, detail::promoted_as<X>>>;                  \
    const auto y = detail::convert_scalar<wide, detail::value_t<X>>(x, #symbol);          \
    return std::move(*this) = detail::scalar::function(detail::convert<wide>(item()), y); \
  }                                                                                       \
  template <class X>                                                                      \
  void operator symbol(const X& /*unused*/) & {                                           \
    detail::refuse_write_to_named_element<X>();                                           \
  }
  KND_UPDATE(+=, add, std::type_identity_t)
  KND_UPDATE(-=, subtract, std::type_identity_t)
  KND_UPDATE(*=, multiply, std::type_identity_t)
  KND_UPDATE(/=, divide, detail::quotient_t)
#undef KND_UPDATE

  friend std::ostream& operator<<(std::ostream& out, const element& x) {
    return detail::print(out, x.at_.to_read(), dtype_of<T>);
  }

 private:
  detail::element_place at_;
};

}  // namespace knd
