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
/// The element as an array of rank 0. Throws if allow_scalar forbids it.
strided scalar_at(strided a, std::span<const index_t> indices);

/// An element's address, for a reference of the user's.
std::byte* exposed_element(const strided& a, std::span<const index_t> indices);
}  // namespace detail

/// One element of an array that the host may not be able to address.
template <class T>
class element {
 public:
  using value_type = std::remove_const_t<T>;

  explicit element(detail::strided at) : at_(std::move(at)) {}
  element(const element&) = default;

  value_type item() const { return detail::read_item<value_type>(at_); }
  operator value_type() const { return item(); }

  element& operator=(const element& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    return *this = other.item();
  }

  template <class X>
  element& operator=(const X& x) {
    detail::require_lasting(at_);
    if constexpr (array_like<X>) {
      detail::write_across<T>(at_, x);
    } else {
      detail::write_scalar<T>(at_, x);
    }
    return *this;
  }

#define KND_UPDATE(symbol, function)                                             \
  template <class X>                                                             \
  element& operator symbol(const X & x) {                                        \
    using wide = promote_t<value_type, detail::promoted_as<X>>;                  \
    const auto y = detail::convert_scalar<wide, detail::value_t<X>>(x, #symbol); \
    return *this = detail::scalar::function(detail::convert<wide>(item()), y);   \
  }
  KND_UPDATE(+=, add)
  KND_UPDATE(-=, subtract)
  KND_UPDATE(*=, multiply)
#undef KND_UPDATE

  template <class X>
  element& operator/=(const X& x) {
    using wide = detail::quotient_t<promote_t<value_type, detail::promoted_as<X>>>;
    const auto y = detail::convert<wide, detail::value_t<X>>(x);
    return *this = detail::scalar::divide(detail::convert<wide>(item()), y);
  }

  friend std::ostream& operator<<(std::ostream& out, const element& x) {
    return detail::print(out, x.at_, dtype_of<T>);
  }

 private:
  detail::strided at_;
};

}  // namespace knd
