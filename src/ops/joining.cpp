// The result is seen as a matrix whose columns begin at the joined axis. Runs of pieces that are
// strided matrices too are stitched into it together; any other piece is written by itself.
#include <algorithm>
#include <cstdlib>
#include <knd/core/rearrange.hpp>
#include <knd/ops/joining.hpp>

namespace knd::detail {
namespace {

const char* name_of(joining how) {
  constexpr const char* names[] = {"concatenate", "concat", "stack",       "vstack",
                                   "hstack",      "dstack", "column_stack"};
  return names[static_cast<int>(how)];
}

// The result's axes that a piece of this rank lacks, and is given with length 1.
std::uint32_t lacking_axes(joining how, int rank, int axis) {
  switch (how) {
    case joining::stack:
      return 1U << axis;
    case joining::vstack:
      return rank == 0 ? 0b11 : rank == 1 ? 0b01 : 0;
    case joining::hstack:
      return rank == 0 ? 0b1 : 0;
    case joining::dstack:
      return rank == 0 ? 0b111 : rank == 1 ? 0b101 : rank == 2 ? 0b100 : 0;
    case joining::column_stack:
      return rank == 0 ? 0b11 : rank == 1 ? 0b10 : 0;
    default:
      return 0;
  }
}

// A piece's extents or strides, read by the result's axes.
shape padded(shape values, std::uint32_t lacking) {
  for (int axis = 0; lacking >> axis != 0; ++axis) {
    if (has_axis(lacking, axis)) values.insert(std::min(axis, values.size()), 1);
  }
  return values;
}

// The one stride that walks some axes, listed slowest first; `unmoving` if all have length 1.
std::optional<index_t> merged_stride(const shape& extents, const shape& strides,
                                     std::span<const index_t> slowest_first, index_t unmoving) {
  index_t stride = unmoving;
  index_t covered = 1;
  for (auto next = slowest_first.rbegin(); next != slowest_first.rend(); ++next) {
    const auto axis = static_cast<int>(*next);
    if (extents[axis] == 1) continue;
    if (covered == 1) stride = strides[axis];
    if (strides[axis] != stride * covered) return {};
    covered *= extents[axis];
  }
  return stride;
}

class joiner {
 public:
  joiner(std::span<const piece_view> pieces, joining how, index_t axis)
      : pieces_(pieces), how_(how), operation_(name_of(how)) {
    if (pieces.empty()) fail<value_error>(operation_, "there are no arrays to join");
    const int rank = pieces.front().extents->size();
    if (how == joining::stack) axis_ = resolve_axis(axis, rank + 1, operation_);
    extents_ = padded(*pieces.front().extents, lacking(pieces.front()));
    if (extents_.empty()) fail<shape_error>(operation_, "arrays of shape () have no axis to join");
    axis_ =
        resolve_axis(how == joining::hstack && rank < 2 ? 0 : axis, extents_.size(), operation_);
    extents_[axis_] = 0;
    for (const piece_view& one : pieces) measure(one);
  }

  strided run(backend& where, int itemsize, word_stitcher on_device) const {
    const shape order = result_axis_order();
    strided result = allocate(where, itemsize, extents_, operation_, order);
    if (result.size() == 0) return result;

    const index_t* const cut = std::find(order.begin(), order.end(), axis_);
    index_t inner = 1;
    for (const index_t* axis = cut + 1; axis != order.end(); ++axis)
      inner *= extents_[static_cast<int>(*axis)];
    const index_t columns = inner * extents_[axis_];
    strided matrix = result;
    matrix.extents = shape(result.size() / columns, columns);
    matrix.strides = shape(matrix.extents[0] == 1 ? 0 : columns * itemsize, itemsize);

    heap_vector<band> bands;
    bands.reserve(pieces_.size());
    index_t position = 0;
    for (const piece_view& one : pieces_) {
      const shape extents = padded(*one.extents, lacking(one));
      if (extents[axis_] == 0) continue;
      if (const auto source = as_band(one, extents, order, cut, position * inner)) {
        bands.push_back(*source);
      } else {
        stitch(matrix, bands, position * inner, on_device);
        bands.clear();
        write_alone(one, narrowed(result, axis_, position, extents[axis_]));
      }
      position += extents[axis_];
    }
    stitch(matrix, bands, columns, on_device);
    return result;
  }

 private:
  std::uint32_t lacking(const piece_view& one) const {
    return lacking_axes(how_, one.extents->size(), axis_);
  }

  void measure(const piece_view& one) {
    const shape& first = *pieces_.front().extents;
    const shape extents = padded(*one.extents, lacking(one));
    bool fits = extents.size() == extents_.size() &&
                (how_ != joining::stack || one.extents->size() == first.size());
    for (int axis = 0; fits && axis < extents.size(); ++axis) {
      fits = axis == axis_ || extents[axis] == extents_[axis];
    }
    if (!fits) {
      fail<shape_error>(operation_, "array ", &one - pieces_.data(), " has shape ", *one.extents,
                        ", which cannot join shape ", first, " along axis ", axis_);
    }
    if (extents[axis_] > highest<index_t> - extents_[axis_]) {
      fail<shape_error>(operation_, "the result's length overflows 64 bits");
    }
    extents_[axis_] += extents[axis_];
    if (one.elements != nullptr && extents[axis_] > longest_length_) {
      longest_length_ = extents[axis_];
      longest_ = &one;
    }
  }

  // That of the largest array, so that most of the bytes move without being transposed.
  shape result_axis_order() const {
    if (longest_ == nullptr || longest_->extents->size() < 2) {
      return axis_order(extents_.size(), order::c);
    }
    strided model = *longest_->elements;
    model.extents = padded(model.extents, lacking(*longest_));
    model.strides = padded(model.strides, lacking(*longest_));
    return axis_order(model);
  }

  std::optional<band> as_band(const piece_view& one, const shape& extents, const shape& order,
                              const index_t* cut, index_t start) const {
    if (one.elements == nullptr) return {};
    const strided& a = *one.elements;
    const shape strides = padded(a.strides, lacking(one));
    const auto pitch = merged_stride(extents, strides, {order.begin(), cut}, 0);
    const auto step = merged_stride(extents, strides, {cut, order.end()}, a.itemsize);
    if (!pitch || !step) return {};
    // A large transposed piece needs the tiles of an ordinary copy.
    if (*pitch != 0 && std::abs(*pitch) < std::abs(*step) && a.size() > 4096) return {};
    const auto origin = reinterpret_cast<std::uintptr_t>(a.data) -
                        static_cast<std::uintptr_t>(start) * static_cast<std::uintptr_t>(*step);
    const band source{start, origin, *pitch, *step};
    return is_stitchable(source, a.itemsize) ? std::optional(source) : std::nullopt;
  }

  void write_alone(const piece_view& one, strided place) const {
    for (int axis = place.rank() - 1; axis >= 0; --axis) {
      if (!has_axis(lacking(one), axis)) continue;
      place.extents.erase(axis);
      place.strides.erase(axis);
    }
    if (one.elements != nullptr) {
      copy_into(place, *one.elements, operation_);
    } else {
      one.write(one.expression, place);
    }
  }

  std::span<const piece_view> pieces_;
  joining how_;
  const char* operation_;
  int axis_ = 0;
  shape extents_;
  const piece_view* longest_ = nullptr;
  index_t longest_length_ = 0;
};

}  // namespace

strided joined(backend& where, int itemsize, std::span<const piece_view> pieces, joining how,
               index_t axis, word_stitcher on_device) {
  return joiner(pieces, how, axis).run(where, itemsize, on_device);
}

}  // namespace knd::detail
