#include <cmath>
#include <knd/core/error.hpp>
#include <knd/fft/job.hpp>

namespace knd::detail {
namespace {

[[noreturn]] void fail_length(const char* operation, index_t length) {
  fail<value_error>(operation, "a transform's length must be positive, not ", length);
}

// Lengths with no axes belong to the last axes.
shape axes_of(const char* operation, const shape& extents, const shape& asked, const axes& over) {
  shape resolved = over.resolve(extents.size(), operation);
  if (asked.empty()) return resolved;
  while (over.is_all() && resolved.size() > asked.size()) resolved.erase(0);
  if (resolved.size() != asked.size()) {
    fail<shape_error>(operation, "the lengths ", asked, " do not match the axes ", resolved,
                      " of shape ", extents);
  }
  return resolved;
}

}  // namespace

const shape& checked_length(const char* operation, const fft::length& n) {
  if (!n.given.empty() && n.given[0] < 1) fail_length(operation, n.given[0]);
  return n.given;
}

shape half_lengths(const char* operation, const shape& extents, const axes& over, int sign) {
  shape halves;
  for (const index_t axis : over.resolve(extents.size(), operation)) {
    halves.push_back(sign * (extents[static_cast<int>(axis)] / 2));
  }
  return halves;
}

fft_job::fft_job(const char* name, fft_kind direction, const shape& extents, const shape& asked,
                 const axes& over, fft::norm norm)
    : operation(name),
      kind(direction),
      transformed(axes_of(name, extents, asked, over)),
      lengths(extents) {
  const bool is_real = kind == fft_kind::from_real || kind == fft_kind::to_real;
  if (is_real && transformed.empty()) {
    fail<index_error>(name, "a real transform of shape ", extents, " needs an axis");
  }
  const int halved = is_real ? static_cast<int>(transformed[transformed.size() - 1]) : -1;
  double count = 1;
  for (int i = 0; i < transformed.size(); ++i) {
    const auto axis = static_cast<int>(transformed[i]);
    if (!asked.empty()) {
      if (asked[i] != -1) lengths[axis] = asked[i];
    } else if (kind == fft_kind::to_real && axis == halved) {
      lengths[axis] = 2 * (extents[axis] - 1);
    }
    if (lengths[axis] < 1) fail_length(name, lengths[axis]);
    count *= static_cast<double>(lengths[axis]);
  }
  element_count(lengths, name);

  input_extents = output_extents = lengths;
  if (is_real) {
    (kind == fft_kind::to_real ? input_extents : output_extents)[halved] = lengths[halved] / 2 + 1;
  }
  const bool is_inverse = kind == fft_kind::inverse || kind == fft_kind::to_real;
  if (norm == fft::norm::ortho) {
    scale = 1 / std::sqrt(count);
  } else if (is_inverse == (norm == fft::norm::backward)) {
    scale = 1 / count;
  }
}

}  // namespace knd::detail
