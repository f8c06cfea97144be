#include <knd/ops/scan_reducers.hpp>

namespace knd::detail {

void sum_along_row(float* out, const float* in, index_t n, double carry) {
  // The vector loop starts from +0, which would take the sign from a leading -0.0.
  index_t first = 0;
  for (; first < n && carry == 0 && in[first] == 0; ++first) {
    carry += in[first];
    out[first] = static_cast<float>(carry);
  }
  double total = 0;
#pragma omp simd reduction(inscan, + : total)
  for (index_t i = first; i < n; ++i) {
    total += in[i];
#pragma omp scan inclusive(total)
    out[i] = static_cast<float>(carry + total);
  }
}

}  // namespace knd::detail
