// A step on a GPU. hipFFT has cuFFT's interface under another prefix.
#include "core/gpu_runtime.hpp"
#ifdef KND_RUNTIME

#ifdef KOKKOS_ENABLE_CUDA
#include <cufft.h>
#define KND_FFT_NAME "cuFFT"
#define KND_FFT_OVERWRITES false
#define KND_FFT(name) cufft##name
#define KND_FFT_VALUE(name) CUFFT_##name
#else
#include <hipfft/hipfft.h>
#define KND_FFT_NAME "hipFFT"
#define KND_FFT_OVERWRITES true  // rocFFT may write to any input
#define KND_FFT(name) hipfft##name
#define KND_FFT_VALUE(name) HIPFFT_##name
#endif

#include <knd/core/error.hpp>
#include <knd/core/rearrange.hpp>
#include <knd/engine/run.hpp>
#include <knd/engine/walk.hpp>

#include "core/recorder.hpp"
#include "core/retry.hpp"
#include "fft/plan_cache.hpp"
#include "fft/step.hpp"

namespace knd::detail {

/// A vendor's result is undefined unless its input is the spectrum of something real, while NumPy
/// drops what is not. That concerns only the planes at the two ends of the halved axis: this kernel
/// replaces each element there by the mean of itself and its mirror image's conjugate.
template <class Real>
struct make_hermitian {
  KOKKOS_FUNCTION void operator()(index_t thread) const {
    const index_t column = thread % inner;
    const index_t place = thread / inner % (rows * columns);
    const index_t plane = thread / inner / (rows * columns);
    const index_t mirror =
        (rows - place / columns) % rows * columns + (columns - place % columns) % columns;
    if (mirror < place) return;
    Real* const first =
        data + 2 * ((plane / ends * rows * columns * halved + plane % ends * (halved - 1)) * inner +
                    column);
    Real* const a = first + 2 * place * halved * inner;
    Real* const b = first + 2 * mirror * halved * inner;
    const Real imag = mirror == place ? 0 : a[1] / 2 - b[1] / 2;
    a[0] = b[0] = a[0] / 2 + b[0] / 2;
    b[1] = -imag;
    a[1] = imag;
  }

  Real* data;  // (outer, rows, columns, halved, inner, part)
  index_t rows, columns, halved, inner;
  index_t ends;  // an odd length has no plane at the far end
};

namespace {

template <class Real>
void drop_unreal_parts(const fft_step& step) {
  const int last = step.lengths.size() - 1;
  const make_hermitian<Real> kernel{reinterpret_cast<Real*>(step.in.data),
                                    last > 1 ? step.lengths[last - 2] : 1,
                                    last > 0 ? step.lengths[last - 1] : 1,
                                    step.lengths[last] / 2 + 1,
                                    step.inner(),
                                    2 - step.lengths[last] % 2};
  Kokkos::parallel_for(
      "knd::fft_ends",
      thread_range<execution_t<device>>(step.in.size() / kernel.halved * kernel.ends), kernel);
}

using fft_status = KND_FFT(Result);
using fft_type = KND_FFT(Type);

struct device_problem {
  int gpu;
  fft_type type;
  shape lengths;
  index_t outer, inner;  // one of them is 1
  bool operator==(const device_problem&) const = default;
};

class device_transform {
 public:
  device_transform(const device_problem& problem, const char* operation) : problem_(problem) {
    check(KND_FFT(Create)(&handle_), operation);
    try {
      check(KND_FFT(SetAutoAllocation)(handle_, 0), operation);
      check(make_plan(), operation);
    } catch (...) {
      KND_FFT(Destroy)(handle_);
      throw;
    }
  }
  device_transform(const device_transform&) = delete;
  device_transform& operator=(const device_transform&) = delete;
  ~device_transform() { KND_FFT(Destroy)(handle_); }

  void operator()(const fft_step& step, KND_RUNTIME(Stream_t) stream) {
    const strided work = allocate(*step.in.where, 1, shape(work_bytes_), step.operation);
    const std::lock_guard lock(mutex_);
    check(KND_FFT(SetStream)(handle_, stream), step.operation);
    if (work_bytes_ > 0) check(KND_FFT(SetWorkArea)(handle_, work.data), step.operation);
    const int sign = step.kind == fft_kind::forward ? -1 : 1;  // of the exponent
    check(execute({step.in.data}, {step.out.data}, sign), step.operation);
  }

 private:
  struct any_pointer {
    template <class T>
    operator T*() const {
      return static_cast<T*>(address);
    }
    void* address;
  };

  fft_status make_plan() {
    const int rank = problem_.lengths.size();
    long long whole[3];
    long long halved[3];
    std::copy_n(problem_.lengths.begin(), rank, whole);
    std::copy_n(whole, rank, halved);
    halved[rank - 1] = whole[rank - 1] / 2 + 1;
    const fft_type type = problem_.type;
    long long* const in = type == KND_FFT_VALUE(C2R) || type == KND_FFT_VALUE(Z2D) ? halved : whole;
    long long* const out =
        type == KND_FFT_VALUE(R2C) || type == KND_FFT_VALUE(D2Z) ? halved : whole;
    // With no embedding, the vendor takes the batch to be dense and outermost.
    const index_t stride = problem_.inner;
    return KND_FFT(MakePlanMany64)(handle_, rank, whole, stride > 1 ? in : nullptr, stride, 1,
                                   stride > 1 ? out : nullptr, stride, 1, type,
                                   problem_.outer * problem_.inner, &work_bytes_);
  }

  fft_status execute(any_pointer in, any_pointer out, int sign) const {
    switch (problem_.type) {
      case KND_FFT_VALUE(C2C):
        return KND_FFT(ExecC2C)(handle_, in, out, sign);
      case KND_FFT_VALUE(Z2Z):
        return KND_FFT(ExecZ2Z)(handle_, in, out, sign);
      case KND_FFT_VALUE(R2C):
        return KND_FFT(ExecR2C)(handle_, in, out);
      case KND_FFT_VALUE(D2Z):
        return KND_FFT(ExecD2Z)(handle_, in, out);
      case KND_FFT_VALUE(C2R):
        return KND_FFT(ExecC2R)(handle_, in, out);
      default:
        return KND_FFT(ExecZ2D)(handle_, in, out);
    }
  }

  void check(fft_status status, const char* operation) const {
    if (status == KND_FFT_VALUE(SUCCESS)) return;
    std::ostringstream work;
    work << problem_.outer * problem_.inner << " transforms of lengths " << problem_.lengths;
    if (status == KND_FFT_VALUE(ALLOC_FAILED)) {
      fail<memory_error>(operation, KND_FFT_NAME, " has no memory for ", work.str());
    }
    if (status == KND_FFT_VALUE(INVALID_SIZE)) {
      fail<value_error>(operation, KND_FFT_NAME, " does not support the size of ", work.str());
    }
    fail<error>(operation, KND_FFT_NAME, " gave status ", static_cast<int>(status), " for ",
                work.str());
  }

  device_problem problem_;
  KND_FFT(Handle) handle_ = {};
  std::size_t work_bytes_ = 0;
  std::mutex mutex_;  // the stream and the work area belong to the handle
};

fft_type type_of_step(const fft_step& step) {
  const bool wide = step.is_double();
  if (step.kind == fft_kind::from_real) return wide ? KND_FFT_VALUE(D2Z) : KND_FFT_VALUE(R2C);
  if (step.kind == fft_kind::to_real) return wide ? KND_FFT_VALUE(Z2D) : KND_FFT_VALUE(C2R);
  return wide ? KND_FFT_VALUE(Z2Z) : KND_FFT_VALUE(C2C);
}

void run(const fft_step& step);

// The vendors have one axis for the batch, so the inner one moves out to join the outer.
void run_transposed(const fft_step& step) {
  const shape swap(0, 2, 1);
  const strided in = copy_of(permuted(step.in, swap), *step.in.where, order::c);
  const strided target = permuted(step.out, swap);
  const strided out = in.itemsize == target.itemsize
                          ? in
                          : allocate(*in.where, target.itemsize, target.extents, step.operation);
  const shape lines(step.outer() * step.inner(), -1, 1);
  run({step.operation, step.kind, step.lengths, reshaped(in, lines), reshaped(out, lines), 1});
  copy_into(target, out, step.operation);
}

// A slab that fills the device by itself is worth a call of its own.
bool has_large_slabs(const fft_step& step) {
  constexpr index_t least_bytes = index_t{4} << 20;
  return step.in.strides[0] >= least_bytes && step.in.strides[0] % fft_alignment == 0 &&
         step.out.strides[0] % fft_alignment == 0;
}

void run_slabs(const fft_step& step) {
  for (index_t slab = 0; slab < step.outer(); ++slab) {
    run({step.operation, step.kind, step.lengths, narrowed(step.in, 0, slab, 1),
         narrowed(step.out, 0, slab, 1), 1});
  }
}

void run(const fft_step& step) {
  if (step.outer() > 1 && step.inner() > 1) {
    return has_large_slabs(step) ? run_slabs(step) : run_transposed(step);
  }
  const auto instance = current_instance<execution_t<device>>();
  const int gpu = instance.KND_OF_INSTANCE(device)();
  check_runtime(KND_RUNTIME(SetDevice)(gpu), step.operation);
  const device_problem problem{gpu, type_of_step(step), step.lengths, step.outer(), step.inner()};
  const auto plan = retrying_with_empty_cache(*step.in.where, [&] {
    return plan_cache<device_transform, device_problem, 32>::get(problem, step.operation);
  });
  if (active_recorder != nullptr) active_recorder->keep(plan);
  if (step.kind == fft_kind::to_real) {
    (step.is_double() ? drop_unreal_parts<double> : drop_unreal_parts<float>)(step);
  }
  (*plan)(step, instance.KND_OF_INSTANCE(stream)());
}

}  // namespace

const fft_library& device_fft_library() {
  static constexpr fft_library library{3, run, KND_FFT_OVERWRITES};
  return library;
}

}  // namespace knd::detail

#endif
