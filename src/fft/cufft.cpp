// A step on a CUDA device.
#include <Kokkos_Macros.hpp>
#ifdef KOKKOS_ENABLE_CUDA

#include <cufft.h>

#include <knd/core/error.hpp>
#include <knd/core/rearrange.hpp>
#include <knd/core/space.hpp>
#include <knd/engine/run.hpp>

#include "fft/plan_cache.hpp"
#include "fft/step.hpp"

namespace knd::detail {

/// cuFFT's result is undefined unless its input is the spectrum of something real, while NumPy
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
void drop_unreal_parts(const fft_step& step, const Kokkos::Cuda& instance) {
  const int last = step.lengths.size() - 1;
  const make_hermitian<Real> kernel{reinterpret_cast<Real*>(step.in.data),
                                    last > 1 ? step.lengths[last - 2] : 1,
                                    last > 0 ? step.lengths[last - 1] : 1,
                                    step.lengths[last] / 2 + 1,
                                    step.inner(),
                                    2 - step.lengths[last] % 2};
  using policy = Kokkos::RangePolicy<Kokkos::Cuda, Kokkos::IndexType<index_t>>;
  Kokkos::parallel_for("knd::fft_ends",
                       policy(instance, 0, step.in.size() / kernel.halved * kernel.ends), kernel);
}

struct cufft_problem {
  int device;
  cufftType type;
  shape lengths;
  index_t outer, inner;  // one of them is 1
  bool operator==(const cufft_problem&) const = default;
};

class cufft_transform {
 public:
  cufft_transform(const cufft_problem& problem, const char* operation) : problem_(problem) {
    check(cufftCreate(&handle_), operation);
    try {
      check(cufftSetAutoAllocation(handle_, 0), operation);
      check(make_plan(), operation);
    } catch (...) {
      cufftDestroy(handle_);
      throw;
    }
  }
  cufft_transform(const cufft_transform&) = delete;
  cufft_transform& operator=(const cufft_transform&) = delete;
  ~cufft_transform() { cufftDestroy(handle_); }

  void operator()(const fft_step& step, cudaStream_t stream) {
    const strided work = allocate(*step.in.where, 1, shape(work_bytes_), step.operation);
    const std::lock_guard lock(mutex_);
    check(cufftSetStream(handle_, stream), step.operation);
    if (work_bytes_ > 0) check(cufftSetWorkArea(handle_, work.data), step.operation);
    const int sign = step.kind == fft_kind::forward ? CUFFT_FORWARD : CUFFT_INVERSE;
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

  cufftResult make_plan() {
    const int rank = problem_.lengths.size();
    long long whole[3];
    long long halved[3];
    std::copy_n(problem_.lengths.begin(), rank, whole);
    std::copy_n(whole, rank, halved);
    halved[rank - 1] = whole[rank - 1] / 2 + 1;
    const cufftType type = problem_.type;
    long long* const in = type == CUFFT_C2R || type == CUFFT_Z2D ? halved : whole;
    long long* const out = type == CUFFT_R2C || type == CUFFT_D2Z ? halved : whole;
    // With no embedding, cuFFT takes the batch to be dense and outermost.
    const index_t stride = problem_.inner;
    return cufftMakePlanMany64(handle_, rank, whole, stride > 1 ? in : nullptr, stride, 1,
                               stride > 1 ? out : nullptr, stride, 1, type,
                               problem_.outer * problem_.inner, &work_bytes_);
  }

  cufftResult execute(any_pointer in, any_pointer out, int sign) const {
    switch (problem_.type) {
      case CUFFT_C2C:
        return cufftExecC2C(handle_, in, out, sign);
      case CUFFT_Z2Z:
        return cufftExecZ2Z(handle_, in, out, sign);
      case CUFFT_R2C:
        return cufftExecR2C(handle_, in, out);
      case CUFFT_D2Z:
        return cufftExecD2Z(handle_, in, out);
      case CUFFT_C2R:
        return cufftExecC2R(handle_, in, out);
      default:
        return cufftExecZ2D(handle_, in, out);
    }
  }

  void check(cufftResult status, const char* operation) const {
    if (status == CUFFT_SUCCESS) return;
    std::ostringstream work;
    work << problem_.outer * problem_.inner << " transforms of lengths " << problem_.lengths;
    if (status == CUFFT_ALLOC_FAILED) {
      fail<memory_error>(operation, "cuFFT has no memory for ", work.str());
    }
    if (status == CUFFT_INVALID_SIZE) {
      fail<value_error>(operation, "cuFFT does not support the size of ", work.str());
    }
    fail<error>(operation, "cuFFT gave status ", static_cast<int>(status), " for ", work.str());
  }

  cufft_problem problem_;
  cufftHandle handle_ = 0;
  std::size_t work_bytes_ = 0;
  std::mutex mutex_;  // the stream and the work area belong to the handle
};

cufftType type_of_step(const fft_step& step) {
  if (step.kind == fft_kind::from_real) return step.is_double() ? CUFFT_D2Z : CUFFT_R2C;
  if (step.kind == fft_kind::to_real) return step.is_double() ? CUFFT_Z2D : CUFFT_C2R;
  return step.is_double() ? CUFFT_Z2Z : CUFFT_C2C;
}

void run(const fft_step& step);

// cuFFT has one axis for the batch, so the inner one moves out to join the outer.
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
  const auto instance = current_instance<Kokkos::Cuda>();
  if (const cudaError_t status = cudaSetDevice(instance.cuda_device()); status != cudaSuccess) {
    fail<error>(step.operation, cudaGetErrorString(status));
  }
  const cufft_problem problem{instance.cuda_device(), type_of_step(step), step.lengths,
                              step.outer(), step.inner()};
  const auto plan = plan_cache<cufft_transform, cufft_problem, 32>::get(problem, step.operation);
  if (step.kind == fft_kind::to_real) {
    (step.is_double() ? drop_unreal_parts<double> : drop_unreal_parts<float>)(step, instance);
  }
  (*plan)(step, instance.cuda_stream());
}

}  // namespace

const fft_library& cufft_library() {
  static constexpr fft_library library{3, run};
  return library;
}

}  // namespace knd::detail

#endif
