// libzip pulls each member's bytes from an encoder, and pushes the archive's into an output_file.
#include <algorithm>
#include <cstring>
#include <deque>
#include <exception>
#include <knd/io/npz.hpp>
#include <tuple>

#include "io/files.hpp"
#include "io/npy.hpp"
#include "npz/zip.hpp"

namespace knd {
namespace detail {
namespace {

constexpr zip_uint32_t numpy_deflate_level = 6;
constexpr zip_uint16_t numpy_date = 1 << 5 | 1;  // 1980-01-01, so equal arrays give equal files
constexpr std::size_t longest_name = 65535 - (sizeof member_suffix - 1);
constexpr std::size_t written_at_once = std::size_t{256} << 10;

// One of libzip's callback sources. An exception must not unwind through C, so it waits in
// `thrown`.
class zip_callback {
 public:
  zip_callback(zip_int64_t commands, index_t size, std::exception_ptr& thrown)
      : commands_(commands), size_(size), thrown_(thrown) {}
  zip_callback(const zip_callback&) = delete;
  virtual ~zip_callback() = default;

  zip_owner<zip_source_t> as_source() {
    zip_owner<zip_source_t> bytes(zip_source_function_create(&dispatch, this, nullptr));
    if (!bytes) fail<memory_error>("savez", "libzip has no memory");
    return bytes;
  }

 private:
  virtual zip_int64_t obey(zip_source_cmd_t command, std::span<std::byte> data) = 0;

  static zip_int64_t dispatch(void* erased, void* data, zip_uint64_t length,
                              zip_source_cmd_t command) {
    auto& self = *static_cast<zip_callback*>(erased);
    if (command == ZIP_SOURCE_SUPPORTS) return self.commands_;
    if (command == ZIP_SOURCE_STAT) {
      auto& status = *static_cast<zip_stat_t*>(data);
      status.size = static_cast<zip_uint64_t>(self.size_);
      status.valid |= ZIP_STAT_SIZE;
      return sizeof status;
    }
    if (command == ZIP_SOURCE_ERROR) {
      const int codes[] = {ZIP_ER_WRITE, 0};
      std::memcpy(data, codes, sizeof codes);
      return sizeof codes;
    }
    try {
      return self.obey(command, {static_cast<std::byte*>(data), length});
    } catch (...) {
      self.thrown_ = std::current_exception();
      return -1;
    }
  }

  zip_int64_t commands_;
  index_t size_;
  std::exception_ptr& thrown_;
};

class member_bytes final : public zip_callback {
 public:
  member_bytes(npy_encoder encoder, std::exception_ptr& thrown)
      : zip_callback(ZIP_SOURCE_SUPPORTS_READABLE, encoder.size(), thrown),
        encoder_(std::move(encoder)) {}

  index_t size() const { return encoder_.size(); }

 private:
  zip_int64_t obey(zip_source_cmd_t command, std::span<std::byte> data) override {
    if (command != ZIP_SOURCE_READ) return 0;
    if (piece_.empty()) piece_ = encoder_.next();
    const std::size_t count = std::min(data.size(), piece_.size());
    std::copy_n(piece_.begin(), count, data.begin());
    piece_ = piece_.subspan(count);
    return static_cast<zip_int64_t>(count);
  }

  npy_encoder encoder_;
  std::span<const std::byte> piece_;
};

// To libzip, a file that is empty so far.
class archive_bytes final : public zip_callback {
 public:
  archive_bytes(output_file& file, std::exception_ptr& thrown)
      : zip_callback(ZIP_SOURCE_SUPPORTS_WRITABLE, 0, thrown), file_(file) {}

 private:
  zip_int64_t obey(zip_source_cmd_t command, std::span<std::byte> data) override {
    switch (command) {
      case ZIP_SOURCE_WRITE:
        pending_.insert(pending_.end(), data.begin(), data.end());
        if (pending_.size() >= written_at_once) flush();
        return std::ssize(data);
      case ZIP_SOURCE_TELL_WRITE:
        return position_ + std::ssize(pending_);
      case ZIP_SOURCE_SEEK_WRITE:
        flush();
        position_ = zip_source_seek_compute_offset(static_cast<zip_uint64_t>(position_),
                                                   static_cast<zip_uint64_t>(end_), data.data(),
                                                   data.size(), nullptr);
        file_.seek(position_);
        return 0;
      case ZIP_SOURCE_REMOVE: {  // libzip would delete an archive with no members
        constexpr char end_of_directory[22] = "PK\5\6";
        file_.write(std::as_bytes(std::span(end_of_directory)));
        return 0;
      }
      case ZIP_SOURCE_COMMIT_WRITE:
        flush();
        return 0;
      default:
        return 0;
    }
  }

  void flush() {
    file_.write(pending_);
    position_ += std::ssize(pending_);
    end_ = std::max(end_, position_);
    pending_.clear();
  }

  output_file& file_;
  heap_vector<std::byte> pending_;
  index_t position_ = 0, end_ = 0;
};

void add_member(zip_t* zip, const std::string& name, member_bytes& member, bool compressed,
                const subject& about) {
  if (name.find('\0') != std::string::npos) {
    fail<value_error>(about.operation, "a name holds a NUL byte");
  }
  if (name.size() > longest_name) {  // libzip would cut it short
    fail<value_error>(about.operation, "a name has ", name.size(), " bytes, and the limit is ",
                      longest_name);
  }
  zip_owner<zip_source_t> bytes = member.as_source();
  const zip_int64_t index = zip_file_add(zip, (name + member_suffix).c_str(), bytes.get(), 0);
  if (index < 0 && zip_error_code_zip(zip_get_error(zip)) == ZIP_ER_EXISTS) {
    fail<value_error>(about.operation, "two arrays are named ", in_quotes(name));
  }
  if (index >= 0) std::ignore = bytes.release();  // to the archive
  const auto entry = static_cast<zip_uint64_t>(index);
  if (index < 0 || zip_file_set_dostime(zip, entry, 0, numpy_date, 0) != 0 ||
      zip_set_file_compression(zip, entry, compressed ? ZIP_CM_DEFLATE : ZIP_CM_STORE,
                               compressed ? numpy_deflate_level : 0) != 0) {
    about.refuse("cannot take ", in_quotes(name), ": ", zip_strerror(zip));
  }
}

void save_archive(const char* operation, const std::string& path,
                  const std::vector<named_array>& arrays, bool compressed) {
  output_file file(operation, path);
  std::exception_ptr thrown;
  archive_bytes sink(file, thrown);
  std::deque<member_bytes> members;  // libzip keeps their addresses

  zip_owner<zip_source_t> bytes = sink.as_source();
  zip_owner<zip_t> zip(zip_open_from_source(bytes.get(), ZIP_CREATE | ZIP_TRUNCATE, nullptr));
  if (!zip) file.about.refuse("cannot be started as an archive");
  std::ignore = bytes.release();  // to the archive

  index_t stored_size = 0;
  for (const named_array& one : arrays) {
    stored_size += members.emplace_back(npy_encoder(one.elements, one.type), thrown).size();
    add_member(zip.get(), one.name, members.back(), compressed, file.about);
  }
  if (!compressed) file.reserve(stored_size);
  if (zip_close(zip.get()) == 0) std::ignore = zip.release();  // which has freed it
  if (thrown) std::rethrow_exception(thrown);
  if (zip) file.about.refuse("cannot be written: ", zip_strerror(zip.get()));
  file.commit();
}

}  // namespace
}  // namespace detail

void savez(const std::string& path, const std::vector<named_array>& arrays) {
  detail::save_archive("savez", path, arrays, false);
}

void savez_compressed(const std::string& path, const std::vector<named_array>& arrays) {
  detail::save_archive("savez_compressed", path, arrays, true);
}

}  // namespace knd
