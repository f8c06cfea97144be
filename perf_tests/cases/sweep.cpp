// Cases that are described at run time, one a line, so that a few kernels serve any number of
// layouts. harness/sweep.py writes the lines.
#include <harness/bench.hpp>
#include <sstream>

namespace bench {
namespace {

using knd::_;

/// A count, and then that many integers.
knd::shape read_list(std::istream& line) {
  int count = 0;
  line >> count;
  knd::shape items;
  for (knd::index_t item = 0; items.size() < count && line >> item;) items.push_back(item);
  if (!line) throw std::invalid_argument("a list of integers is cut short");
  return items;
}

template <class T>
knd::array<T> values(const knd::shape& extents, int seed) {
  if constexpr (std::is_integral_v<T>) {
    return integers<T>(extents, 100, seed);
  } else {
    return input<T>(extents, seed);
  }
}

/// The stored extents, a step for each, and the order in which the view takes the axes.
template <class T>
knd::array<T> read_operand(std::istream& line, int seed) {
  knd::array<T> x = values<T>(read_list(line), seed);
  for (const knd::index_t step : read_list(line)) {
    x = knd::moveaxis(x(knd::slice(_, _, step)), 0, -1);
  }
  return knd::transpose(x, read_list(line));
}

template <class T>
void run(const std::string& operation, std::istream& line) {
  const knd::axes over = read_list(line);
  const knd::array<T> a = read_operand<T>(line, 0);
  const std::int64_t size = sizeof(T), read = size * a.size();
  const auto reduce = [&](auto work) {
    const auto result = work();
    measure(read + result.size() * static_cast<std::int64_t>(sizeof(*result.data())), work);
  };

  if (operation == "copy") return measure(2 * read, [&] { return knd::copy(a, knd::order::c); });
  if (operation == "scale") return measure(2 * read, [&] { return a * 2; });
  if (operation == "add") {
    const knd::array<T> b = read_operand<T>(line, 1);
    return measure(read + size * (b.size() + (a + b).size()), [&] { return a + b; });
  }
  if (operation == "sum") return reduce([&] { return knd::sum(a, over); });
  if constexpr (std::is_arithmetic_v<T>) {
    if (operation == "max") return reduce([&] { return knd::max(a, over); });
    if (operation == "argmax") return reduce([&] { return knd::argmax(a, over); });
  }
  throw std::invalid_argument("no operation is named " + operation);
}

void run_line(const std::string& text) {
  std::istringstream line(text);
  std::string operation, type;
  line >> operation >> type;
  if (type == "uint8") return run<std::uint8_t>(operation, line);
  if (type == "int32") return run<std::int32_t>(operation, line);
  if (type == "float32") return run<float>(operation, line);
  if (type == "float64") return run<double>(operation, line);
  if (type == "complex64") return run<Kokkos::complex<float>>(operation, line);
  throw std::invalid_argument("no type is named " + type);
}

[[maybe_unused]] const bool added = (run_described = run_line) != nullptr;

}  // namespace
}  // namespace bench
