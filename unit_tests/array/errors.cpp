#include "support/errors.hpp"

#include <knd/array.hpp>

namespace {

using knd::_, knd::ellipsis, knd::newaxis, knd::slice;
using testing::ElementsAre;

class Errors : public testing::Test {
 protected:
  void TearDown() override { EXPECT_THAT(a.to_vector(), ElementsAre(1, 2, 3, 4, 5, 6)); }

  knd::array<float> a{{1, 2, 3}, {4, 5, 6}};
};

TEST_F(Errors, NameMismatchedShapes) {
  EXPECT_KND_ERROR(shape_error, "knd::add: shapes (2, 3) and (3, 2)", a += knd::transpose(a));
  EXPECT_KND_ERROR(shape_error, "shape (2,) into shape (3,)", a[0] = a(_, 0));
  EXPECT_KND_ERROR(shape_error, "shape (2, 3) into shape (3,)", a[0] += a);
  EXPECT_KND_ERROR(shape_error, "(2, 3) cannot become (4, -1)", knd::reshape(a, {4, -1}));
  EXPECT_KND_ERROR(shape_error, "more than one unknown", knd::reshape(a, {-1, -1}));
  EXPECT_KND_ERROR(shape_error, "knd::item: shape (2, 3)", a.item());
  EXPECT_KND_ERROR(shape_error, "exactly one element", static_cast<bool>(a));
  EXPECT_KND_ERROR(shape_error, "ragged", knd::array<float>{{1, 2}, {3}});
}

TEST_F(Errors, NameBadAxesAndIndices) {
  EXPECT_KND_ERROR(index_error, "knd::sum: axis 2 is out of bounds", knd::sum(a, 2));
  EXPECT_KND_ERROR(index_error, "axis 0 is repeated", knd::sum(a, {0, -2}));
  EXPECT_KND_ERROR(index_error, "not all those of shape (2, 3)", knd::transpose(a, 0));
  EXPECT_KND_ERROR(index_error, "axis -3", a.shape(-3));
  EXPECT_KND_ERROR(index_error, "index 3 is out of bounds for axis 1", a(0, 3) = 0);
  EXPECT_KND_ERROR(index_error, "index -3", a(-3, _) = 0);
  EXPECT_KND_ERROR(index_error, "out of bounds", a[SIZE_MAX] = 0);
  EXPECT_KND_ERROR(index_error, "3 indices are too many", a(_, _, _));
  EXPECT_KND_ERROR(index_error, "a[i] gives a sub-array", a(0) = 0);
  EXPECT_KND_ERROR(index_error, "one ellipsis", a(ellipsis, ellipsis));
}

TEST_F(Errors, NameBadValues) {
  EXPECT_KND_ERROR(value_error, "step cannot be zero", a(slice(_, _, 0)) = 0);
  EXPECT_KND_ERROR(value_error, "step cannot be zero", knd::arange(0, 5, 0));
  EXPECT_KND_ERROR(value_error, "axis 0 of shape (0, 3) is empty", knd::max(a(slice(0)), 0));
  EXPECT_KND_ERROR(value_error, "300 is out of bounds for uint8", knd::full<std::uint8_t>(1, 300));
}

TEST_F(Errors, RefuseShapesPastTheLimits) {
  EXPECT_KND_ERROR(shape_error, "limit of 16 axes", knd::reshape(a, std::vector<int>(17, 1)));
  EXPECT_KND_ERROR(shape_error, "limit of 16 axes", knd::empty(std::vector<int>(16, 1))(newaxis));
  EXPECT_KND_ERROR(shape_error, "negative extent", knd::empty({2, -1}));
  EXPECT_KND_ERROR(shape_error, "overflows", knd::empty({1LL << 32, 0, 1LL << 32}));
  EXPECT_KND_ERROR(shape_error, "overflows", knd::empty(1LL << 61));
  EXPECT_KND_ERROR(shape_error, "overflows", knd::arange(INT64_MIN, INT64_MAX));
}

#ifndef __SANITIZE_ADDRESS__  // it aborts on such a request
TEST_F(Errors, ReportTheBytesThatCouldNotBeAllocated) {
  EXPECT_KND_ERROR(memory_error, "1152921504606846976 bytes", knd::empty<char>(1LL << 60));
  EXPECT_EQ(knd::sum(a).item(), 21);
}
#endif

TEST_F(Errors, RefuseWritesThatWouldBeLost) {
  EXPECT_KND_ERROR(usage_error, "temporary copy", knd::copy(a) = 0);
  EXPECT_KND_ERROR(usage_error, "temporary copy", knd::copy(a) += a);
  EXPECT_KND_ERROR(usage_error, "temporary copy",
                   knd::reshape(knd::transpose(a), -1)(slice(2)) = 0);
  EXPECT_KND_ERROR(usage_error, "temporary copy", knd::copy(a)[0](1) = 0);
  EXPECT_KND_ERROR(usage_error, "temporary copy", knd::fill(knd::copy(a), 0));
  auto wrapped = knd::asarray(Kokkos::View<float*>("user", 3));
  EXPECT_KND_ERROR(usage_error, "assign()", wrapped = wrapped + wrapped);
  const knd::array<float> repeated(knd::detail::broadcast(a[0].untyped(), {2, 3}, "test"));
  EXPECT_KND_ERROR(usage_error, "broadcast", repeated.assign(a));
  EXPECT_KND_ERROR(usage_error, "broadcast", repeated += repeated);
}

TEST(Laziness, AWriteToAnOperandMakesTheExpressionStale) {
  const knd::array<float> a{{1, 2}, {3, 4}};
  const auto first_column = a(_, 0) + a(_, 0);
  a(_, 1) = 0;
  EXPECT_THAT(first_column.to_vector(), ElementsAre(2, 6));
  a(1, 0) = 0;
  EXPECT_KND_ERROR(usage_error, "eval()", first_column.eval());
  EXPECT_KND_ERROR(usage_error, "stale", a(_, 1) = first_column);
  EXPECT_THAT(a.to_vector(), ElementsAre(1, 0, 0, 0));
}

TEST(Laziness, TwoWrappersOfOneViewSeeEachOthersWrites) {
  const Kokkos::View<float*> view("user", 3);
  const auto twice = knd::asarray(view) + knd::asarray(view);
  knd::asarray(view) = 1;
  EXPECT_KND_ERROR(usage_error, "stale", twice.eval());
}

TEST(Laziness, ExpressionsAndViewsOwnTheirOperands) {
  const auto sum = [] {
    const auto t = knd::arange<float>(4);
    return t + t;
  }();
  const auto view = knd::arange<float>(10)(slice(2, _))(slice(_, _, 3));
  const auto junk = {knd::full<float>(4, 99), knd::full<float>(10, 99)};
  EXPECT_THAT(sum.to_vector(), ElementsAre(0, 2, 4, 6));
  EXPECT_THAT(view.to_vector(), ElementsAre(2, 5, 8));
  EXPECT_EQ(junk.begin()->size(), 4);
}

TEST(Lifetime, ArraysMayOutliveKokkosButNotBeUsedThen) {
  const auto outlive = [] {
    static const auto kept = knd::ones<float>(3);
    Kokkos::finalize();
    try {
      kept += kept;
    } catch (const knd::usage_error& error) {
      std::fputs(error.what(), stderr);
    }
    std::exit(0);
  };
  EXPECT_EXIT(outlive(), testing::ExitedWithCode(0), "after Kokkos::finalize");
}

}  // namespace
