#include <cmath>
#include <knd/core/error.hpp>
#include <knd/fft/job.hpp>

namespace knd::detail {
namespace {

// Lengths with no axes belong to the last axes.
shape axes_of(const shape& extents, const fft_request& asked) {
  shape resolved = asked.over.resolve(extents.size(), asked.operation);
  if (asked.lengths.empty()) return resolved;
  while (asked.over.is_all() && resolved.size() > asked.lengths.size()) resolved.erase(0);
  if (resolved.size() != asked.lengths.size()) {
    fail<shape_error>(asked.operation, "the lengths ", asked.lengths, " do not match the axes ",
                      resolved, " of shape ", extents);
  }
  return resolved;
}

}  // namespace

shape half_lengths(const char* operation, const shape& extents, const axes& over, int sign) {
  shape halves;
  for (const index_t axis : over.resolve(extents.size(), operation)) {
    halves.push_back(sign * (extents[static_cast<int>(axis)] / 2));
  }
  return halves;
}

fft_job::fft_job(fft_kind direction, const shape& extents, const fft_request& asked)
    : operation(asked.operation),
      kind(direction),
      transformed(axes_of(extents, asked)),
      lengths(extents) {
  const bool is_real = kind == fft_kind::from_real || kind == fft_kind::to_real;
  if (is_real && transformed.empty()) {
    fail<index_error>(operation, "a real transform of shape ", extents, " needs an axis");
  }
  const int halved = is_real ? static_cast<int>(transformed[transformed.size() - 1]) : -1;
  double count = 1;
  for (int i = 0; i < transformed.size(); ++i) {
    const auto axis = static_cast<int>(transformed[i]);
    if (!asked.lengths.empty()) {
      if (asked.lengths[i] != -1 || asked.is_of_one_axis) lengths[axis] = asked.lengths[i];
    } else if (kind == fft_kind::to_real && axis == halved) {
      lengths[axis] = 2 * (extents[axis] - 1);
    }
    if (lengths[axis] < 1) {
      fail<value_error>(operation, "a transform's length must be positive, not ", lengths[axis]);
    }
    count *= static_cast<double>(lengths[axis]);
  }
  element_count(lengths, operation);

  input_extents = output_extents = lengths;
  if (is_real) {
    (kind == fft_kind::to_real ? input_extents : output_extents)[halved] = lengths[halved] / 2 + 1;
  }
  const bool is_inverse = kind == fft_kind::inverse || kind == fft_kind::to_real;
  if (asked.scaling == fft::norm::ortho) {
    scale = 1 / std::sqrt(count);
  } else if (is_inverse == (asked.scaling == fft::norm::backward)) {
    scale = 1 / count;
  }
}

}  // namespace knd::detail
