#include "io/npy.hpp"

#include <algorithm>
#include <knd/engine/run.hpp>
#include <knd/io/untyped.hpp>

#include "core/recorder.hpp"
#include "engine/host_tasks.hpp"
#include "io/elements.hpp"
#include "io/files.hpp"

namespace knd::detail {
namespace {

constexpr index_t transfer_bytes = index_t{8} << 20;  // outweighs a launch and a wait
constexpr index_t cached_bytes = index_t{128} << 10;  // stays in a core's cache between passes

void read_to_host(source& in, const npy_header& header, dtype type, std::byte* to, index_t count) {
  const index_t itemsize = header.dtype.itemsize;
  const bool same_type = header.dtype == type;
  if (same_type && !needs_repair(header)) {
    in.read(to, count * itemsize);
    return;
  }
  scratch memory;
  std::byte* const staging = memory.bytes(cached_bytes);
  while (count > 0) {
    const index_t part = std::min(count, cached_bytes / itemsize);
    std::byte* const raw = same_type ? to : staging;
    in.read(raw, part * itemsize);
    if (needs_repair(header)) repair(header, raw, part);
    if (!same_type) widen(header.dtype, raw, type, to, part);
    to += part * type.itemsize;
    count -= part;
  }
}

strided transfer_buffer(const strided& a, const char* operation) {
  const index_t count = std::min(a.size(), transfer_bytes / a.itemsize);
  return allocate(host_backend(), a.itemsize, shape(count), operation);
}

}  // namespace

strided read_array(source& in, const npy_header& header, backend& where, dtype type) {
  refuse_wait(in.about.operation);
  if (!is_safe_cast(header.dtype, type)) {
    in.about.refuse("holds ", name(header.dtype), ", which cannot safely become ", name(type),
                    "; load a type that holds it, and convert that with knd::astype");
  }
  strided result = allocate(where, type.itemsize, header.shape, in.about.operation, header.order);
  if (where.on_host()) {
    read_to_host(in, header, type, result.data, result.size());
    return result;
  }
  const strided buffer = transfer_buffer(result, in.about.operation);
  for (index_t done = 0; done < result.size(); done += buffer.size()) {
    const index_t part = std::min(buffer.size(), result.size() - done);
    read_to_host(in, header, type, buffer.data, part);
    where.upload(result.data + done * type.itemsize, buffer.data,
                 static_cast<std::size_t>(part * type.itemsize));
  }
  return result;
}

npy_encoder::npy_encoder(const strided& a, dtype type)
    : elements_(a), buffer_(host_backend(), a.itemsize) {
  require_kokkos("save");
  refuse_wait("save");
  if (a.size() > most_file_elements) {
    fail<shape_error>("save", "shape ", a.extents, " has 2^59 elements or more");
  }
  const bool fortran = is_contiguous(a, order::f) && !is_contiguous(a, order::c);
  if (fortran) elements_ = transposed(a, axes::all());
  header_ = format_header(type, a.extents, fortran ? order::f : order::c);
}

// The largest box that starts at the next element, and fits the buffer.
strided npy_encoder::next_block() const {
  strided block = elements_;
  index_t room = buffer_.size();
  index_t rest = done_;
  for (int axis = block.rank() - 1; axis >= 0; --axis) {
    const index_t extent = elements_.extents[axis];
    const index_t start = rest % extent;
    rest /= extent;
    block.data += start * block.strides[axis];
    block.extents[axis] = std::clamp<index_t>(room, 1, extent - start);
    room = start == 0 ? room / extent : 0;
  }
  return block;
}

std::span<const std::byte> npy_encoder::next() {
  if (done_ < 0) {
    done_ = 0;
    return std::as_bytes(std::span(header_));
  }
  if (done_ == elements_.size()) {
    buffer_.memory.reset();  // an archive's encoders take turns with it
    return {};
  }
  const bool in_place = elements_.where->on_host() && is_contiguous(elements_, order::c);
  if (!in_place && done_ == 0) buffer_ = transfer_buffer(elements_, "save");
  const strided block = in_place ? elements_ : next_block();
  if (!in_place) read_elements(block, buffer_.data);
  done_ += block.size();
  return {in_place ? block.data : buffer_.data,
          static_cast<std::size_t>(block.size() * block.itemsize)};
}

strided load_npy(const std::string& path, backend& where, dtype type) {
  input_file file("load", path);
  return read_array(file, read_header(file), where, type);
}

void save_npy(const std::string& path, const strided& a, dtype type) {
  npy_encoder encoder(a, type);
  output_file file("save", path);
  file.reserve(encoder.size());
  for (auto piece = encoder.next(); !piece.empty(); piece = encoder.next()) file.write(piece);
  file.commit();
}

}  // namespace knd::detail

knd::npy_header knd::load_header(const std::string& path) {
  detail::input_file file("load_header", path);
  return detail::read_header(file);
}
