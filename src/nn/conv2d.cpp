// A convolution layer as matrix products, with a bounded part of the patches in memory at a time.
#include <algorithm>
#include <knd/core/error.hpp>
#include <knd/core/rearrange.hpp>
#include <knd/engine/run.hpp>
#include <knd/nn/window_plan.hpp>

namespace knd::detail {
namespace {

constexpr const char* operation = "nn::conv2d";

// The host's stay in its cache; a device's are enough to fill it.
index_t patch_bytes(const backend& where) { return index_t{where.on_host() ? 4 : 256} << 20; }

}  // namespace

strided apply_layer(const strided& x, const strided& weights, const shape& stride,
                    const shape& padding, layer_product multiply) {
  const int channel_axis = x.rank() - 3;
  if (channel_axis < 0 || weights.rank() != 4 || weights.extents[1] != x.extents[channel_axis]) {
    fail<shape_error>(operation, "shapes ", x.extents, " and ", weights.extents,
                      " are not (..., channels, height, width) and (filters, channels, height, "
                      "width)");
  }
  index_t images = 1;
  for (int axis = 0; axis < channel_axis; ++axis) images *= x.extents[axis];
  const index_t filters = weights.extents[0];
  const index_t channels = weights.extents[1];
  const shape window(weights.extents[2], weights.extents[3]);
  shape extents = sliding(operation, x.extents, window, stride, padding).result_extents;
  extents[channel_axis] = filters;
  strided result = allocate(*x.where, x.itemsize, extents, operation);
  if (result.size() == 0) return result;

  const index_t rows = extents[channel_axis + 1];
  const index_t columns = extents[channel_axis + 2];
  const index_t terms = channels * window[0] * window[1];
  const strided matrix = reshaped(weights, shape(filters, terms));
  const strided input = reshaped(
      x, shape(images, channels, x.extents[channel_axis + 1], x.extents[channel_axis + 2]));
  const strided output = reshaped(result, shape(images, filters, rows, columns));

  const index_t room = patch_bytes(*x.where) / x.itemsize / columns / std::max<index_t>(terms, 1);
  const index_t most_rows = std::clamp<index_t>(room, 1, rows);
  const index_t most_images = std::max<index_t>(room / rows, 1);
  for (index_t image = 0; image < images; image += most_images) {
    const index_t count = std::min(most_images, images - image);
    const strided some = narrowed(input, 0, image, count);
    const strided patches = patches_of({operation, some.extents, window, stride, padding}, some);
    for (index_t row = 0; row < rows; row += most_rows) {
      const index_t height = std::min(most_rows, rows - row);
      const strided target = narrowed(narrowed(output, 0, image, count), 2, row, height);
      multiply(matrix,
               reshaped(narrowed(patches, 4, row, height), shape(count, terms, height * columns)),
               reshaped(target, shape(count, filters, height * columns)));
    }
  }
  return result;
}

}  // namespace knd::detail
