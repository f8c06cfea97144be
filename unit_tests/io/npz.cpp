#include <future>
#include <knd/io.hpp>

#include "io/folder.hpp"
#include "support/errors.hpp"
#include "support/events.hpp"
#include "support/inputs.hpp"
#include "support/spaces.hpp"

#if KND_HAS_NPZ

namespace {

using knd::_, knd::slice;
using DISABLED_HugeNpz = test::in_folder;
using space = test::kernel_space;

class Npz : public test::in_folder {
 protected:
  // An archive whose member "a" holds `content`, in which `npy` is the file of 1000 doubles.
  std::string archive_of(const std::string& content, const std::string& method,
                         const std::string& tamper = "pass") const {
    python(
        "import zipfile as z; np.save(d + 'a', np.arange(1e3)); npy = open(d + 'a.npy', "
        "'rb').read()"
        "; f = z.ZipFile(d + 'a', 'w', z.ZIP_" +
        method + "); f.writestr('a.npy', " + content + "); entry = f.filelist[0]; " + tamper +
        "; f.close()");
    return d + "a";
  }
};

TEST_F(Npz, NumPyReadsWhatKndWrites) {
  for (const auto& a : test::awkward<float, space>()) {
    EXPECT_NUMPY((knd::savez(d + "a", {{"x", a}}), a), "np.load(d + 'a')['x']", d);
    EXPECT_NUMPY((knd::savez_compressed(d + "a", {{"x", a}}), a), "np.load(d + 'a')['x']", d);
  }
  const knd::host_array<int> b{1, 2};
  knd::savez(d + "a", {{"b", b}, {"größe/2", b > 1}});
  EXPECT_NUMPY(b > 1, "f = np.load(d + 'a'); assert f.files == ['b', 'größe/2']; f['größe/2']", d);
  knd::savez(d + "a", {});
  EXPECT_NUMPY(0, "len(np.load(d + 'a'))", d);
  EXPECT_THAT(knd::npz_file(d + "a").names(), testing::IsEmpty());
}

TEST_F(Npz, KeepsNoTimeAndWholeNames) {
  const knd::host_array<int> b{1, 2};
  const std::string longest(65531, 'x');
  knd::savez(d + "a", {{longest, b}});
  EXPECT_NUMPY(true, "np.load(d + 'a').zip.filelist[0].date_time == (1980, 1, 1, 0, 0, 0)", d);
  EXPECT_TRUE(knd::npz_file(d + "a").contains(longest));
  EXPECT_KND_ERROR(value_error, "the limit is 65531", knd::savez(d + "a", {{longest + "x", b}}));
}

TEST_F(Npz, StreamsAndCompressesLargeMembers) {
  const auto a = knd::arange<double, space>(1'200'000)(slice(_, _, -1));
  knd::savez(d + "a", {{"a", a}, {"again", a}});
  EXPECT_NUMPY(true, "np.array_equal(np.load(d + 'a')['again'], np.arange(12e5)[::-1])", d);
  knd::savez_compressed(d + "a", {{"a", knd::zeros({1'200'000})}});
  EXPECT_LT(std::filesystem::file_size(d + "a"), 10'000U);
  EXPECT_EQ(knd::npz_file(d + "a").load("a").size(), 1'200'000);
}

TEST_F(Npz, KndReadsWhatNumPyWrites) {
  for (const std::string save : {"savez", "savez_compressed"}) {
    python("np." + save +
           "(d + 'a', 2.5, x=rng.random((30, 20)).astype('>f4').T, none=[], o=[{}])");
    const knd::npz_file file(d + "a.npz");
    EXPECT_THAT(file.names(), testing::ElementsAre("x", "none", "o", "arr_0"));
    EXPECT_TRUE(file.contains("x") && !file.contains("y"));
    EXPECT_EQ(file.header("x").shape, knd::shape(20, 30));
    EXPECT_NUMPY((file.load<double, space>("x")), "np.load(d + 'a.npz')['x'].astype(float)", d);
    EXPECT_NUMPY(knd::npz_file(d + "a.npz").load("arr_0"), "2.5");
    EXPECT_NUMPY(file.load("none"), "[]");
    EXPECT_KND_ERROR(io_error, "'y' in '" + d + "a.npz' does not exist", file.load("y"));
    EXPECT_KND_ERROR(io_error, "Python objects", file.load("o"));
    EXPECT_KND_ERROR(io_error, "float32, which cannot safely become int32", file.load<int>("x"));
  }
}

TEST_F(Npz, RefusesWrongSizesWithoutAllocating) {
  const std::string huge = "npy.replace(b'(1000,), }      ', b'(1000000000,), }')";
  const std::string claim = "entry.file_size = 8000000128";
  knd::pool::empty_cache();
  python("pass");  // its reply takes a few bytes of the pool
  const test::events seen = test::watch([&] {
    for (const std::string method : {"STORED", "DEFLATED"}) {
      const auto load = [&](const std::string& content, const std::string& tamper = "pass") {
        return knd::npz_file(archive_of(content, method, tamper)).load("a");
      };
      EXPECT_KND_ERROR(io_error, "expands past the 8128 bytes", load("npy + bytes(10**6)"));
      EXPECT_KND_ERROR(io_error, "is truncated", load("npy[:-1]"));
      EXPECT_KND_ERROR(io_error, "is truncated", load(huge));
      EXPECT_KND_ERROR(io_error, "more than the archive can hold", load(huge, claim));
      EXPECT_KND_ERROR(io_error, "more than the archive can hold",
                       load(huge, claim + "; entry.compress_size = entry.file_size"));
      EXPECT_KND_ERROR(io_error, "not a .npy file", load("b'some other text'"));
    }
    // Deflate could hold this much in so few bytes, but here it does not.
    const std::string path =
        archive_of("npy.replace(b'(1000,), }    ', b'(40000000,), }') + rng.bytes(400_000)",
                   "DEFLATED", "entry.file_size = 320000128");
    EXPECT_KND_ERROR(io_error, "is truncated", knd::npz_file(path).load("a"));
  });
  EXPECT_THAT(seen.allocations, testing::IsEmpty());
}

TEST_F(Npz, RefusesDamage) {
  const auto load = [](const std::string& path) { return knd::npz_file(path).load("a"); };
  const std::string true_size = "entry.file_size = len(npy)";
  EXPECT_KND_ERROR(io_error, "'a' in",
                   load(archive_of("npy + bytes(10**6)", "DEFLATED", true_size)));
  EXPECT_KND_ERROR(io_error, "'a' in", load(archive_of("npy[:-8]", "DEFLATED", true_size)));
  EXPECT_KND_ERROR(io_error, "CRC", load(archive_of("npy", "STORED", "entry.CRC ^= 1")));
  EXPECT_KND_ERROR(io_error, "CRC", load(archive_of("npy", "DEFLATED", "entry.CRC ^= 1")));
  EXPECT_KND_ERROR(io_error, "neither stored", load(archive_of("npy", "BZIP2")));
  EXPECT_KND_ERROR(io_error, "not a whole .npz", load(write("cut", read("a").substr(0, 100))));
  EXPECT_KND_ERROR(io_error, "not a whole .npz", load(d + "a.npy"));
  EXPECT_KND_ERROR(io_error, "is a directory", load(d));
}

TEST_F(Npz, AFailedSaveLeavesTheOldFileWhole) {
  const auto a = test::sample<double>({50'000});
  write("a", "old");
  EXPECT_KND_ERROR(value_error, "two arrays are named 'a'",
                   knd::savez(d + "a", {{"a", a}, {"a", a}}));
  {
    const test::file_size_limit full_disk(1000);
    EXPECT_KND_ERROR(io_error, "File too large", knd::savez(d + "a", {{"a", a}}));
    EXPECT_KND_ERROR(io_error, "File too large", knd::savez_compressed(d + "a", {{"a", a}}));
  }
  EXPECT_EQ(read("a"), "old");
  EXPECT_EQ(file_count(), 1);
}

TEST_F(Npz, AKilledSaveLeavesTheOldFileWhole) {
  const auto a = test::sample<double, knd::host>({1000});
  write("a", "old");
  EXPECT_TRUE(test::is_killed_at_byte(1000, [&] { knd::savez(d + "a", {{"a", a}}); }));
  EXPECT_TRUE(test::is_killed_at_byte(1000, [&] { knd::savez_compressed(d + "a", {{"a", a}}); }));
  EXPECT_EQ(read("a"), "old");
}

TEST_F(Npz, ThreadsShareAnArchiveThatIsThenReplaced) {
  const auto a = test::sample<double, knd::host>({20'000});
  knd::savez_compressed(d + "a", {{"a", a}});
  const knd::npz_file file(d + "a");
  knd::savez(d + "a", {});
  const auto load = [&] { return file.load<double, knd::host>("a"); };
  auto other = std::async(std::launch::async, load);
  EXPECT_EQ(load().to_vector(), a.to_vector());
  EXPECT_EQ(other.get().to_vector(), a.to_vector());
}

TEST_F(DISABLED_HugeNpz, Passes32Bits) {
  constexpr knd::index_t n = (knd::index_t{1} << 32) + 9;
  const knd::array<std::uint8_t> last{1, 2};
  {
    const auto a = knd::zeros<std::uint8_t>({n});
    a(-2) = 7;
    knd::savez(d + "a", {{"a", a}, {"last", last}});
  }
  EXPECT_NUMPY(last, "f = np.load(d + 'a'); assert f.zip.testzip() is None; f['last']", d);
  EXPECT_EQ(knd::npz_file(d + "a").load<std::uint8_t>("a")(n - 2).item(), 7);
}

TEST_F(DISABLED_HugeNpz, LoadsAMemberThatItHadToProve) {
  python("a = np.zeros(40_000_000); a[-1] = 7; np.savez_compressed(d + 'a', a=a)");
  EXPECT_EQ(knd::npz_file(d + "a.npz").load("a")(-1).item(), 7);
}

}  // namespace

#endif
