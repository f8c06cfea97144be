// One .npy file for all ranks. A block lies in the file as many short runs, so the array passes in
// rounds through slabs, which lie there in few long ones. Reads and writes are independent, because
// a collective one that fails on one rank may leave the others waiting.
#include "io/npy.hpp"

#include <algorithm>
#include <filesystem>
#include <knd/core/rearrange.hpp>
#include <knd/engine/run.hpp>

#include "dist/moving.hpp"
#include "dist/window.hpp"
#include "io/files.hpp"

namespace knd::detail::mpi {
namespace {

constexpr index_t slab_bytes = index_t{8} << 20;  // of each rank in a round: several stripes
constexpr index_t longest_call = index_t{1} << 30;

// Open MPI 4 prints the path and a suffix into 256 bytes, and aborts if they do not fit.
#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION < 5
constexpr std::size_t longest_path = 235;
#else
constexpr std::size_t longest_path = std::string::npos - 1;
#endif

std::string reason(int code) {
  char text[MPI_MAX_ERROR_STRING];
  int length = 0;
  MPI_Error_string(code, text, &length);
  return {text, static_cast<std::size_t>(length)};
}

/// A file that all ranks have open. It reads or writes this rank's slab, from its start on.
class shared_file final : public source {
 public:
  shared_file(const team& ranks, const subject& what, const std::string& path, int mode)
      : source(what) {
    if (path.size() > longest_path) {
      about.refuse("has too long a path: this MPI opens none over ", longest_path, " bytes");
    }
    const int code = MPI_File_open(ranks.comm, path.c_str(), mode, MPI_INFO_NULL, &file_);
    together(ranks, about.operation, [&] {
      if (code != MPI_SUCCESS) about.refuse("cannot be opened by MPI: ", reason(code));
    });
    MPI_File_set_errhandler(file_, MPI_ERRORS_RETURN);
  }
  // Collective, as is every exception while the file is open.
  ~shared_file() override { close(); }
  int close() { return file_ != MPI_FILE_NULL ? MPI_File_close(&file_) : MPI_SUCCESS; }

  /// The slabs cut an array that starts at byte `offset`.
  void aim_at(const layout& slabs, index_t offset, int itemsize) {
    runs_.emplace(slabs.extents, slabs.own);
    offset_ = offset;
    itemsize_ = itemsize;
    done_ = 0;
  }

  index_t size() const override { return runs_->count() * runs_->length * itemsize_; }
  void read(void* to, index_t count) override {
    move(static_cast<std::byte*>(to), count, MPI_File_read_at, "cannot be read: ");
  }
  void write(const std::byte* from) {
    move(from, size(), MPI_File_write_at, "cannot be written: ");
  }

 private:
  template <class Byte, class Call>
  void move(Byte* memory, index_t count, Call call, const char* complaint) {
    const index_t run_bytes = runs_->length * itemsize_;
    while (count > 0) {
      const index_t within = done_ % run_bytes;
      const index_t position = offset_ + runs_->start(done_ / run_bytes) * itemsize_ + within;
      const auto asked = static_cast<int>(std::min({count, run_bytes - within, longest_call}));
      MPI_Status status;
      const int code = call(file_, position, memory, asked, MPI_BYTE, &status);
      if (code != MPI_SUCCESS) about.refuse(complaint, reason(code));
      int moved = 0;
      MPI_Get_count(&status, MPI_BYTE, &moved);
      if (moved != asked)
        about.refuse(complaint, "only ", moved, " of ", asked, " bytes were moved");
      memory += asked;
      count -= asked;
      done_ += asked;
    }
  }

  MPI_File file_ = MPI_FILE_NULL;
  std::optional<runs> runs_;
  index_t offset_ = 0, itemsize_ = 0, done_ = 0;
};

// The slowest axes take as many ranks as they can.
form slabs_of(const team_pointer& ranks, const shape& extents) {
  shape grid = extents;
  index_t spare = ranks->size;
  for (int axis = 0; axis < grid.size(); spare /= grid[axis++]) {
    grid[axis] = std::min(spare, extents[axis]);
    while (spare % grid[axis] != 0) --grid[axis];
  }
  grid[static_cast<int>(std::max_element(extents.begin(), extents.end()) - extents.begin())] *=
      spare;
  return form::plain(even_layout(ranks, extents, grid));
}

using round_function = std::function<void(const strided& part, const form& slabs)>;

// `all` has an axis, and lies in the file in C order from byte `offset` on.
void cut_into_rounds(const strided& all, index_t offset, int itemsize, shared_file& file,
                     const round_function& round) {
  const team_pointer& ranks = field_of(all)->blocks->ranks;
  const index_t row_bytes = all.size() / all.extents[0] * itemsize;
  const index_t fitting = ranks->size * slab_bytes / row_bytes;
  const index_t rows = std::max<index_t>(fitting, 1);
  for (index_t first = 0; first < all.extents[0]; first += rows, offset += rows * row_bytes) {
    const strided part = narrowed(all, 0, first, std::min(rows, all.extents[0] - first));
    if (fitting == 0) {
      cut_into_rounds(squeezed(part, 0), offset, itemsize, file, round);
    } else {
      const form slabs = slabs_of(ranks, part.extents);
      file.aim_at(*slabs.blocks, offset, itemsize);
      round(part, slabs);
    }
  }
}

// Calls `round` for consecutive parts of the array, with the file aimed at each.
void in_rounds(const strided& outline, const npy_header& header, shared_file& file,
               const round_function& round) {
  if (outline.size() == 0) return;
  const strided all = outline.rank() == 0        ? expanded(outline, 0)
                      : header.order == order::f ? transposed(outline, axes::all())
                                                 : outline;
  cut_into_rounds(all, header.offset, header.dtype.itemsize, file, round);
}

// As on one process: Fortran's, only if that is the array's and differs from C's.
order file_order(const strided& outline, const char* operation) {
  const auto long_axes = std::count_if(outline.extents.begin(), outline.extents.end(),
                                       [](index_t extent) { return extent > 1; });
  const bool reversed =
      form_of(outline, operation).slowest_first == axis_order(outline.rank(), order::f);
  return reversed && long_axes > 1 && outline.size() > 0 ? order::f : order::c;
}

}  // namespace

strided load(const team_pointer& ranks, const std::string& path, backend& where, dtype type,
             dist::split how) {
  constexpr const char* operation = "dist::load";
  ranks->require_same<value_error>(operation, in_quotes(path));
  npy_header header;
  const auto read_part = [&](source& from, const shape& extents) {
    return read_array(from, {header.dtype, extents, order::c, header.big_endian}, where, type);
  };
  together(*ranks, operation, [&] {
    input_file file(operation, path);
    header = read_header(file);
    read_part(file, 0);  // refuses an unsafe cast before any memory is taken
  });
  ranks->require_same<io_error>(operation, "a file of ", name(header.dtype), " from byte ",
                                header.offset);
  how.order = header.order;
  strided result = create(ranks, where, type.itemsize, header.shape, how, operation);

  shared_file file(*ranks, {operation, in_quotes(path)}, path, MPI_MODE_RDONLY);
  in_rounds(result, header, file, [&](const strided& part, const form& slabs) {
    strided slab(where, type.itemsize);
    together(*ranks, operation,
             [&] { slab = make_field(slabs, read_part(file, slabs.blocks->own.count)); });
    copy_between(part, slab, failure::shared, operation);
  });
  return result;
}

void save(const std::string& path, const strided& outline, dtype type) {
  constexpr const char* operation = "dist::save";
  const team& ranks = *require_field(outline, operation).blocks->ranks;
  const subject about{operation, in_quotes(path)};
  ranks.require_same<value_error>(operation, about.name, " and ", name(type));
  npy_header header{type, outline.extents, file_order(outline, operation)};
  const std::string text = format_header(type, header.shape, header.order);
  header.offset = std::ssize(text);

  // Rank 0 makes the new file, and puts it in place once every rank has closed it.
  std::optional<output_file> fresh;
  together(ranks, operation, [&] {
    if (ranks.rank != 0) return;
    std::error_code ignored;  // output_file names the cause
    if (std::filesystem::is_other(path, ignored)) about.refuse("is not a regular file");
    fresh.emplace(operation, path);
    fresh->reserve(header.offset + data_bytes(header));
    fresh->write(std::as_bytes(std::span(text)));
  });
  const std::string temporary = ranks.broadcast(fresh ? fresh->temporary() : std::string(), 0);
  together(ranks, operation, [&] {
    if (!std::filesystem::exists(temporary))
      about.refuse("is not in a folder that all ranks share");
  });

  shared_file file(ranks, about, temporary, MPI_MODE_WRONLY);
  in_rounds(outline, header, file, [&](const strided& part, const form& slabs) {
    const strided slab = local_part(moved_to(slabs, part, operation));
    together(ranks, operation, [&] {
      file.write((slab.where->on_host() ? slab : copy_of(slab, host_backend())).data);
    });
  });
  const int closed = file.close();
  together(ranks, operation, [&] {
    if (closed != MPI_SUCCESS) about.refuse("cannot be written: ", reason(closed));
  });
  together(ranks, operation, [&] {
    if (fresh) fresh->commit();
  });
}

}  // namespace knd::detail::mpi
