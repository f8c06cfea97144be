#include <unistd.h>
#include <filesystem>
#include <harness/bench.hpp>
#include <knd/io.hpp>

namespace bench {
namespace {

struct temporary_file {
  ~temporary_file() { std::filesystem::remove(path); }
  std::string path =
      std::filesystem::temp_directory_path() / ("knd-bench-" + std::to_string(getpid()));
};

template <class Save>
void measure_save(const knd::array<float>& a, Save save) {
  const temporary_file file;
  measure(0, [&] {
    std::filesystem::remove(file.path);  // to replace a file, knd would wait for the disk
    save(file.path, a);
    return a;
  });
}

void save_npy(const std::string& path, const knd::array<float>& a) { knd::save(path, a); }

void measure_load(const knd::array<float>& a) {
  const temporary_file file;
  knd::save(file.path, a);
  measure(0, [&] { return knd::load<float>(file.path); });
}

KND_BENCHMARK(save) { measure_save(input({N / 4}), save_npy); }
KND_BENCHMARK(load) { measure_load(input({N / 4})); }
KND_BENCHMARK(save_1k) { measure_save(input({extent(1000)}), save_npy); }
KND_BENCHMARK(load_1k) { measure_load(input({extent(1000)})); }

#if KND_HAS_NPZ
void store(const std::string& path, const knd::array<float>& a) { knd::savez(path, {{"a", a}}); }
void deflate(const std::string& path, const knd::array<float>& a) {
  knd::savez_compressed(path, {{"a", a}});
}

template <class Save>
void measure_member_load(const knd::array<float>& a, Save save) {
  const temporary_file file;
  save(file.path, a);
  measure(0, [&] { return knd::npz_file(file.path).load<float>("a"); });
}

KND_BENCHMARK(savez) { measure_save(input({N / 4}), store); }
KND_BENCHMARK(load_npz) { measure_member_load(input({N / 4}), store); }
KND_BENCHMARK(savez_compressed) { measure_save(input({64, S}), deflate); }
KND_BENCHMARK(load_npz_compressed) { measure_member_load(input({64, S}), deflate); }
#endif

}  // namespace
}  // namespace bench
