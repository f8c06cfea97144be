// Any bytes are refused with an io_error, or give a header that the file has the elements for.
#include <cstring>
#include <optional>
#include <string_view>

#include "io/header.hpp"
#include "require.hpp"

namespace {

using namespace knd::detail;
using knd::index_t;

/// A file that starts with these bytes, and goes on with `more` zeros.
class sparse_file final : public source {
 public:
  sparse_file(std::string_view start, index_t more)
      : source({"load", "'file'"}), rest_(start), size_(std::ssize(start) + more) {}

  index_t size() const override { return size_; }
  void read(void* to, index_t count) override {
    if (count > size_ - position_) about.refuse("is truncated");
    std::memset(to, 0, static_cast<std::size_t>(count));
    rest_.remove_prefix(rest_.copy(static_cast<char*>(to), static_cast<std::size_t>(count)));
    position_ += count;
  }
  index_t position() const { return position_; }

 private:
  std::string_view rest_;
  index_t size_, position_ = 0;
};

std::optional<knd::npy_header> checked_header(std::string_view start, index_t more) {
  sparse_file file(start, more);
  try {
    const knd::npy_header header = read_header(file);
    REQUIRE(header.offset == file.position());
    REQUIRE(data_bytes(header) >= 0 && data_bytes(header) <= file.size() - header.offset);
    return header;
  } catch (const knd::io_error&) {
    return std::nullopt;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string_view bytes(data, size);
  if (bytes.starts_with('{')) {
    // A bare dictionary gets the right length in front, which few mutations would keep.
    std::string start("\x93NUMPY\x01\0", 8);
    start.append({static_cast<char>(size % 256), static_cast<char>(size / 256)}).append(bytes);
    const auto read = checked_header(start, 1LL << 62);
    if (!read) return 0;
    const std::string written = format_header(read->dtype, read->shape, read->order);
    const auto again = checked_header(written, data_bytes(*read));
    REQUIRE(again && again->dtype == read->dtype && again->shape == read->shape);
    REQUIRE(again->order == read->order && again->offset % 64 == 0);
    REQUIRE(data_bytes(*read) == 0 || !checked_header(written, data_bytes(*read) - 1));
  } else {
    checked_header(bytes, 0);
  }
  return 0;
}
