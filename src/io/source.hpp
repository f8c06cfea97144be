#pragma once

#include <cstddef>
#include <knd/core/error.hpp>
#include <knd/core/shape.hpp>
#include <string>

namespace knd::detail {

/// What an error message says first: the operation, and the file or member that it was given.
struct subject {
  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    fail<io_error>(operation, name, " ", parts...);
  }

  const char* operation;
  std::string name;
};

inline std::string in_quotes(const std::string& text) { return "'" + text + "'"; }

/// Bytes to read in order: a file, or a member of an archive.
class source {
 public:
  explicit source(subject what) : about(std::move(what)) {}
  source(const source&) = delete;
  source& operator=(const source&) = delete;
  virtual ~source() = default;

  /// All of its bytes, read or not.
  virtual index_t size() const = 0;
  /// Throws unless `count` more bytes are there.
  virtual void read(void* to, index_t count) = 0;

  const subject about;
};

}  // namespace knd::detail
