#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace knd {

/// The base of every exception that knd throws.
struct error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Shapes that do not fit together, a rank over 16, or a size that overflows.
struct shape_error : error {
  using error::error;
};

/// An index or an axis out of range.
struct index_error : error {
  using error::error;
};

/// An argument whose value the operation cannot take.
struct value_error : error {
  using error::error;
};

/// A call that would lose a write, read stale data, or run outside Kokkos' lifetime.
struct usage_error : error {
  using error::error;
};

/// An allocation that failed after the pool gave its cache back.
struct memory_error : error {
  using error::error;
};

/// A file that cannot be read or written, or that is not what it claims to be.
struct io_error : error {
  using error::error;
};

namespace detail {

/// Throws an Error that reads "knd::<operation>: <parts>".
template <class Error, class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(const char* operation, const Parts&... parts) {
  std::ostringstream text;
  text << "knd::" << operation << ": ";
  (text << ... << parts);
  throw Error(text.str());
}

/// For a static_assert that fires only when its template is used.
template <class...>
inline constexpr bool never = false;

}  // namespace detail
}  // namespace knd
