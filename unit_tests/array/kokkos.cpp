// Arrays beside the user's own Views and kernels.
#include <knd/array.hpp>

#include "support/errors.hpp"
#include "support/events.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"

namespace {

using knd::_, knd::slice;
using testing::ElementsAre;

template <class Matrix>
struct number_elements {
  KOKKOS_FUNCTION void operator()(int k) const { m(k / 3, k % 3) = k; }
  Matrix m;
};

template <class Matrix>
void number_2_by_3(const Matrix& m) {
  Kokkos::parallel_for(6, number_elements<Matrix>{m});
}

TEST(Views, AreSharedAndKeptAlive) {
  Kokkos::View<int**, Kokkos::LayoutLeft> view("user", 4, 5);
  number_2_by_3(view);
  const auto a = knd::asarray(Kokkos::subview(view, std::pair(0, 2), std::pair(1, 3)));
  static_assert(std::is_same_v<decltype(a), const knd::array<int>>);
  EXPECT_EQ(a.strides(), knd::shape(1, view.stride(1)));
  EXPECT_EQ(view.use_count(), 2);
  view = {};
  EXPECT_THAT(a.to_vector(), ElementsAre(1, 2, 4, 5));
}

TEST(Views, KeepTheirSpaceAndConstness) {
  using on_host = decltype(knd::asarray(Kokkos::View<const float*, Kokkos::HostSpace>()));
  static_assert(std::is_same_v<on_host, knd::host_array<const float>>);
  const knd::array<float> a{1, 2};
  static_assert(std::is_same_v<decltype(knd::asarray(a.view<1>())), knd::array<float>>);
  const knd::array<const float> read_only = a;
  static_assert(std::is_same_v<decltype(read_only.view<1>())::value_type, const float>);
  EXPECT_EQ(read_only.view<1>().data(), a.data());
  EXPECT_EQ(knd::asarray(a[1].view<0>()).item(), 2);
}

TEST(Views, ReachAnArraysElements) {
  const auto a = knd::zeros<int>({3, 4});
  number_2_by_3(knd::transpose(a(_, slice(_, _, 2))).view<2>());
  EXPECT_NUMPY(a, "np.int32([[0, 0, 3, 0], [1, 0, 4, 0], [2, 0, 5, 0]])");
  const auto f = knd::zeros<int>({2, 3}, knd::order::f);
  number_2_by_3(f.view<2, Kokkos::LayoutLeft>());
  EXPECT_THAT(f.to_vector(), ElementsAre(0, 1, 2, 3, 4, 5));
  EXPECT_KND_ERROR(value_error, "not dense in LayoutRight", f.view<2, Kokkos::LayoutRight>());
  EXPECT_KND_ERROR(value_error, "use mdspan", a(slice(_, _, -1)).view<2>());
  EXPECT_KND_ERROR(shape_error, "does not have rank 3", a.view<3>());
}

TEST(Mdspans, TakeAnyStrides) {
  for (const auto& a : test::layouts(knd::zeros<int>({2, 3}))) {
    number_2_by_3(a.mdspan<2>());
    EXPECT_THAT(a.to_vector(), ElementsAre(0, 1, 2, 3, 4, 5));
  }
}

TEST(Vectors, AreSharedUnlessTemporary) {
  std::vector<int> values{1, 2, 3};
  knd::asarray(values)(slice(1, _)) = 7;
  EXPECT_THAT(values, ElementsAre(1, 7, 7));
  EXPECT_NUMPY(knd::asarray(std::as_const(values)), "np.int32(values)", values);
  EXPECT_NUMPY(knd::asarray(std::vector<bool>{true, false}), "np.array([True, False])");
}

TEST(Pool, ReusesMemoryButNotWhileAViewHoldsIt) {
  SKIP_WITHOUT_POOL();
  const int* const first = knd::empty<int>(1000).data();
  const auto view = knd::full<int>(1000, 5).view<1>();
  EXPECT_EQ(view.data(), first);
  const auto span = knd::full<int>(1000, 6).mdspan<1>();
  EXPECT_NE(span.data_handle().data(), first);
  const auto other = knd::zeros<int>(1000);
  EXPECT_NE(span.data_handle().data(), other.data());
  EXPECT_THAT(knd::asarray(view).to_vector(), testing::Each(5));
}

TEST(Pool, CountsAndBoundsItsBytes) {
  SKIP_WITHOUT_POOL();
  knd::pool::empty_cache();
  const std::size_t before = knd::pool::usage().in_use;
  {
    const auto a = knd::empty<char>(1 << 20);
    EXPECT_EQ(knd::pool::usage().in_use, before + (1 << 20));
  }
  EXPECT_EQ(knd::pool::usage().cached, 1U << 20);
  EXPECT_GE(knd::pool::usage().peak, before + (1 << 20));
  knd::pool::limit_cache(100000);
  for (int size = 1000; size < 200000; size += 1000) {
    knd::empty<char>(size);
    ASSERT_LE(knd::pool::usage().cached, 100000U);
  }
  knd::pool::limit_cache(std::nullopt);
}

}  // namespace
