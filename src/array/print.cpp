// Lays an array out in brackets and lines, as NumPy's print does.
#include <algorithm>
#include <knd/core/rearrange.hpp>
#include <knd/engine/run.hpp>
#include <ostream>

#include "array/format.hpp"
#include "core/recorder.hpp"

namespace knd::detail {
namespace {

constexpr index_t most_in_full = 1000;
constexpr index_t edge_items = 3;
constexpr index_t line_width = 75;

shape shown_extents(const strided& a) {
  shape shown = a.extents;
  for (int axis = 0; a.size() > most_in_full && axis < a.rank(); ++axis) {
    if (shown[axis] > 2 * edge_items) shown[axis] = 2 * edge_items;
  }
  return shown;
}

strided edge(const strided& a, int axis, bool last) {
  return narrowed(a, axis, last ? a.extents[axis] - edge_items : 0, edge_items);
}

// Only the corners that are shown leave the device.
void fetch_edges(const strided& shown, const strided& a) {
  for (int axis = 0; axis < a.rank(); ++axis) {
    if (shown.extents[axis] == a.extents[axis]) continue;
    for (const bool last : {false, true}) fetch_edges(edge(shown, axis, last), edge(a, axis, last));
    return;
  }
  copy_into(shown, a, "print");
}

struct page {
  void add_block(int axis) {
    text += '[';
    for (index_t i = 0; i < shown[axis]; ++i) {
      if (i == edge_items && shown[axis] != extents[axis]) add_word("...", axis, false);
      if (axis + 1 == extents.size()) {
        add_word(*next++, axis, i == 0);
      } else {
        if (i > 0) break_line(axis);
        add_block(axis + 1);
      }
    }
    text += ']';
  }

  // Each further axis within adds a blank line.
  void break_line(int axis) {
    text.append(static_cast<std::size_t>(std::max(extents.size() - axis - 1, 1)), '\n');
    line_start = std::ssize(text);
    text.append(static_cast<std::size_t>(axis) + 1, ' ');
  }

  void add_word(const std::string& word, int axis, bool first) {
    if (!first) {
      // Every line keeps room for all the closing brackets.
      const index_t end = std::ssize(text) - line_start + 1 + std::ssize(word) + extents.size();
      if (axis + 1 == extents.size() && end <= line_width) {
        text += ' ';
      } else {
        text.erase(text.find_last_not_of(' ') + 1);
        break_line(axis);
      }
    }
    text += word;
  }

  const shape &extents, &shown;
  const std::string* next;
  std::string text = {};
  index_t line_start = 0;
};

}  // namespace

std::ostream& print(std::ostream& out, const strided& a, dtype type) {
  refuse_wait("print");
  if (a.size() == 0) return out << "[]";
  const strided shown = allocate(host_backend(), a.itemsize, shown_extents(a), "print");
  fetch_edges(shown, a);
  if (a.rank() == 0) return out << format_scalar(type, shown.data);
  const heap_vector<std::string> words = format_elements(type, shown.data, shown.size());
  page lines{a.extents, shown.extents, words.data()};
  lines.add_block(0);
  return out << lines.text;
}

}  // namespace knd::detail
