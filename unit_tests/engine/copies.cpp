#include <knd/array/array.hpp>

#include "engine/reference.hpp"
#include "support/spaces.hpp"

namespace {

using namespace knd::detail;

backend& random_backend(std::mt19937& random) {
  return random() % 2 == 0 ? host_backend() : backend_of<test::kernel_space>();
}

int random_itemsize(std::mt19937& random) {
  constexpr int sizes[] = {1, 2, 4, 4, 8, 16, 3, 12, 24, 32};
  return sizes[random() % std::size(sizes)];
}

strided random_items(int itemsize, const knd::shape& extents, std::mt19937& random) {
  std::vector<unsigned char> bytes(static_cast<std::size_t>(element_count(extents, "") * itemsize));
  for (unsigned char& byte : bytes) byte = static_cast<unsigned char>(random());
  const strided dense = copy_from_host(random_backend(random), itemsize, extents, bytes.data());
  EXPECT_TRUE(
      std::ranges::equal(test::plain_bytes(dense, extents), std::as_bytes(std::span(bytes))));
  return test::scattered(dense, random);
}

TEST(Copies, MoveItemsOfAnySizeBetweenAnyLayoutsAndSpaces) {
  for (int n = 0; n < test::case_count(600); ++n) {
    std::mt19937 random(static_cast<unsigned>(n));
    const int itemsize = random_itemsize(random);
    const knd::shape extents = test::random_shape(random, n % 10 == 0 ? 400000 / itemsize : 3000);
    const strided source =
        random_items(itemsize, test::random_broadcastable(extents, random), random);
    const strided target = random_items(itemsize, extents, random);
    const auto expected = test::plain_bytes(source, extents);

    copy_into(target, source, "test");
    ASSERT_TRUE(test::plain_bytes(target, extents) == expected) << "case " << n << ", " << extents;
    ASSERT_TRUE(test::plain_bytes(copy_of(source, random_backend(random)), extents) == expected)
        << n;
    std::vector<std::byte> read(expected.size());
    read_elements(target, read.data());
    ASSERT_TRUE(read == expected) << "case " << n << ", " << extents;
  }
}

TEST(Copies, FillItemsOfAnySize) {
  for (int n = 0; n < test::case_count(300); ++n) {
    std::mt19937 random(static_cast<unsigned>(n));
    const int itemsize = random_itemsize(random);
    const knd::shape extents = test::random_shape(random, 5000);
    const strided target = random_items(itemsize, extents, random);
    const strided value = copy_of(random_items(itemsize, {}, random), host_backend());

    fill(target, value.data);
    ASSERT_TRUE(test::plain_bytes(target, extents) == test::plain_bytes(value, extents)) << n;
  }
}

TEST(Overlap, IsExactForSlicesOfOneArray) {
  const strided whole = allocate(host_backend(), 1, {7, 8, 9}, "test");
  int overlapping = 0;
  for (int n = 0; n < test::case_count(2000); ++n) {
    std::mt19937 random(static_cast<unsigned>(n));
    const auto part = [&] {
      const auto range = [&] {
        return knd::slice(random() % 4, 4 + random() % 6, 1 + random() % 3);
      };
      const subscript parts[] = {range(), range(), range()};
      return subscripted(whole, parts);
    };
    const strided a = part();
    const strided b = part();
    fill(whole, "\0");
    fill(a, "\1");
    const auto seen = test::plain_bytes(b, b.extents);
    const bool expected = std::ranges::count(seen, std::byte{1}) > 0;
    ASSERT_EQ(may_overlap(a, b), expected) << "case " << n;
    overlapping += expected ? 1 : 0;
  }
  EXPECT_GT(overlapping, 100);
}

}  // namespace
