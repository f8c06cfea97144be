// Indices that have passed their check are not checked again, unless they may have changed.
#include "indexing/spaces.hpp"

namespace {

using knd::_, knd::slice;

template <class Space>
class Rechecks : public testing::Test {
 protected:
  knd::array<float, Space> a = knd::zeros<float, Space>({10});
  knd::array<std::int64_t, Space> i = knd::arange<std::int64_t, Space>(10);
};
TYPED_TEST_SUITE(Rechecks, test::both_engines);

TYPED_TEST(Rechecks, TheSameIndicesMakeNoOneWait) {
  this->a(this->i).eval();
  const test::events seen = test::watch([&] { this->a(this->i).eval(); });
  EXPECT_THAT(seen.kernels, testing::ElementsAre("knd::gather"));
  EXPECT_THAT(seen.waits, testing::IsEmpty());
}

TYPED_TEST(Rechecks, AnotherExtentOrViewIsChecked) {
  const auto shorter = this->a(slice(5));
  this->a(this->i).eval();
  shorter(this->i(slice(5))).eval();
  EXPECT_KND_ERROR(index_error, "index 5", shorter(this->i));
  EXPECT_KND_ERROR(index_error, "index 5", shorter(this->i(slice(1, 6))));
  EXPECT_KND_ERROR(index_error, "index 6", shorter(this->i(slice(_, _, 2))));
}

TYPED_TEST(Rechecks, AWriteOrReusedMemoryIsNoticed) {
  this->a(this->i).eval();
  this->i(slice(3, 4)) = 10;
  EXPECT_KND_ERROR(index_error, "index 10", this->a(this->i));
  this->a(this->i % 10).eval();
  EXPECT_KND_ERROR(index_error, "index 10", this->a(this->i % 11));
}

TYPED_TEST(Rechecks, MemoryThatTheUserCanWriteIsAlwaysChecked) {
  const auto view = this->i.template view<1, Kokkos::LayoutRight>();
  this->a(this->i).eval();
  Kokkos::deep_copy(view, 11);
  EXPECT_KND_ERROR(index_error, "index 11", this->a(this->i));
}

TEST(HostRechecks, SoIsMemoryThatAReferenceReaches) {
  const auto a = knd::zeros<float, knd::host>({10});
  const auto i = knd::arange<int, knd::host>(10);
  int& third = i(3);
  a(i).eval();
  third = 12;
  EXPECT_KND_ERROR(index_error, "index 12", a(i));
}

}  // namespace
