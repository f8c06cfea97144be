#include <linalg/cases.hpp>

namespace test {
namespace {

struct einsum_case {
  std::string subscripts;
  std::vector<knd::shape> shapes;
};

const einsum_case cases[] = {
    {"", {{}}},
    {"ij", {{3, 4}}},
    {"ji", {{3, 4}}},
    {"aB", {{3, 4}}},
    {"ii", {{4, 4}}},
    {"ii->i", {{4, 4}}},
    {"iji->ji", {{3, 2, 3}}},
    {"iii->i", {{3, 3, 3}}},
    {"ijk->j", {{2, 3, 4}}},
    {"...ii->...i", {{2, 1, 3, 3}}},
    {"i...j->j...", {{2, 3, 4, 5}}},
    {"ij->", {{0, 3}}},
    {"ij->i", {{3, 1}}},
    {"i,i", {{5}, {5}}},
    {"i,i", {{5}, {1}}},
    {"i,j", {{5}, {3}}},
    {",ij", {{}, {2, 3}}},
    {" ij , jk -> ik ", {{20, 18}, {18, 19}}},
    {"ij,kj->ki", {{20, 18}, {19, 18}}},
    {"ij,ji->", {{4, 5}, {5, 4}}},
    {"ij,ij->i", {{4, 5}, {4, 5}}},
    {"ij,ij->ji", {{4, 5}, {1, 5}}},
    {"ij,j", {{20, 18}, {18}}},
    {"ijk,ik->j", {{3, 4, 5}, {3, 5}}},
    {"ik,ijk->j", {{3, 5}, {3, 4, 5}}},
    {"ij,kl->ik", {{2, 3}, {4, 5}}},
    {"bij,bjk->bik", {{3, 18, 17}, {3, 17, 19}}},
    {"bqhd,bkhd->bhqk", {{2, 5, 3, 18}, {2, 4, 3, 18}}},
    {"abcd,dbef->fcea", {{2, 3, 4, 6}, {6, 3, 2, 5}}},
    {"...ij,...jk", {{2, 1, 3, 4}, {5, 4, 2}}},
    {"i...,i...->...", {{3, 4, 1}, {3, 5}}},
    {"ij,jk", {{2, 0}, {0, 3}}},
    {"ij,jk", {{0, 2}, {2, 3}}},
    {"ij,jk", {{2, 1}, {0, 3}}},
    {"i,ij,j", {{4}, {4, 5}, {5}}},
    {"i,i,i->i", {{4}, {4}, {4}}},
    {"ij,jk,ki", {{3, 4}, {4, 5}, {5, 3}}},
    {"i,j,k->kji", {{2}, {3}, {4}}},
    {"bi,oij,bj->bo", {{6, 3}, {2, 3, 4}, {6, 4}}},
    {"ab,cd,bc,de->ae", {{2, 3}, {4, 5}, {3, 4}, {5, 2}}},
    {"ia,ib,ic,abc->", {{3, 2}, {3, 4}, {3, 2}, {2, 4, 2}}},
    // NumPy refuses these too.
    {"ij", {{3}}},
    {"i", {{3, 4}}},
    {"i,i", {{3}}},
    {"i", {{3}, {3}}},
    {"i,i", {{3}, {4}}},
    {"ii", {{3, 1}}},
    {"i->j", {{3}}},
    {"i->ii", {{3}}},
    {"i->i->i", {{3}}},
    {"i-i", {{3}}},
    {"i1", {{3, 3}}},
    {"..i", {{3}}},
    {"......", {{3}}},
    {"...i->i", {{2, 3}}},
    {"...,...", {{2}, {3}}},
};

template <class Array>
Array einsum_of(const std::string& subscripts, const std::vector<Array>& x) {
  if (x.size() == 1) return knd::einsum(subscripts, x[0]);
  if (x.size() == 2) return knd::einsum(subscripts, x[0], x[1]);
  if (x.size() == 3) return knd::einsum(subscripts, x[0], x[1], x[2]);
  return knd::einsum(subscripts, x[0], x[1], x[2], x[3]);
}

template <class T>
void check_cases(std::size_t layout_count) {
  for (const auto& [subscripts, shapes] : cases) {
    for (std::size_t layout = 0; layout < layout_count; ++layout) {
      std::vector<knd::array<T>> x;
      for (const knd::shape& extents : shapes) {
        const auto all = layouts(whole<T>(extents, static_cast<unsigned>(x.size())));
        x.push_back(all[layout * (x.size() + 1) % all.size()]);
      }
      const std::string text = subscripts;
      EXPECT_NUMPY(einsum_of(text, x), "np.einsum(text, *x)", text, x);
    }
  }
}

TEST(Einsum, AgreesWithNumpy) {
  check_cases<double>(3);
  check_cases<complex128>(1);
  check_cases<std::int8_t>(1);
}

TEST(Einsum, MixedTypesAndExpressions) {
  const auto a = whole<float>({3, 4});
  const auto b = whole<std::int8_t>({4, 2});
  EXPECT_NUMPY(knd::einsum("ij,jk", a + 1, b), "np.einsum('ij,jk', a + 1, b)", a, b);
}

TEST(Einsum, AnEmptySumIsZeroEvenBesideInfinity) {
  const auto none = whole({0}), x = knd::full({2}, std::numeric_limits<double>::infinity());
  EXPECT_NUMPY(knd::einsum("i,j->j", none, x), "np.einsum('i,j->j', none, x)", none, x);
}

TEST(Einsum, ContractsInACheapOrder) {
  // From the left, the first product would take 32 TiB.
  const knd::index_t n = 1 << 21;
  const auto tall = knd::broadcast_to(knd::ones({}), {n, 2});
  const auto total = knd::einsum("ij,kj,k,i->", tall, tall, tall(knd::_, 0), tall(knd::_, 0));
  EXPECT_EQ(total.item(), 2.0 * n * n);
}

TEST(Einsum, NeverReturnsAView) {
  const auto a = whole({3, 3});
  EXPECT_NE(knd::einsum("ii->i", a).data(), a.data());
}

TEST(Einsum, NamesTheFault) {
  const auto a = whole({2, 3});
  EXPECT_KND_ERROR(value_error, "knd::einsum: in \"i$\", '$' is no subscript",
                   knd::einsum("i$", a));
  EXPECT_KND_ERROR(value_error, "terms is 2, but that of operands is 1", knd::einsum("ij,j", a));
  EXPECT_KND_ERROR(value_error, "no input has the output's 'k'", knd::einsum("ij->k", a));
  EXPECT_KND_ERROR(value_error, "the output repeats 'i'", knd::einsum("ij->ii", a));
  EXPECT_KND_ERROR(value_error, "the output needs a '...'", knd::einsum("...j->j", a));
  EXPECT_KND_ERROR(value_error, "more than 16", knd::einsum(std::string(100000, 'i'), a));
  EXPECT_KND_ERROR(shape_error, "\"ijk\" does not fit shape (2, 3)", knd::einsum("ijk", a));
  EXPECT_KND_ERROR(shape_error, "'j' has lengths 3 and 2", knd::einsum("ij,jk", a, a));
}

}  // namespace
}  // namespace test
