#include <fcntl.h>
#include <sys/stat.h>

#include <knd/io.hpp>

#include "io/folder.hpp"
#include "support/errors.hpp"
#include "support/events.hpp"
#include "support/inputs.hpp"
#include "support/spaces.hpp"

namespace {

namespace fs = std::filesystem;
using knd::_, knd::slice, knd::detail::strided;
using Npy = test::in_folder;
using DISABLED_HugeNpy = test::in_folder;
using space = test::kernel_space;

std::vector<knd::dtype> all_types() {
  std::vector<knd::dtype> types{knd::dtype_of<bool>, knd::dtype_of<float>, knd::dtype_of<double>,
                                knd::dtype_of<Kokkos::complex<float>>,
                                knd::dtype_of<Kokkos::complex<double>>};
  for (const int size : {1, 2, 4, 8}) {
    for (const bool sign : {false, true}) types.push_back({knd::kind::integer, sign, size});
  }
  return types;
}

// A version 2 file with any text for a header.
std::string with_header(const std::string& text, const std::string& data = "") {
  std::string bytes("\x93NUMPY\x02\0", 8);
  for (int i = 0; i < 4; ++i) bytes += static_cast<char>(text.size() >> (8 * i));
  return bytes + text + data;
}

std::string with_shape(const std::string& extents) {
  return with_header("{'descr': '|u1', 'fortran_order': False, 'shape': " + extents + "}", "abc");
}

TEST_F(Npy, SavesTheBytesThatNumPySaves) {
  for (const knd::dtype type : all_types()) {
    auto& where = knd::detail::backend_of<space>();
    for (const strided& a : test::awkward(where, type, test::values::special, 1)) {
      knd::detail::save_npy(d + "knd.npy", a, type);
      const bool fortran = is_contiguous(a, knd::order::f);
      python("np.save(d + 'numpy.npy', " + test::array_literal(a, type) +
             (fortran ? ".copy('F'))" : ")"));
      EXPECT_EQ(read("knd.npy"), read("numpy.npy")) << name(type) << a.extents;
    }
  }
}

TEST_F(Npy, RoundTripsArraysAndExpressions) {
  for (const auto& a : test::awkward<float>()) {
    EXPECT_NUMPY((knd::save(d + "a", a * 2), knd::load<float>(d + "a")), "a * 2", a);
    EXPECT_NUMPY(knd::load(fs::path(d) / "a"), "np.load(d + 'a').astype(float)", d);
  }
}

TEST_F(Npy, ConvertsExactlyWhenNumPyCallsItSafe) {
  std::vector<knd::dtype> stored = all_types();
  stored.push_back({knd::kind::floating, true, 2});
  for (const knd::dtype from : stored) {
    for (const std::string order : {"<", ">"}) {
      python("t = np.dtype('" + std::string(name(from)) + "').newbyteorder('" + order +
             "'); np.save(d + 'a', np.frombuffer(rng.bytes(67 * t.itemsize), t))");
      for (const knd::dtype to : all_types()) {
        std::string actual = "THREW";
        try {
          auto& where = knd::detail::backend_of<space>();
          actual = test::array_literal(knd::detail::load_npy(d + "a.npy", where, to), to);
        } catch (const knd::io_error& error) {
          EXPECT_THAT(error.what(), testing::HasSubstr(name(from)));
          EXPECT_THAT(error.what(), testing::HasSubstr(name(to)));
        }
        EXPECT_TRUE(test::agrees(
            actual, "", "a = np.load(f); a.astype(to) if np.can_cast(a.dtype, to) else int('')",
            {0, false}, "f, to", test::literals(d + "a.npy", name(to))))
            << order << name(from) << " to " << name(to);
      }
    }
  }
}

TEST_F(Npy, WidensEveryFloat16) {
  python("np.save(d + 'a', np.arange(65536, dtype='u2').view('f2'))");
  EXPECT_NUMPY(knd::load<float>(d + "a.npy"), "np.load(d + 'a.npy').astype('f4')", d);
  EXPECT_TRUE(std::signbit(knd::load<float, knd::host>(d + "a.npy")(0x8000)));
}

TEST_F(Npy, ReadsEveryVersionOrderAndRank) {
  for (const std::string version : {"1", "2", "3"}) {
    for (const std::string a : {"np.array([4, 9])", "np.arange(6).reshape(2, 3).copy('F')",
                                "np.array(7)", "np.zeros((3, 0))", "np.ones((1, 2) * 8)"}) {
      python("f = open(d + 'a', 'wb'); np.lib.format.write_array(f, " + a + ".astype('i2'), (" +
             version + ", 0)); f.close()");
      EXPECT_NUMPY(knd::load<std::int16_t>(d + "a"), a + ".astype('i2')");
    }
  }
}

TEST_F(Npy, ReadsAHeaderAloneAndKeepsItsOrder) {
  python("np.save(d + 'a', np.zeros((2, 3), '>f4', 'F'))");
  const knd::npy_header header = knd::load_header(d + "a.npy");
  EXPECT_NUMPY(knd::load_header(d + "a.npy").shape, "np.load(d + 'a.npy').shape", d);
  EXPECT_EQ(header.dtype, knd::dtype_of<float>);
  EXPECT_EQ(header.order, knd::order::f);
  EXPECT_TRUE(header.big_endian);
  EXPECT_EQ(header.offset, 128);
  EXPECT_EQ(knd::load(d + "a.npy").strides(), knd::shape(1, 2));
}

TEST_F(Npy, ReadsHeadersThatOtherWritersMake) {
  for (const std::string& text :
       {std::string("{u'descr': u'|u1', u'fortran_order': False, u'shape': (1L, 3L), }\n"),
        std::string(R"({"shape":(1,3,),"fortran_order":True,"descr":"u1"})"),
        "{'descr': '<u1', 'fortran_order': False," + std::string(70000, ' ') +
            "'shape': (1, 3)}"}) {
    EXPECT_NUMPY(knd::load<int>(write("a", with_header(text, "abc and more"))),
                 "np.array([[97, 98, 99]], 'i4')");
  }
}

TEST_F(Npy, MakesEveryBoolZeroOrOne) {
  python("np.save(d + 'a', np.array([0, 1, 2, 255], 'u1').view(bool))");
  const auto a = knd::load<bool, knd::host>(d + "a.npy");
  EXPECT_EQ(std::memcmp(a.data(), "\0\1\1\1", 4), 0);
  EXPECT_NUMPY(knd::load<int>(d + "a.npy"), "np.array([0, 1, 1, 1], 'i4')");
}

TEST_F(Npy, StreamsAnyStridesThroughABoundedBuffer) {
  python("np.save(d + 'a', np.arange(6_000_000, dtype='>i4'))");
  const auto a = knd::load<double, space>(d + "a.npy");
  const auto on_host = knd::load<int, knd::host>(d + "a.npy");
  const auto expect_file = [&](const std::string& view) {
    EXPECT_NUMPY(true, "a = np.arange(6e6); np.array_equal(np.load(d + 'b'), " + view + ")", d);
  };
  knd::save(d + "b", knd::reshape(a, {2, 3'000'000})(_, slice(_, _, -2)));
  expect_file("a.reshape(2, -1)[:, ::-2]");
  knd::save(d + "b", knd::transpose(knd::reshape(a, {3, 2000, 1000}), {0, 2, 1}));
  expect_file("a.reshape(3, 2000, 1000).transpose(0, 2, 1)");
  knd::save(d + "b", on_host);
  expect_file("a");
  const auto again = knd::load<int, knd::host>(d + "b");
  knd::pool::empty_cache<knd::host>();
  knd::save(d + "b", again(slice(_, _, -1)));
  expect_file("a[::-1]");
  EXPECT_LT(knd::pool::usage<knd::host>().cached, 12U << 20);
}

TEST_F(Npy, RefusesWhatIsNotNumbers) {
  const std::pair<std::string, const char*> cases[] = {
      {"[{}, 1]", "Python objects"},
      {"['a']", "strings"},
      {"[b'a']", "strings"},
      {"np.zeros(1, 'M8[s]')", "dates"},
      {"np.zeros(1, 'm8[s]')", "dates"},
      {"np.zeros(1, 'f4,i4')", "structured"},
      {"np.zeros(1, 'V4')", "structured"},
      {"np.zeros((1,) * 17)", "more than 16 axes"}};
  for (const auto& [a, message] : cases) {
    python("np.save(d + 'a', " + a + ")");
    EXPECT_KND_ERROR(io_error, message, knd::load(d + "a.npy"));
  }
  python("np.savez(d + 'a', 1); np.ones(3).dump(d + 'pickle')");
  EXPECT_KND_ERROR(io_error, "npz_file", knd::load(d + "a.npz"));
  EXPECT_KND_ERROR(io_error, "Python pickle", knd::load(d + "pickle"));
  EXPECT_KND_ERROR(io_error, "is a directory", knd::load(d));
  EXPECT_KND_ERROR(io_error, "missing' cannot be opened: No such", knd::load(d + "missing"));
  EXPECT_KND_ERROR(io_error, "NUL", knd::load(d + "a.npy" + '\0'));
  ASSERT_EQ(mkfifo((d + "pipe").c_str(), 0600), 0);
  EXPECT_KND_ERROR(io_error, "not a regular file", knd::load(d + "pipe"));
}

TEST_F(Npy, RefusesDamageWithoutAllocating) {
  const std::pair<std::string, const char*> cases[] = {
      {"", "is empty"},
      {"1,2,3\n4,5,6\n", "not a .npy file"},
      {std::string("\x93NUMPY\x04\0\0\0", 10), "version 4.0"},
      {std::string("\x93NUMPY\x02\0\xff\xff\xff\xff", 12), "truncated within its header"},
      {with_header(std::string(1 << 21, ' ')), "the limit is 1048576"},
      {with_header("{'descr': '<f8', 'shape': ()}"), "lacks"},
      {with_header("{'descr': '<f16'}"), "long doubles"},
      {with_header("{'descr': ''}"), "unknown type"},
      {with_header("{'other': 1}"), "'other' is unknown"},
      {with_header("{'fortran_order': 0}"), "True or False"},
      {with_header("{'descr"), "a string"},
      {with_shape("(3,)} x"), "its end"},
      {with_shape("(-3,)"), "an extent"},
      {with_shape("(1.5,)"), "expected ,"},
      {with_shape("(4,)"), "takes 4 bytes, and 3 follow"},
      {with_shape("(1000000000,)"), "is truncated"},
      {with_shape("(4294967296, 4294967296)"), "overflows"},
      {with_shape("(0, 9223372036854775807)"), "overflows"},
      {with_shape("(99999999999999999999,)"), "overflows"}};
  const std::string whole = with_shape("(3,)");
  knd::pool::empty_cache();
  const test::events seen = test::watch([&] {
    for (const auto& one : cases) {
      EXPECT_KND_ERROR(io_error, one.second, knd::load(write("a", one.first)));
    }
    for (std::size_t length = 1; length < whole.size(); ++length) {
      EXPECT_KND_ERROR(io_error, "is truncated", knd::load(write("a", whole.substr(0, length))));
    }
  });
  EXPECT_THAT(seen.allocations, testing::IsEmpty());
}

TEST_F(Npy, SaveKeepsPermissionsAndFollowsLinks) {
  const knd::array<int> a{1, 2};
  fs::permissions(write("old", "old"), fs::perms(0660));
  fs::create_symlink("old", d + "near");
  fs::create_symlink(d + "near", d + "far");
  fs::create_symlink("new", d + "dangling");
  knd::save(d + "far", a);
  knd::save(d + "dangling", a);
  EXPECT_TRUE(fs::is_symlink(d + "far") && fs::is_symlink(d + "near"));
  EXPECT_EQ(fs::status(d + "old").permissions(), fs::perms(0660));
  EXPECT_EQ(fs::status(d + "new").permissions(), fs::status(write("plain", "")).permissions());
  EXPECT_NUMPY(a, "np.load(d + 'old')", d);
  EXPECT_NUMPY(a, "np.load(d + 'new')", d);
  EXPECT_EQ(file_count(), 6);
}

TEST_F(Npy, SaveWritesIntoAPipeWithoutReplacingIt) {
  ASSERT_EQ(mkfifo((d + "pipe").c_str(), 0600), 0);
  const int reader = open((d + "pipe").c_str(), O_RDONLY | O_NONBLOCK);
  knd::save(d + "pipe", knd::array<int>{1, 2});
  char bytes[256];
  EXPECT_EQ(::read(reader, bytes, sizeof bytes), 136);
  EXPECT_TRUE(fs::is_fifo(d + "pipe"));
  close(reader);
}

#ifdef __linux__
TEST_F(Npy, SaveReachesAFileThatHasNoName) {
  const int file = open(write("gone", std::string(1000, 'x')).c_str(), O_RDWR);
  fs::remove(d + "gone");
  const std::string path = "/dev/fd/" + std::to_string(file);
  knd::save(path, knd::array<int>{1, 2});
  EXPECT_EQ(lseek(file, 0, SEEK_END), 136);
  EXPECT_THAT(knd::load<int>(path).to_vector(), testing::ElementsAre(1, 2));
  EXPECT_EQ(file_count(), 0);
  close(file);
}
#endif

TEST_F(Npy, SaveRefusesMoreElementsThanAFileMayHold) {
  const test::file_size_limit small_disk(1000);
  const auto vast = knd::broadcast_to(knd::zeros({1}), {knd::index_t{1} << 61});
  EXPECT_KND_ERROR(shape_error, "2^59", knd::save(d + "a", vast));
  EXPECT_EQ(file_count(), 0);
}

TEST_F(Npy, AFailedSaveLeavesTheOldFileWhole) {
  const auto a = knd::zeros({1000});
  write("a", "old");
  {
    const test::file_size_limit full_disk(1000);
    EXPECT_KND_ERROR(io_error, "a' cannot be written: File too large", knd::save(d + "a", a));
  }
  fs::create_symlink("loop", d + "loop");
  EXPECT_KND_ERROR(io_error, "symbolic links", knd::save(d + "loop", a));
  EXPECT_KND_ERROR(io_error, "Is a directory", knd::save(d, a));
  EXPECT_KND_ERROR(io_error, "No such file", knd::save(d + "missing/a", a));
  if (geteuid() != 0) {
    fs::permissions(d + "a", fs::perms::owner_read);
    EXPECT_KND_ERROR(io_error, "Permission denied", knd::save(d + "a", a));
  }
  EXPECT_EQ(read("a"), "old");
  EXPECT_EQ(file_count(), 2);
}

TEST_F(Npy, AKilledSaveLeavesTheOldFileWhole) {
  const auto a = knd::zeros<double, knd::host>({1000});
  write("a", "old");
  EXPECT_TRUE(test::is_killed_at_byte(1000, [&] { knd::save(d + "a", a); }));
  EXPECT_EQ(read("a"), "old");
}

TEST_F(DISABLED_HugeNpy, Passes32Bits) {
  constexpr knd::index_t n = (knd::index_t{1} << 32) + 9;
  {
    const auto a = knd::zeros<std::uint8_t>({n});
    a(1) = 7;
    knd::save(d + "a", a(slice(_, _, -1)));
  }
  EXPECT_NUMPY(n - 2, "np.load(d + 'a', mmap_mode='r').view(bool).argmax()", d);
  const auto b = knd::load<std::uint8_t>(d + "a");
  EXPECT_EQ(b(n - 2).item(), 7);
  knd::save(d + "a", b);
  EXPECT_NUMPY(b(slice(-3, _)), "np.load(d + 'a', mmap_mode='r')[-3:]", d);
}

}  // namespace
