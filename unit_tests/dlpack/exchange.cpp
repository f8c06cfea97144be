// Tensors as DLPack's header describes them. examples/python exchanges them with real libraries.
#include <dlpack/dlpack.h>

#include <algorithm>
#include <knd/array.hpp>
#include <knd/dlpack.hpp>

#include "support/errors.hpp"
#include "support/events.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"

namespace {

using knd::_, knd::slice;
using testing::Contains, testing::ElementsAre;

constexpr bool on_gpu = !knd::detail::runs_on_host<knd::device>;

knd::shape per_axis(const DLTensor& tensor, const std::int64_t* values) {
  return std::span(values, static_cast<std::size_t>(tensor.ndim));
}

/// Another library's tensor: [[0, 1, 2], [3, 4, 5]] at the start of eight doubles on the host.
struct Import : testing::Test {
  Import() {
    managed.version = {1, 0};
    managed.manager_ctx = this;
    managed.deleter = [](DLManagedTensorVersioned* self) {
      ++static_cast<Import*>(self->manager_ctx)->deleted;
    };
    tensor = {values, {kDLCPU, 0}, 2, {kDLFloat, 64, 1}, extents, strides, 0};
  }

  template <class T = double, class Space = knd::host>
  knd::array<T, Space> take() {
    return knd::from_dlpack<T, Space>(knd::dlpack_ptr(&managed));
  }

  alignas(16) double values[8] = {0, 1, 2, 3, 4, 5, 6, 7};
  std::int64_t extents[2] = {2, 3};
  std::int64_t strides[2] = {3, 1};
  DLManagedTensorVersioned managed{};  // NOLINT(bugprone-invalid-enum-default-initialization)
  DLTensor& tensor = managed.dl_tensor;
  int deleted = 0;
};

TEST_F(Import, SharesUntilTheLastHolderGoes) {
  auto view = take()[1].view<1>();
  view(0) = 9;
  EXPECT_EQ(values[3], 9);
  EXPECT_EQ(deleted, 0);
  view = {};
  EXPECT_EQ(deleted, 1);
  managed.deleter = nullptr;
  EXPECT_EQ(take().data(), values);
}

TEST_F(Import, HonoursOffsetsAndStrides) {
  tensor.strides = nullptr;
  tensor.byte_offset = 16;
  EXPECT_NUMPY((knd::from_dlpack<double, knd::host>(knd::dlpack_ptr(&managed))),
               "np.arange(2., 8).reshape(2, 3)");
  tensor.strides = strides;
  strides[0] = -2;
  strides[1] = 2;
  EXPECT_THAT(take().to_vector(), ElementsAre(2, 4, 6, 0, 2, 4));
  strides[0] += std::int64_t{1} << 61;  // -2, as CuPy 14 gives it
  EXPECT_THAT(take().to_vector(), ElementsAre(2, 4, 6, 0, 2, 4));
  tensor.ndim = 0;
  tensor.shape = tensor.strides = nullptr;
  EXPECT_EQ(take().item(), 2);
}

TEST_F(Import, TakesEmptyPinnedAndNewerTensors) {
  managed.version.minor = 99;
  tensor.device.device_type = kDLCUDAHost;
  EXPECT_EQ(take().data(), values);
  tensor.data = nullptr;
  EXPECT_KND_ERROR(value_error, "null pointer", take());
  extents[0] = 0;
  EXPECT_EQ(take().shape(), knd::shape(0, 3));
}

TEST_F(Import, KeepsAReadOnlyTensorReadOnly) {
  managed.flags = DLPACK_FLAG_BITMASK_READ_ONLY;
  EXPECT_KND_ERROR(value_error, "read-only", take());
  EXPECT_EQ(take<const double>().data(), values);
}

TEST_F(Import, RefusesOtherTypesAndStillDeletes) {
  EXPECT_KND_ERROR(value_error, "holds float64, not int64", take<std::int64_t>());
  tensor.dtype = {kDLFloat, 16, 1};
  EXPECT_KND_ERROR(value_error, "holds float16, not float64", take());
  tensor.dtype = {kDLFloat, 64, 2};
  EXPECT_KND_ERROR(value_error, "holds float64x2", take());
  tensor.dtype = {kDLFloat, 64, 1};
  tensor.byte_offset = 4;
  EXPECT_KND_ERROR(value_error, "not aligned to the 8 bytes", take());
  EXPECT_EQ(deleted, 4);
}

TEST_F(Import, RefusesOtherDevices) {
  if (on_gpu) {
    EXPECT_KND_ERROR(value_error, "lies in Host memory", take<double, knd::device>());
    tensor.device = knd::to_dlpack(knd::zeros(1))->dl_tensor.device;
    ++tensor.device.device_id;
    EXPECT_KND_ERROR(value_error, "Kokkos runs on GPU", take<double, knd::device>());
  }
  tensor.device = {kDLCUDA, 0};
  EXPECT_KND_ERROR(value_error, "lies in Cuda memory, not in Host memory", take());
  tensor.device = {kDLMetal, 0};
  EXPECT_KND_ERROR(value_error, "device type 8", take());
}

TEST_F(Import, RefusesMalformedTensors) {
  EXPECT_KND_ERROR(value_error, "null pointer", knd::from_dlpack<double>(nullptr));
  strides[0] = std::numeric_limits<std::int64_t>::min();
  EXPECT_KND_ERROR(shape_error, "overflows", take());
  extents[0] = -1;
  EXPECT_KND_ERROR(shape_error, "negative extent", take());
  tensor.shape = nullptr;
  EXPECT_KND_ERROR(shape_error, "no shape", take());
  for (const int rank : {-1, 17}) {
    tensor.ndim = rank;
    EXPECT_KND_ERROR(shape_error, "the limit is 0 to 16", take());
  }
  managed.version.major = 2;
  EXPECT_KND_ERROR(value_error, "version 2", take());
  EXPECT_EQ(deleted, 6);
}

TEST(Export, DescribesNegativeStrides) {
  const auto a = test::numpy<double>("np.arange(6.).reshape(2, 3)");
  const knd::dlpack_ptr managed = knd::to_dlpack(a(slice(_, _, -1)));
  const DLTensor& tensor = managed->dl_tensor;
  EXPECT_EQ(managed->version.major, 1U);
  EXPECT_EQ(managed->flags, 0U);
  EXPECT_EQ(tensor.data, a.data() + 3);
  EXPECT_EQ(tensor.byte_offset, 0U);
  EXPECT_EQ(per_axis(tensor, tensor.shape), knd::shape(2, 3));
  EXPECT_EQ(per_axis(tensor, tensor.strides), knd::shape(-3, 1));
  EXPECT_EQ(tensor.device.device_type != kDLCPU, on_gpu);
  EXPECT_EQ(knd::to_dlpack(knd::to_host(a))->dl_tensor.device.device_type, kDLCPU);
  EXPECT_EQ(knd::to_dlpack(a(slice(1, 1)))->dl_tensor.data, nullptr);
}

template <class T>
std::tuple<int, int, int> exported_type() {
  const DLDataType type = knd::to_dlpack(knd::empty<T>(1))->dl_tensor.dtype;
  return {type.code, type.bits, type.lanes};
}

TEST(Export, NamesEachKindOfType) {
  EXPECT_THAT(exported_type<bool>(), testing::FieldsAre(kDLBool, 8, 1));
  EXPECT_THAT(exported_type<std::int16_t>(), testing::FieldsAre(kDLInt, 16, 1));
  EXPECT_THAT(exported_type<std::uint64_t>(), testing::FieldsAre(kDLUInt, 64, 1));
  EXPECT_THAT(exported_type<float>(), testing::FieldsAre(kDLFloat, 32, 1));
  EXPECT_THAT(exported_type<Kokkos::complex<double>>(), testing::FieldsAre(kDLComplex, 128, 1));
}

TEST(Export, MarksWhatKndWouldNotWrite) {
  const auto a = knd::zeros(3);
  EXPECT_EQ(knd::to_dlpack(knd::array<const double>(a))->flags, DLPACK_FLAG_BITMASK_READ_ONLY);
  const knd::array<double> repeated(knd::detail::broadcast(a.untyped(), {2, 3}, "test"));
  EXPECT_EQ(knd::to_dlpack(repeated)->flags, DLPACK_FLAG_BITMASK_READ_ONLY);
}

TEST(Export, HoldsPooledMemoryAndWaitsAtBothEnds) {
  const auto a = knd::ones(1000);
  const std::size_t before = knd::pool::usage().in_use;
  knd::dlpack_ptr tensor;
  EXPECT_THAT(test::watch([&] { tensor = knd::to_dlpack(a + a); }).waits, Contains("knd::wait"));
  EXPECT_GT(knd::pool::usage().in_use, before);
  const auto waits = test::watch([&] { tensor.reset(); }).waits;
  EXPECT_EQ(std::ranges::count(waits, "knd::release_tensor") > 0, on_gpu);
  EXPECT_EQ(knd::pool::usage().in_use, before);
}

TEST(RoundTrip, SharesEveryLayout) {
  for (const auto& a : test::awkward<double>()) {
    EXPECT_NUMPY(knd::from_dlpack<const double>(knd::to_dlpack(a)), "a", a);
  }
  const auto a = test::numpy<int>("np.arange(5)");
  const auto b = knd::from_dlpack<int>(knd::to_dlpack(a(slice(_, _, -2))));
  a(4) = 9;
  EXPECT_THAT(b.to_vector(), ElementsAre(9, 2, 0));
}

TEST(Stream, IsGivenOnlyForAGpu) {
  EXPECT_EQ(knd::dlpack_stream<knd::host>(), std::nullopt);
  EXPECT_EQ(knd::dlpack_stream().has_value(), on_gpu);
}

}  // namespace
