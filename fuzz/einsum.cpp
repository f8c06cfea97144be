// Any string is refused with a knd::error, or gives labels that fit the operands.
#include <algorithm>
#include <knd/core/error.hpp>

#include "linalg/subscripts.hpp"
#include "require.hpp"

namespace {

using namespace knd::detail::linalg;
using knd::index_t, knd::shape;

/// Each digit is an extent, and each other character starts a shape.
std::vector<shape> shapes_in(std::string_view text) {
  std::vector<shape> shapes(1);
  for (const char c : text) {
    if (c < '0' || c > '9') {
      shapes.emplace_back();
    } else if (shapes.back().size() < knd::max_rank) {
      shapes.back().push_back(c - '0');
    }
  }
  return shapes;
}

void check(const einsum_labels& parsed, const std::vector<shape>& shapes) {
  REQUIRE(parsed.inputs.size() == shapes.size());
  bool used[label_count] = {};
  for (std::size_t k = 0; k < shapes.size(); ++k) {
    REQUIRE(parsed.inputs[k].size() == shapes[k].size());
    for (int axis = 0; axis < shapes[k].size(); ++axis) {
      const index_t label = parsed.inputs[k][axis];
      REQUIRE(shapes[k][axis] == parsed.extent[label] || shapes[k][axis] == 1);
      used[label] = true;
    }
  }
  for (const index_t label : parsed.output) {
    REQUIRE(used[label] && std::ranges::count(parsed.output, label) == 1);
  }
}

}  // namespace

// The input is as "ij,jk->ik;23,34".
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string_view text(data, size);
  const std::size_t end = text.find(';');
  const std::vector<shape> shapes = shapes_in(end == text.npos ? "" : text.substr(end + 1));
  try {
    check(parse_subscripts(text.substr(0, end), shapes), shapes);
  } catch (const knd::error&) {  // a refusal is a right answer
  }
  return 0;
}
