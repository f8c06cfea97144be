// Reads an einsum string, and checks it against the operands.
#include "linalg/subscripts.hpp"

#include <algorithm>
#include <knd/core/error.hpp>
#include <string>

namespace knd::detail::linalg {
namespace {

template <class Error = value_error, class... Parts>
[[noreturn]] void refuse(std::string_view subscripts, const Parts&... parts) {
  constexpr std::size_t most_shown = 80;
  fail<Error>("einsum", "in \"", subscripts.substr(0, most_shown), "\", ", parts...);
}

bool is_letter(index_t c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

std::string label_name(index_t label) {
  return is_letter(label) ? std::string{'\'', static_cast<char>(label), '\''} : "an axis of '...'";
}

/// The text for one array.
struct term_text {
  term_text(std::string_view text, std::string_view subscripts) {
    for (std::size_t i = 0; i < text.size(); ++i) {
      if (is_letter(text[i])) {
        if (letters.size() == max_rank) refuse(subscripts, "a term has more than 16 subscripts");
        letters.push_back(text[i]);
      } else if (text.substr(i).starts_with("...")) {
        if (has_ellipsis()) refuse(subscripts, "a term has more than one '...'");
        ellipsis = letters.size();
        i += 2;
      } else if (text[i] != ' ') {
        refuse(subscripts, "'", text[i], "' is no subscript; use letters, '...' and one '->'");
      }
    }
  }

  bool has_ellipsis() const { return ellipsis >= 0; }

  /// With this many axes in place of the ellipsis.
  shape labels(int hidden) const {
    shape all = letters;
    for (int label = 0; label < hidden; ++label) all.insert(ellipsis, label);
    return all;
  }

  shape letters;
  int ellipsis = -1;
};

void note_extents(einsum_labels& parsed, const shape& labels, const shape& extents,
                  std::string_view subscripts) {
  for (int axis = 0; axis < labels.size(); ++axis) {
    const auto first = static_cast<int>(std::ranges::find(labels, labels[axis]) - labels.begin());
    index_t& known = parsed.extent[labels[axis]];
    // An axis of length 1 broadcasts against another operand's, but not along a diagonal.
    const index_t other = first < axis ? extents[first] : known;
    if (other != extents[axis] && (first < axis || (known != 1 && extents[axis] != 1))) {
      refuse<shape_error>(subscripts, label_name(labels[axis]), " has lengths ", other, " and ",
                          extents[axis], "; the second is in shape ", extents);
    }
    if (known == 1) known = extents[axis];
  }
}

}  // namespace

einsum_labels parse_subscripts(std::string_view subscripts, std::span<const shape> operands) {
  const std::size_t arrow = subscripts.find("->");
  std::string_view inputs = subscripts.substr(0, arrow);
  if (const auto terms = std::ranges::count(inputs, ',') + 1; terms != std::ssize(operands)) {
    refuse(subscripts, "the number of terms is ", terms, ", but that of operands is ",
           operands.size());
  }

  einsum_labels parsed;
  std::ranges::fill(parsed.extent, 1);
  int uses[label_count] = {};
  int most_hidden = 0;
  for (const shape& operand : operands) {
    const std::string_view text = inputs.substr(0, inputs.find(','));
    inputs.remove_prefix(std::min(text.size() + 1, inputs.size()));
    const term_text term(text, subscripts);
    const int hidden = operand.size() - term.letters.size();
    if (hidden < 0 || (hidden > 0 && !term.has_ellipsis())) {
      refuse<shape_error>(subscripts, "the term \"", text, "\" does not fit shape ", operand);
    }
    most_hidden = std::max(most_hidden, hidden);
    for (const index_t letter : term.letters) ++uses[letter];
    note_extents(parsed, parsed.inputs.emplace_back(term.labels(hidden)), operand, subscripts);
  }

  const bool implicit = arrow == std::string_view::npos;
  term_text output(implicit ? "..." : subscripts.substr(arrow + 2), subscripts);
  for (int label = 0; implicit && label < label_count; ++label) {
    if (uses[label] == 1) output.letters.push_back(label);
  }
  if (most_hidden > 0 && !output.has_ellipsis()) {
    refuse(subscripts, "the output needs a '...' for the axes that the inputs' stand for");
  }
  for (const index_t letter : output.letters) {
    if (uses[letter] == 0) refuse(subscripts, "no input has the output's ", label_name(letter));
    if (std::ranges::count(output.letters, letter) > 1) {
      refuse(subscripts, "the output repeats ", label_name(letter));
    }
  }
  parsed.output = output.labels(most_hidden);
  return parsed;
}

}  // namespace knd::detail::linalg
