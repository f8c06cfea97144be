#pragma once

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "support/numpy.hpp"

namespace test {

/// Gives each test an empty folder, which NumPy's statements know as `d`.
class in_folder : public testing::Test {
 protected:
  in_folder() { std::filesystem::create_directory(d); }
  ~in_folder() override { std::filesystem::remove_all(d); }

  void python(const std::string& statements) const {
    numpy<int, knd::host>("d = " + literal(d) + ";" + statements + "; 0");
  }

  std::string write(const std::string& name, const std::string& bytes) const {
    std::ofstream(d + name, std::ios::binary) << bytes;
    return d + name;
  }

  std::string read(const std::string& name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(d + name, std::ios::binary).rdbuf();
    return bytes.str();
  }

  auto file_count() const { return std::distance(std::filesystem::directory_iterator(d), {}); }

  const std::string d = testing::TempDir() + "knd-test-" + std::to_string(getpid()) + "/";
};

/// Makes writes past `bytes` fail, as on a full disk, after a call of `on_signal`.
class file_size_limit {
 public:
  explicit file_size_limit(rlim_t bytes, void (*on_signal)(int) = SIG_IGN)
      : handler_(std::signal(SIGXFSZ, on_signal)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit lower{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &lower);
  }
  ~file_size_limit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

/// Runs `work` in a child process, which is killed if it writes past that byte of a file.
template <class Work>
bool is_killed_at_byte(rlim_t byte, Work work) {
  const pid_t child = fork();
  if (child == 0) {
    const file_size_limit fatal(byte, [](int) { raise(SIGKILL); });
    work();
    _exit(0);
  }
  int status = 0;
  return waitpid(child, &status, 0) == child && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
}

}  // namespace test
