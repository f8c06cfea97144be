#include <algorithm>
#include <knd/io/npz.hpp>
#include <mutex>

#include "io/files.hpp"
#include "io/npy.hpp"
#include "npz/zip.hpp"

namespace knd {
namespace detail {
namespace {

constexpr index_t checked_at_once = index_t{256} << 10;  // still in cache for the checksum
constexpr zip_uint64_t best_deflate_ratio = 1032;        // 258 bytes from two bits

// A claim past both of these is proved before any memory is taken for it.
constexpr zip_uint64_t trusted_bytes = zip_uint64_t{256} << 20;
constexpr zip_uint64_t trusted_ratio = 16;

// A member that is exactly as long as its .npy header says.
class npy_member final : public source {
 public:
  npy_member(zip_t* archive, zip_uint64_t index, index_t archive_size, subject what)
      : source(std::move(what)) {
    zip_stat_t entry;
    if (zip_stat_index(archive, index, 0, &entry) != 0) unreadable(zip_strerror(archive));
    const bool deflated = entry.comp_method == ZIP_CM_DEFLATE;
    if (!deflated && entry.comp_method != ZIP_CM_STORE)
      unreadable("it is neither stored nor deflated");
    if (entry.comp_size > static_cast<zip_uint64_t>(archive_size) ||
        entry.size / (deflated ? best_deflate_ratio : 1) > entry.comp_size) {
      about.refuse("claims ", entry.size, " bytes, which is more than the archive can hold");
    }
    size_ = static_cast<index_t>(entry.size);
    doubtful_ = entry.size > std::max(trusted_bytes, trusted_ratio * entry.comp_size);
    file_.reset(zip_fopen_index(archive, index, 0));
    if (!file_) unreadable(zip_strerror(archive));
    header_ = read_header(*this);
    if (size_ > header_.offset + data_bytes(header_)) overlong();
  }

  const npy_header& header() const { return header_; }
  index_t size() const override { return size_; }
  bool is_doubtful() const { return doubtful_; }

  void read(void* to, index_t count) override {
    for (index_t done = 0; done < count;) {
      const index_t got = read_some(static_cast<char*>(to) + done, count - done);
      if (got == 0) about.refuse("is truncated");
      done += got;
    }
  }

  void skip_elements() {
    heap_vector<char> ignored(checked_at_once);
    for (index_t left = data_bytes(header_); left > 0; left -= checked_at_once) {
      read(ignored.data(), std::min(left, checked_at_once));
    }
  }

  // libzip compares checksums only on meeting the end.
  void require_end() {
    char extra = 0;
    if (read_some(&extra, 1) != 0) overlong();
  }

 private:
  index_t read_some(char* to, index_t count) {
    const auto asked = static_cast<zip_uint64_t>(std::min(count, checked_at_once));
    const zip_int64_t got = zip_fread(file_.get(), to, asked);
    if (got < 0) unreadable(zip_file_strerror(file_.get()));
    return got;
  }

  [[noreturn]] void unreadable(const char* why) const { about.refuse("cannot be read: ", why); }
  [[noreturn]] void overlong() const {
    about.refuse("expands past the ", header_.offset + data_bytes(header_),
                 " bytes that its header describes");
  }

  zip_owner<zip_file_t> file_;
  index_t size_ = 0;
  bool doubtful_ = false;
  npy_header header_;
};

}  // namespace
}  // namespace detail

struct npz_file::archive {
  explicit archive(const std::string& file_path) : path(detail::in_quotes(file_path)) {
    detail::input_file file("npz_file", file_path);
    size = file.size();
    int code = 0;
    zip.reset(zip_fdopen(file.handle().get(), 0, &code));
    if (!zip) file.about.refuse("is not a whole .npz archive: ", detail::zip_reason(code));
    file.handle().release();  // libzip has closed it
  }

  // Negative if there is none.
  zip_int64_t find(const std::string& name) const {
    if (name.find('\0') != std::string::npos) return -1;
    const zip_int64_t index = zip_name_locate(zip.get(), (name + detail::member_suffix).c_str(), 0);
    return index >= 0 ? index : zip_name_locate(zip.get(), name.c_str(), 0);
  }

  detail::npy_member open(const std::string& name) const {
    const detail::subject about{"npz_file", detail::in_quotes(name) + " in " + path};
    const zip_int64_t index = find(name);
    if (index < 0) about.refuse("does not exist");
    return {zip.get(), static_cast<zip_uint64_t>(index), size, about};
  }

  std::string path;
  index_t size = 0;
  detail::zip_owner<zip_t> zip;
  std::mutex mutex;
};

npz_file::npz_file(const std::string& path) : archive_(detail::make_heap_shared<archive>(path)) {}

std::vector<std::string> npz_file::names() const {
  const std::lock_guard turn(archive_->mutex);
  zip_t* const zip = archive_->zip.get();
  std::vector<std::string> all;
  for (zip_int64_t i = 0; i < zip_get_num_entries(zip, 0); ++i) {
    const char* const stored = zip_get_name(zip, static_cast<zip_uint64_t>(i), 0);
    if (stored == nullptr)
      detail::fail<io_error>("npz_file", archive_->path, ": ", zip_strerror(zip));
    std::string& name = all.emplace_back(stored);
    if (name.ends_with(detail::member_suffix)) name.erase(name.rfind('.'));
  }
  return all;
}

bool npz_file::contains(const std::string& name) const {
  const std::lock_guard turn(archive_->mutex);
  return archive_->find(name) >= 0;
}

npy_header npz_file::header(const std::string& name) const {
  const std::lock_guard turn(archive_->mutex);
  return archive_->open(name).header();
}

detail::strided npz_file::read(const std::string& name, detail::backend& where, dtype type) const {
  const std::lock_guard turn(archive_->mutex);
  detail::npy_member member = archive_->open(name);
  if (member.is_doubtful()) archive_->open(name).skip_elements();
  detail::strided result = read_array(member, member.header(), where, type);
  member.require_end();
  return result;
}

}  // namespace knd
