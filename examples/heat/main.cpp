// The heat equation on a 2-D or 3-D field whose edges keep their temperature.
//
//   heat [FIELD.npy] [STEPS]
//
// Writes heat_result.npy, and times knd beside the Kokkos kernel in by_hand.cpp.
#include <charconv>
#include <iostream>
#include <knd/array.hpp>
#include <knd/io.hpp>
#include <string>

#include "by_hand.hpp"

namespace {

using knd::_, knd::slice;

// Diffusivity × time step / spacing². The scheme is stable up to 1/4 in 2-D, and 1/6 in 3-D.
constexpr double rate = 0.1;

// Each assignment is one kernel, with no temporary, in C or Fortran order, on a CPU or a GPU.
template <class T>
void step_with_knd(const knd::array<T>& u, const knd::array<T>& next) {
  const auto in = slice(1, -1), lo = slice(_, -2), hi = slice(2, _);
  if (u.ndim() == 2) {
    const auto neighbours = u(lo, in) + u(hi, in) + u(in, lo) + u(in, hi);  // lazy: nothing runs
    next(in, in) = (1 - 4 * rate) * u(in, in) + rate * neighbours;
  } else {
    const auto neighbours = u(lo, in, in) + u(hi, in, in) + u(in, lo, in) + u(in, hi, in) +
                            u(in, in, lo) + u(in, in, hi);
    next(in, in, in) = (1 - 6 * rate) * u(in, in, in) + rate * neighbours;
  }
}

// Your own kernels take an array as a Kokkos::View of the same memory.
template <class T>
void step_by_hand(const knd::array<T>& u, const knd::array<T>& next) {
  using Kokkos::LayoutLeft;
  if (u.ndim() == 2) {
    by_hand::step_2d<T>(u.template view<2, LayoutLeft>(), next.template view<2, LayoutLeft>(),
                        rate);
  } else {
    by_hand::step_3d<T>(u.template view<3, LayoutLeft>(), next.template view<3, LayoutLeft>(),
                        rate);
  }
}

// Steps between two buffers, and prints the time that it takes.
template <class T, class Step>
knd::array<T> evolve(const knd::array<T>& start, int steps, Step step, const char* label) {
  auto u = knd::copy(start), next = knd::copy(start);
  step(u, next);  // not timed, since a GPU loads a kernel on its first use
  Kokkos::fence();

  const Kokkos::Timer timer;
  for (int i = 0; i < steps; ++i) {
    step(u, next);
    std::swap(u, next);
  }
  Kokkos::fence();
  std::cout << label << 1e6 * timer.seconds() / steps << " µs a step\n";
  return u;
}

void require(bool condition, const std::string& complaint) {
  if (!condition) throw std::runtime_error(complaint);
}

template <class T>
void simulate(const knd::array<T>& start, int steps) {
  const double scale = knd::max(knd::abs(start)).item();  // item() is where the host waits
  require(std::isfinite(scale), "the field holds NaN or infinity");
  std::cout << steps << " steps of a " << start.shape() << ' ' << name(knd::dtype_of<T>)
            << " field on " << Kokkos::DefaultExecutionSpace::name() << '\n';

  const auto u = evolve(start, steps, step_with_knd<T>, "  knd:     ");
  const auto reference = evolve(knd::asfortranarray(start), steps, step_by_hand<T>, "  by hand: ");

  // A reduction fuses its expression too. Each step may round a few times differently.
  const double difference = knd::max(knd::abs(u - reference)).item();
  std::cout << "largest difference between the two: " << difference << '\n';
  require(difference <= 8.0 * steps * std::numeric_limits<T>::epsilon() * scale, "they disagree");

  std::cout << "temperature: min " << knd::min(u).item() << ", mean " << knd::mean(u).item()
            << ", max " << knd::max(u).item() << '\n';
  knd::save("heat_result.npy", u);
  std::cout << "wrote heat_result.npy\n";
}

knd::array<double> plate_with_a_hot_spot() {
  auto plate = knd::full({2048, 2048}, 20.0);
  plate(slice(1016, 1032), slice(1016, 1032)) = 100;
  return plate;
}

void simulate_file(const std::string& path, int steps) {
  const knd::npy_header header = knd::load_header(path);
  const int rank = header.shape.size();
  require(rank == 2 || rank == 3, path + " is " + std::to_string(rank) + "-D, not 2-D or 3-D");
  for (const auto extent : header.shape) {
    require(extent >= 3, path + " needs at least 3 points on each axis");
  }
  if (header.dtype == knd::dtype_of<float>) return simulate(knd::load<float>(path), steps);
  require(header.dtype == knd::dtype_of<double>,
          path + " holds " + name(header.dtype) + ", not float32 or float64");
  simulate(knd::load<double>(path), steps);
}

// 0 unless all of the text is an int.
int to_int(std::string_view text) {
  int value = 0;
  const char* const end = text.data() + text.size();
  return std::from_chars(text.data(), end, value).ptr == end ? value : 0;
}

}  // namespace

int main(int argc, char* argv[]) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);

  const bool has_file = argc > 1 && std::string_view(argv[1]).ends_with(".npy");
  const int others = argc - (has_file ? 2 : 1);
  const int steps = others == 0 ? 200 : to_int(argv[argc - 1]);
  require(others <= 1 && steps > 0, "usage: heat [FIELD.npy] [STEPS], with STEPS at least 1");

  if (has_file) {
    simulate_file(argv[1], steps);
  } else {
    simulate(plate_with_a_hot_spot(), steps);
  }
} catch (const std::exception& error) {  // such as a knd::error, which names its cause
  std::cerr << "heat: " << error.what() << '\n';
  return 1;
}
