// Files as the operating system has them.
#pragma once

#include <span>
#include <utility>

#include "io/source.hpp"

namespace knd::detail {

/// Owns a file descriptor.
class descriptor {
 public:
  descriptor() = default;
  descriptor(const descriptor&) = delete;
  descriptor& operator=(const descriptor&) = delete;
  ~descriptor() { reset(); }

  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }
  /// Closes the file, and tells whether that went well.
  bool reset(int number = -1);

 private:
  int number_ = -1;
};

/// A regular file, open for reading.
class input_file final : public source {
 public:
  input_file(const char* operation, const std::string& path);

  index_t size() const override { return size_; }
  void read(void* to, index_t count) override;
  descriptor& handle() { return file_; }

 private:
  descriptor file_;
  index_t size_ = 0, position_ = 0;
};

/// A new file that takes the place of `path` on commit(), and is otherwise removed. A device, a
/// pipe or a file without a name cannot be replaced, and is written directly.
class output_file {
 public:
  output_file(const char* operation, const std::string& path);
  output_file(const output_file&) = delete;
  output_file& operator=(const output_file&) = delete;
  ~output_file();

  /// Claims the room at once, so that a full disk is found before any work is done.
  void reserve(index_t bytes);
  void write(std::span<const std::byte> bytes);
  void seek(index_t position);
  void commit();
  /// The path of the new file until commit(); empty if it is written directly.
  const std::string& temporary() const { return temporary_; }

  const subject about;

 private:
  void require(bool succeeded) const;

  descriptor file_;
  std::string target_, temporary_;
  bool replaces_ = false;
};

}  // namespace knd::detail
