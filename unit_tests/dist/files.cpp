#include <sys/stat.h>

#include <knd/io.hpp>

#include "dist/world.hpp"
#include "io/folder.hpp"

namespace test {
namespace {

/// All ranks use rank 0's folder.
class files : public in_folder {
 protected:
  files() {
    char first[4096] = {};
    d.copy(first, sizeof first - 1);
    MPI_Bcast(first, sizeof first, MPI_CHAR, 0, MPI_COMM_WORLD);
    shared = first;
  }
  ~files() override { MPI_Barrier(MPI_COMM_WORLD); }

  std::string path(const std::string& name) const { return shared + name; }

  /// Runs on rank 0, while the others wait.
  static void alone(const std::function<void()>& work) {
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank() == 0) work();
    MPI_Barrier(MPI_COMM_WORLD);
  }

  std::string shared;
};

TEST_F(files, are_those_of_one_process) {
  std::mt19937 random(5);
  for (const shape& extents :
       {shape(), shape(0, 3), shape(2), shape(1, 5), shape(50, 33), shape(2, 5, 7)}) {
    for (const knd::order layout : {knd::order::c, knd::order::f}) {
      const auto a = knd::copy(sample<float, kernel_space>(extents, values::special), layout);
      dist::split how = any_split(extents.size(), random);
      how.order = layout;
      dist::save(path("many.npy"), spread(a, how));
      alone([&] {
        knd::save(path("one.npy"), a);
        EXPECT_EQ(read("many.npy"), read("one.npy")) << extents << how.grid;
        EXPECT_EQ(file_count(), 2);
      });
      how = any_split(extents.size(), random);
      EXPECT_TRUE(holds(dist::load<float, kernel_space>(MPI_COMM_WORLD, path("one.npy"), how), a));
    }
  }
}

TEST_F(files, pass_to_and_from_numpy) {
  alone([&] { python("np.save(d + 'in.npy', np.arange(-9, 26).reshape(7, 5).T.astype('>i2'))"); });
  const auto x = dist::load<double>(MPI_COMM_WORLD, path("in.npy"));
  dist::save(path("out.npy"), 2 * x(slice(1, _), slice(_, _, -2)));
  alone([&] {
    const auto saved = numpy<double, knd::host>("np.load(" + literal(path("out.npy")) + ")");
    EXPECT_NUMPY(saved, "2. * np.arange(-9, 26).reshape(7, 5).T[1:, ::-2]");
  });
  EXPECT_KND_ERROR(io_error, "cannot safely become int8",
                   dist::load<std::int8_t>(MPI_COMM_WORLD, path("in.npy")));
}

TEST_F(files, with_a_long_path_load_or_are_refused) {
  const std::string file = path(std::string(240, 'a'));
  const auto a = sample<int>({9});
  alone([&] { knd::save(file, a); });
  try {
    EXPECT_TRUE(holds(dist::load<int>(MPI_COMM_WORLD, file), a));
  } catch (const knd::io_error& error) {
    EXPECT_THAT(error.what(), testing::HasSubstr("too long a path"));
  }
}

// Each of the two slices of axis 0 takes three rounds.
TEST_F(files, need_little_memory_beside_the_blocks) {
  if (ranks() != 2) GTEST_SKIP() << "one count of ranks is enough for a file this large";
  const shape extents{2, 1250, 4096};
  const auto x = dist::generator(MPI_COMM_WORLD, 1)
                     .with({.grid = {1, 1, 2}})
                     .uniform<double, knd::host>(extents);
  const auto block = static_cast<std::size_t>(x.local().size()) * sizeof(double);
  const auto most_taken = [](const std::function<void()>& work) {
    knd::pool::empty_cache<knd::host>();
    const std::size_t before = knd::pool::usage<knd::host>().in_use;
    work();
    return knd::pool::usage<knd::host>().in_use + knd::pool::usage<knd::host>().cached - before;
  };
  dist::host_array<double> y;
  EXPECT_LT(most_taken([&] { dist::save(path("x.npy"), x); }), block);
  EXPECT_LT(most_taken([&] { y = dist::load<double, knd::host>(MPI_COMM_WORLD, path("x.npy")); }),
            2 * block);
  EXPECT_TRUE(knd::all(x == y));
  const auto ends = dist::gather(x(_, slice(_, _, 1249), _));
  alone([&] {
    const auto saved = knd::load<double, knd::host>(path("x.npy"));
    EXPECT_TRUE(same_bits(saved(_, slice(_, _, 1249), _).untyped(), ends.untyped()));
  });
}

TEST_F(files, that_cannot_be_read_throw_on_every_rank) {
  const auto load = [](const std::string& file) { return dist::load(MPI_COMM_WORLD, file); };
  EXPECT_KND_ERROR(io_error, "No such file", load(path("none.npy")));
  alone([&] {
    knd::save(path("x.npy"), knd::zeros({40}));
    write("short.npy", read("x.npy").substr(0, 300));
  });
  EXPECT_KND_ERROR(io_error, "truncated", load(path("short.npy")));
  if (ranks() == 1) return;
  EXPECT_KND_ERROR(value_error, "short.npy", load(path(rank() == 0 ? "x.npy" : "short.npy")));

  // Each rank in its own folder, as on nodes that share no file system.
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(d);
  EXPECT_KND_ERROR(io_error, "No such file or directory (on rank 1)", load("x.npy"));
  EXPECT_KND_ERROR(io_error, "that all ranks share",
                   dist::save("x.npy", dist::ones(MPI_COMM_WORLD, {9})));
  std::filesystem::current_path(before);
  EXPECT_TRUE(holds(load(path("x.npy")), knd::zeros({40})));
}

TEST_F(files, stay_whole_if_one_rank_cannot_write) {
  const auto old = sample<double>({3});
  dist::save(path("x.npy"), spread(old));
  const auto x = dist::ones(MPI_COMM_WORLD, {600, 600});
  for (const int failing : {0, ranks() - 1}) {
    std::optional<file_size_limit> full_disk;
    if (rank() == failing) full_disk.emplace(600 * 600 * 8 - 100);
    EXPECT_KND_ERROR(io_error, "x.npy' cannot be written", dist::save(path("x.npy"), x));
  }
  EXPECT_KND_ERROR(io_error, "No such file", dist::save(path("none/x.npy"), x));
  EXPECT_KND_ERROR(io_error, "Is a directory", dist::save(path(""), x));
  alone([&] { mkfifo(path("pipe").c_str(), 0600); });
  EXPECT_KND_ERROR(io_error, "not a regular file", dist::save(path("pipe"), x));
  alone([&] { EXPECT_EQ(file_count(), 2); });
  EXPECT_TRUE(holds(dist::load(MPI_COMM_WORLD, path("x.npy")), old));
}

}  // namespace
}  // namespace test
