#include "support/numpy.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iomanip>
#include <sstream>

#include "oracle_command.hpp"

namespace test {
namespace {

constexpr char digits[] = "0123456789abcdef";

// Returns our end of a socket to the oracle, which exits when that closes.
int start_oracle() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return -1;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  const char* const chosen = std::getenv("KND_ORACLE");
  const char* const arguments[] = {"sh", "-c", chosen != nullptr ? chosen : KND_ORACLE, nullptr};
  posix_spawnp(nullptr, "sh", &actions, nullptr, const_cast<char* const*>(arguments), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  return ends[0];
}

std::string ask(std::string request) {
  static const int oracle = start_oracle();
  request += '\n';
  const auto sent = send(oracle, request.data(), request.size(), MSG_NOSIGNAL);
  std::string reply;
  for (char part[65536]; !reply.ends_with('\n');) {
    const auto length = sent == std::ssize(request) ? read(oracle, part, sizeof part) : 0;
    if (length <= 0) throw std::runtime_error("no answer from NumPy; check KND_ORACLE");
    reply.append(part, static_cast<std::size_t>(length));
  }
  reply.pop_back();
  std::replace(reply.begin(), reply.end(), '\t', '\n');
  return reply;
}

}  // namespace

std::string array_literal(const knd::detail::strided& a, knd::dtype type) {
  std::vector<unsigned char> bytes(static_cast<std::size_t>(a.size() * a.itemsize));
  knd::detail::read_elements(a, bytes.data());
  std::string text = "array(" + literal(name(type)) + "," + literal(a.extents) + ",'";
  for (const unsigned char byte : bytes) text.append({digits[byte >> 4], digits[byte & 15]});
  return text + "')";
}

std::string float_literal(double x) {
  std::ostringstream text;
  text << std::scientific << std::setprecision(17) << x;
  return text.str();
}

std::string string_literal(const std::string& text) {
  std::ostringstream quoted;
  quoted << std::quoted(text);
  return quoted.str();
}

testing::AssertionResult agrees(const std::string& actual, const std::string& thrown,
                                const std::string& source, tolerance within, const char* names,
                                const std::vector<std::string>& values) {
  std::string request = "check(" + actual + "," + literal(thrown) + "," + literal(source) + "," +
                        literal(within.epsilons) + "," + literal(within.of_largest);
  std::istringstream listed(names);
  for (const std::string& value : values) {
    std::string name;
    std::getline(listed, name, ',');
    request.append(",").append(name).append("=").append(value);
  }
  const std::string reply = ask(request + ")");
  if (reply == "ok") return testing::AssertionSuccess();
  return testing::AssertionFailure() << source << ": " << reply;
}

knd::detail::strided from_numpy(knd::detail::backend& where, knd::dtype type,
                                const std::string& source) {
  std::istringstream reply(ask("make(" + literal(name(type)) + "," + literal(source) + ")"));
  std::string word;
  int rank = 0;
  if (!(reply >> word >> rank) || word != "ok") throw std::runtime_error(reply.str());
  knd::shape extents;
  for (knd::index_t extent = 0; extents.size() < rank && reply >> extent;)
    extents.push_back(extent);
  std::vector<unsigned char> bytes;
  const auto nibble = [](char digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; };
  for (char high = 0, low = 0; reply >> high >> low;) {
    bytes.push_back(static_cast<unsigned char>(nibble(high) * 16 + nibble(low)));
  }
  return knd::detail::copy_from_host(where, type.itemsize, extents, bytes.data());
}

}  // namespace test
