// Arrays over Views, DynRankViews, mdspans and pointers.
#include <Kokkos_DynRankView.hpp>
#include <knd/array.hpp>

#include "support/errors.hpp"
#include "support/events.hpp"
#include "support/inputs.hpp"
#include "support/numpy.hpp"

namespace {

using knd::_;
using testing::ElementsAre;

/// Each element lies where the View's own subscript puts it.
template <class View>
void expect_same_addresses(const View& view) {
  const auto a = knd::asarray<knd::host>(view);
  ASSERT_EQ(a.shape(), knd::shape(view.extent(0), view.extent(1), view.extent(2)));
  for (std::size_t i = 0; i < view.extent(0); ++i) {
    for (std::size_t j = 0; j < view.extent(1); ++j) {
      for (std::size_t k = 0; k < view.extent(2); ++k) ASSERT_EQ(&a(i, j, k), &view(i, j, k));
    }
  }
}

template <class Layout>
void expect_padding_and_subviews() {
  const auto padded = Kokkos::view_alloc("user", Kokkos::AllowPadding);
  const Kokkos::View<int***, Layout, Kokkos::HostSpace> view(padded, 67, 3, 69);
  ASSERT_GT(view.span(), view.size());
  expect_same_addresses(view);
  expect_same_addresses(Kokkos::subview(view, std::pair(2, 5), Kokkos::ALL, Kokkos::ALL));
  expect_same_addresses(Kokkos::subview(view, Kokkos::ALL, std::pair(1, 3), std::pair(4, 7)));
  const Kokkos::DynRankView<int, Layout, Kokkos::HostSpace> dynamic(padded, 67, 3, 69);
  if (&dynamic(1, 0, 0) == dynamic.data() + dynamic.stride(0)) {
    expect_same_addresses(dynamic);
  } else {
    EXPECT_KND_ERROR(value_error, "ignores the padding", knd::asarray(dynamic));
  }
  expect_same_addresses(Kokkos::subdynrankview(dynamic, std::pair(2, 5), Kokkos::ALL, Kokkos::ALL));
}

TEST(Views, MayBePaddedOrSubviews) {
  expect_padding_and_subviews<Kokkos::LayoutLeft>();
  expect_padding_and_subviews<Kokkos::LayoutRight>();
}

TEST(Views, MayBeEmptyOrOfRankEight) {
  EXPECT_EQ(knd::asarray(Kokkos::View<int**>()).shape(), knd::shape(0, 0));
  EXPECT_EQ(knd::asarray(Kokkos::View<int* [3]>("user", 0)).shape(), knd::shape(0, 3));
  const Kokkos::View<int********> deep("user", 2, 1, 2, 1, 2, 1, 2, 3);
  EXPECT_NUMPY(knd::asarray(deep), "np.zeros((2, 1, 2, 1, 2, 1, 2, 3), np.int32)");
}

TEST(DynRankViews, KeepTheirRankAndStayAlive) {
  Kokkos::DynRankView<int> view("user", 2, 3);
  const auto a = knd::asarray(view);
  static_assert(std::is_same_v<decltype(a), const knd::array<int>>);
  a.assign(test::numpy<int>("np.arange(6).reshape(2, 3)"));
  EXPECT_NUMPY(knd::asarray(Kokkos::subdynrankview(view, Kokkos::ALL, 1)), "np.int32([1, 4])");
  EXPECT_NUMPY(knd::asarray(Kokkos::subdynrankview(view, 1, 2)), "np.int32(5)");
  EXPECT_EQ(view.use_count(), 2);
  view = {};
  EXPECT_THAT(a.to_vector(), ElementsAre(0, 1, 2, 3, 4, 5));
  EXPECT_KND_ERROR(value_error, "null pointer", knd::asarray(view));
}

/// Reads every second int, and owns them.
struct every_second {
  struct data_handle_type {
    explicit operator int*() const { return first; }
    std::shared_ptr<int[]> owner;
    int* first;
  };
  using element_type = int;
  using reference = int&;
  using offset_policy = every_second;
  int& access(const data_handle_type& p, std::size_t i) const { return p.first[2 * i]; }
  data_handle_type offset(const data_handle_type& p, std::size_t i) const {
    return {p.owner, p.first + 2 * i};
  }
};

/// Another library's mdspan, with the members that knd reads.
struct other_mdspan {
  using mapping_type = Kokkos::layout_right::mapping<Kokkos::extents<int, 3>>;
  using accessor_type = every_second;
  using data_handle_type = every_second::data_handle_type;
  using element_type = int;
  using reference = int&;
  using index_type = int;
  static constexpr std::size_t rank() { return 1; }
  int extent(std::size_t) const { return 3; }
  std::size_t size() const { return 3; }
  mapping_type mapping() const { return {}; }
  every_second accessor() const { return {}; }
  const data_handle_type& data_handle() const { return handle; }
  data_handle_type handle;
};

TEST(Mdspans, OfEachStandardLayoutAreShared) {
  int values[] = {0, 1, 2, 3, 4, 5, 6, 7};
  using extents = Kokkos::extents<unsigned, 2, Kokkos::dynamic_extent>;
  const auto right = knd::asarray<knd::host>(Kokkos::mdspan<int, extents>(values, 3));
  EXPECT_EQ(&right(1, 2), values + 5);
  const Kokkos::mdspan<const int, extents, Kokkos::layout_left> left(values, 3);
  static_assert(
      std::is_same_v<decltype(knd::asarray<knd::host>(left)), knd::host_array<const int>>);
  EXPECT_NUMPY(knd::asarray<knd::host>(left), "np.int32([[0, 2, 4], [1, 3, 5]])");
  const Kokkos::layout_stride::mapping<extents> steps(extents(2), std::array{2, 5});
  EXPECT_NUMPY(knd::asarray<knd::host>(Kokkos::mdspan(&values[0], steps)),
               "np.int32([[0, 5], [2, 7]])");
  const Kokkos::mdspan<int, Kokkos::extents<int>> scalar(values + 4);
  EXPECT_NUMPY(knd::asarray<knd::host>(scalar), "np.int32(4)");
  EXPECT_EQ(knd::asarray<knd::host>(Kokkos::mdspan<int, extents>()).shape(), knd::shape(2, 0));
}

TEST(Mdspans, OfAViewOrAnArrayAreShared) {
  const Kokkos::View<int**> view("user", 2, 3);
  const auto shared = knd::asarray<knd::device>(view.to_mdspan());
  EXPECT_EQ(shared.data(), view.data());
  EXPECT_EQ(shared.strides(), knd::asarray(view).strides());
  for (const auto& a : test::layouts(test::sample<int>({2, 3}))) {
    EXPECT_NUMPY(knd::asarray<knd::device>(a.mdspan<2>()), "a", a);
    EXPECT_EQ(knd::asarray<knd::device>(a.mdspan<2>()).data(), a.data());
  }
  const auto kept = knd::asarray<knd::device>(knd::full<int>(1000, 6).mdspan<1>());
  EXPECT_NE(kept.data(), knd::zeros<int>(1000).data());
  EXPECT_THAT(kept.to_vector(), testing::Each(6));
}

TEST(Mdspans, KeepTheirHandleAndFollowTheirAccessor) {
  const std::shared_ptr<int[]> values(new int[6]{0, 1, 2, 3, 4, 5});
  const auto a = knd::asarray<knd::host>(other_mdspan{{values, values.get()}});
  EXPECT_THAT(a.to_vector(), ElementsAre(0, 2, 4));
  EXPECT_EQ(&a(2), &every_second().access({values, values.get()}, 2));
  EXPECT_EQ(values.use_count(), 2);
}

TEST(Pointers, TakeAShapeAndStrides) {
  int values[] = {0, 1, 2, 3, 4, 5};
  EXPECT_NUMPY(knd::asarray<knd::host>(values, {2, 3}), "np.int32([[0, 1, 2], [3, 4, 5]])");
  EXPECT_NUMPY(knd::asarray<knd::host>(values + 5, {2, 2}, {-1, -2}), "np.int32([[5, 3], [4, 2]])");
  EXPECT_NUMPY(knd::asarray<knd::host>(values, {2, 2}, {0, 1}), "np.int32([[0, 1], [0, 1]])");
  EXPECT_NUMPY(knd::asarray<knd::host>(values + 1, 2, 0), "np.int32([1, 1])");
  EXPECT_NUMPY(knd::asarray<knd::host>(values + 2, {}), "np.int32(2)");
  knd::asarray<knd::host>(values, 3, 2) = 9;
  EXPECT_THAT(values, ElementsAre(9, 1, 9, 3, 9, 5));

  const auto a = test::numpy<int>("np.arange(6)");
  knd::asarray<knd::device>(a.data(), {3, 2})(_, 1) = 0;
  EXPECT_THAT(a.to_vector(), ElementsAre(0, 0, 2, 0, 4, 0));
}

TEST(Pointers, KeepTheirOwnerForArraysViewsAndMdspans) {
  auto values = std::make_shared<std::vector<int>>(6, 7);
  const std::weak_ptr<const void> alive = values;
  auto a = knd::asarray<knd::host>(values->data(), {2, 3}, std::move(values));
  auto view = a.view<2>();
  auto span = std::optional(a.mdspan<2>());
  a = knd::host_array<int>();
  view = {};
  EXPECT_EQ((*span)(1, 2), 7);
  EXPECT_FALSE(alive.expired());
  span.reset();
  EXPECT_TRUE(alive.expired());

  auto unique = std::make_unique<int[]>(4);
  EXPECT_NUMPY(knd::asarray<knd::host>(unique.get(), 4, std::move(unique)),
               "np.zeros(4, np.int32)");
}

TEST(Pointers, OutliveQueuedWork) {
  const auto memory = knd::zeros<int>(1000);
  const auto fill = [&](const std::shared_ptr<const void>& owner) {
    return test::watch([&] { knd::asarray<knd::device>(memory.data(), 1000, owner) = 1; }).waits;
  };
  EXPECT_THAT(fill(nullptr), testing::IsEmpty());
  EXPECT_THAT(fill(std::make_shared<int>()), testing::Contains("knd::release_owner"));
}

TEST(Pointers, AreChecked) {
  using complex = Kokkos::complex<double>;
  alignas(complex) std::byte bytes[3 * sizeof(complex)] = {};
  auto* const odd = reinterpret_cast<complex*>(bytes + alignof(complex) / 2);
  EXPECT_KND_ERROR(value_error, "is not aligned", knd::asarray<knd::host>(odd, 2));
  const Kokkos::View<complex*, Kokkos::HostSpace> unmanaged(odd, 2);
  EXPECT_KND_ERROR(value_error, "is not aligned", knd::asarray(unmanaged));

  int* const none = nullptr;
  int one = 0;
  constexpr knd::index_t huge = std::numeric_limits<knd::index_t>::max();
  EXPECT_EQ(knd::asarray<knd::host>(none, {0, 3}).shape(), knd::shape(0, 3));
  EXPECT_KND_ERROR(value_error, "null pointer", knd::asarray<knd::host>(none, 1));
  EXPECT_KND_ERROR(shape_error, "negative extent", knd::asarray<knd::host>(&one, -1));
  EXPECT_KND_ERROR(shape_error, "differ in rank", knd::asarray<knd::host>(&one, {1, 1}, 1));
  EXPECT_KND_ERROR(shape_error, "overflows", knd::asarray<knd::host>(&one, huge));
  EXPECT_KND_ERROR(shape_error, "overflows", knd::asarray<knd::host>(&one, 3, -huge / 4));
  EXPECT_EQ(knd::asarray<knd::host>(&one, 1, huge).item(), 0);
}

}  // namespace
