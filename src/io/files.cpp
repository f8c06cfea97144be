#include "io/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <system_error>

#include "engine/host_tasks.hpp"

namespace knd::detail {
namespace {

constexpr index_t largest_call = index_t{1} << 30;  // some systems refuse 2 GiB at once
constexpr index_t bytes_per_cost = 32;              // so that a thread reads at least 1 MiB
constexpr int most_links = 40;
constexpr int ended_early = -1;

std::string reason(int code) { return std::generic_category().message(code); }

subject checked(const char* operation, const std::string& path) {
  if (path.find('\0') != std::string::npos) fail<io_error>(operation, "the path holds a NUL byte");
  return {operation, in_quotes(path)};
}

// Gives 0, an errno, or ended_early.
int read_at(int file, std::byte* to, index_t count, index_t position) {
  while (count > 0) {
    const auto asked = static_cast<std::size_t>(std::min(count, largest_call));
    const index_t got = pread(file, to, asked, position);
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0) return got == 0 ? ended_early : errno;
    to += got;
    position += got;
    count -= got;
  }
  return 0;
}

// With its last slash, or empty.
std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

// Unlike realpath, this follows a link to a file that does not exist yet.
std::string behind_links(std::string path) {
  for (int links = 0; links < most_links; ++links) {
    char text[PATH_MAX];
    const auto length = readlink(path.c_str(), text, sizeof text);
    if (length <= 0) break;
    path = text[0] == '/' ? std::string() : folder_of(path);
    path.append(text, static_cast<std::size_t>(length));
  }
  return path;
}

// /dev/fd leads to such files, as tmpfile's. One that another save has just replaced has no link
// either, but its name is still there.
bool has_no_name(const struct stat& file, const std::string& target) {
  return file.st_nlink == 0 && access(target.c_str(), F_OK) != 0;
}

}  // namespace

bool descriptor::reset(int number) {
  const int old = std::exchange(number_, number);
  return old < 0 || close(old) == 0 || errno == EINTR;
}

input_file::input_file(const char* operation, const std::string& path)
    : source(checked(operation, path)) {
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  file_.reset(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (file_.get() < 0 || fstat(file_.get(), &status) != 0 || fcntl(file_.get(), F_SETFL, 0) != 0) {
    about.refuse("cannot be opened: ", reason(errno));
  }
  if (S_ISDIR(status.st_mode)) about.refuse("is a directory");
  if (!S_ISREG(status.st_mode)) about.refuse("is not a regular file");
  size_ = status.st_size;
}

void input_file::read(void* to, index_t count) {
  std::atomic<int> failure = 0;
  const auto read_part = [&](index_t first, index_t last) {
    const int code =
        read_at(file_.get(), static_cast<std::byte*>(to) + first, last - first, position_ + first);
    if (code != 0) failure = code;
  };
  // Cached data arrives as fast as a core copies it, so several cores are faster.
  if (count < (index_t{1} << 21)) {
    read_part(0, count);
  } else {
    share_out(host_backend(), "knd::load", count, count / bytes_per_cost, read_part);
  }
  if (failure == ended_early) about.refuse("is truncated");
  if (failure != 0) about.refuse("cannot be read: ", reason(failure));
  position_ += count;
}

output_file::output_file(const char* operation, const std::string& path)
    : about(checked(operation, path)) {
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  require(exists || (errno == ENOENT && !path.empty()));
  target_ = behind_links(path);
  if (exists && (!S_ISREG(old.st_mode) || has_no_name(old, target_))) {
    file_.reset(open(path.c_str(), O_WRONLY | O_CLOEXEC | (S_ISREG(old.st_mode) ? O_TRUNC : 0)));
    require(file_.get() >= 0);
    return;
  }
  // A rename would succeed even on a file that its owner has made read-only.
  require(!exists || faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0);

  replaces_ = exists;
  static std::atomic<unsigned> serial = 0;
  const std::string stem = folder_of(target_) + ".knd-" + std::to_string(getpid()) + "-";
  do {  // a process on another node may have the same number
    temporary_ = stem + std::to_string(serial++) + ".tmp";
    file_.reset(
        open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666));
  } while (file_.get() < 0 && errno == EEXIST);
  require(file_.get() >= 0);
  if (exists) {
    // As much as this user and this file system allow.
    [[maybe_unused]] const bool owned =
        fchown(file_.get(), old.st_uid, old.st_gid) == 0 ||
        fchown(file_.get(), static_cast<uid_t>(-1), old.st_gid) == 0;
    fchmod(file_.get(), old.st_mode & 07777);
  }
}

output_file::~output_file() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void output_file::require(bool succeeded) const {
  if (!succeeded) about.refuse("cannot be written: ", reason(errno));
}

void output_file::reserve([[maybe_unused]] index_t bytes) {
#ifdef __linux__
  // Other errors mean only that this kind of file cannot reserve.
  require(fallocate(file_.get(), 0, 0, bytes) == 0 ||
          (errno != ENOSPC && errno != EDQUOT && errno != EFBIG));
#endif
}

void output_file::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const auto asked = static_cast<std::size_t>(std::min<index_t>(std::ssize(bytes), largest_call));
    const auto written = ::write(file_.get(), bytes.data(), asked);
    if (written < 0 && errno == EINTR) continue;
    require(written > 0);
    bytes = bytes.subspan(static_cast<std::size_t>(written));
  }
}

void output_file::seek(index_t position) { require(lseek(file_.get(), position, SEEK_SET) >= 0); }

void output_file::commit() {
  // A crash of the machine could keep the rename and lose the data, and so both files.
  require(!replaces_ || fsync(file_.get()) == 0);
  require(file_.reset());  // a network file system may report a failed write only now
  if (temporary_.empty()) return;
  require(std::rename(temporary_.c_str(), target_.c_str()) == 0);
  temporary_.clear();
}

}  // namespace knd::detail
