#include "fft/fftw_plan.hpp"

#include <fftw3.h>

#include <knd/core/error.hpp>

#include "fft/plan_cache.hpp"

namespace knd::detail {
namespace {

#ifdef KND_FFTW_THREADS
// The count is a global setting, which the application may use too.
#define KND_SWAP_THREADS(prefix, count)                  \
  static const bool ready = prefix##init_threads() != 0; \
  if (!ready) return 1;                                  \
  const int former = prefix##planner_nthreads();         \
  prefix##plan_with_nthreads(count);                     \
  return former;
#else
#define KND_SWAP_THREADS(prefix, count) return count;
#endif

#define KND_FFTW_API(name, Real, prefix)                                   \
  struct name {                                                            \
    using real = Real;                                                     \
    using complex = prefix##complex;                                       \
    using plan = prefix##plan;                                             \
    static constexpr auto plan_complex = prefix##plan_guru64_dft;          \
    static constexpr auto plan_from_real = prefix##plan_guru64_dft_r2c;    \
    static constexpr auto plan_to_real = prefix##plan_guru64_dft_c2r;      \
    static constexpr auto run_complex = prefix##execute_dft;               \
    static constexpr auto run_from_real = prefix##execute_dft_r2c;         \
    static constexpr auto run_to_real = prefix##execute_dft_c2r;           \
    static constexpr auto destroy = prefix##destroy_plan;                  \
    static int swap_threads(int count) { KND_SWAP_THREADS(prefix, count) } \
  };
KND_FFTW_API(in_float, float, fftwf_)
KND_FFTW_API(in_double, double, fftw_)

// Only running a plan is safe from several threads.
std::mutex planner_mutex;

template <class Api>
struct typed {
  using real = typename Api::real;
  using complex = typename Api::complex;
  using plan = typename Api::plan;

  // FFTW_MEASURE would choose by the clock, and so give other bits on another run. FFTW_ESTIMATE
  // also touches no data: it reads only the alignment of the addresses, and whether they differ.
  // It asks that again of each part of a batch, so the two stand-ins lie further apart than any
  // offset. Otherwise they could meet, and that part would get a plan that works in place.
  static plan make(const fftw_problem& p) {
    constexpr std::uintptr_t low = 4096, high = UINTPTR_MAX / 4 + 1;
    void* const in = reinterpret_cast<void*>(low);
    void* const out = reinterpret_cast<void*>(p.in_place ? low : high);
    const auto dim = [](const fftw_axis& a) { return fftw_iodim64{a.count, a.in, a.out}; };
    const fftw_iodim64 line = dim(p.line);
    const fftw_iodim64 batch[] = {dim(p.outer), dim(p.inner)};
    const int former_threads = Api::swap_threads(p.threads);
    plan made = nullptr;
    if (p.kind == fft_kind::from_real) {
      made = Api::plan_from_real(1, &line, 2, batch, static_cast<real*>(in),
                                 static_cast<complex*>(out), FFTW_ESTIMATE);
    } else if (p.kind == fft_kind::to_real) {
      made = Api::plan_to_real(1, &line, 2, batch, static_cast<complex*>(in),
                               static_cast<real*>(out), FFTW_ESTIMATE);
    } else {
      made = Api::plan_complex(
          1, &line, 2, batch, static_cast<complex*>(in), static_cast<complex*>(out),
          p.kind == fft_kind::forward ? FFTW_FORWARD : FFTW_BACKWARD, FFTW_ESTIMATE);
    }
    Api::swap_threads(former_threads);
    return made;
  }

  static void run(void* erased, fft_kind kind, void* in, void* out) {
    const auto made = static_cast<plan>(erased);
    if (kind == fft_kind::from_real) {
      Api::run_from_real(made, static_cast<real*>(in), static_cast<complex*>(out));
    } else if (kind == fft_kind::to_real) {
      Api::run_to_real(made, static_cast<complex*>(in), static_cast<real*>(out));
    } else {
      Api::run_complex(made, static_cast<complex*>(in), static_cast<complex*>(out));
    }
  }
};

}  // namespace

std::shared_ptr<const fftw_transform> fftw_transform::of(const fftw_problem& problem,
                                                         const char* operation) {
  // An axis takes up to two plans: one for whole blocks of lines, and one for the rest.
  return plan_cache<const fftw_transform, fftw_problem, 64>::get(problem, operation);
}

fftw_transform::fftw_transform(const fftw_problem& problem, const char* operation)
    : problem_(problem) {
  const std::lock_guard lock(planner_mutex);
  plan_ = problem.is_double ? static_cast<void*>(typed<in_double>::make(problem))
                            : typed<in_float>::make(problem);
  if (plan_ == nullptr) {
    fail<error>(operation, "FFTW has no plan for a transform of length ", problem.line.count);
  }
}

fftw_transform::~fftw_transform() {
  const std::lock_guard lock(planner_mutex);
  if (problem_.is_double) {
    in_double::destroy(static_cast<in_double::plan>(plan_));
  } else {
    in_float::destroy(static_cast<in_float::plan>(plan_));
  }
}

void fftw_transform::operator()(std::byte* in, std::byte* out) const {
  (problem_.is_double ? typed<in_double>::run : typed<in_float>::run)(plan_, problem_.kind, in,
                                                                      out);
}

}  // namespace knd::detail
