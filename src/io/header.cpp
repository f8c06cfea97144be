#include "io/header.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <string_view>

namespace knd::detail {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr index_t longest_header = index_t{1} << 20;
constexpr bool native_is_big = std::endian::native == std::endian::big;

struct type_code {
  std::string_view code;
  dtype type;
};

constexpr type_code type_codes[] = {
    {"b1", dtype_of<bool>},           {"i1", dtype_of<std::int8_t>},
    {"i2", dtype_of<std::int16_t>},   {"i4", dtype_of<std::int32_t>},
    {"i8", dtype_of<std::int64_t>},   {"u1", dtype_of<std::uint8_t>},
    {"u2", dtype_of<std::uint16_t>},  {"u4", dtype_of<std::uint32_t>},
    {"u8", dtype_of<std::uint64_t>},  {"f2", {kind::floating, true, 2}},
    {"f4", dtype_of<float>},          {"f8", dtype_of<double>},
    {"c8", {kind::complex, true, 8}}, {"c16", {kind::complex, true, 16}}};

// A file's own text, made fit for a message.
std::string excerpt(std::string_view text) {
  std::string shown(text.substr(0, 24));
  std::replace_if(shown.begin(), shown.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
  return in_quotes(shown);
}

const char* foreign_kind(std::string_view code) {
  if (code.starts_with('O')) return "pickled Python objects";
  if (code.starts_with('S') || code.starts_with('U')) return "strings";
  if (code.starts_with('M') || code.starts_with('m')) return "dates or time spans";
  if (code.starts_with('V')) return "structured data";
  return code == "f16" || code == "c32" ? "long doubles" : "elements of an unknown type";
}

class dictionary_parser {
 public:
  dictionary_parser(std::string_view text, const subject& about) : rest_(text), about_(about) {}

  npy_header parse() {
    bool has_type = false, has_order = false, has_shape = false;
    expect("{");
    while (!accept("}")) {
      const std::string_view key = string();
      expect(":");
      if (key == "descr") {
        has_type = true;
        type();
      } else if (key == "fortran_order") {
        has_order = true;
        header_.order = boolean() ? order::f : order::c;
      } else if (key == "shape") {
        has_shape = true;
        extents();
      } else {
        about_.refuse("has a malformed header: the key ", excerpt(key), " is unknown");
      }
      if (!next_is("}")) expect(",");
    }
    skip_blanks();
    if (!rest_.empty()) malformed("its end");
    if (!has_type || !has_order || !has_shape) {
      about_.refuse("has a malformed header: it lacks descr, fortran_order or shape");
    }
    return header_;
  }

 private:
  [[noreturn]] void malformed(std::string_view expected) const {
    about_.refuse("has a malformed header: expected ", expected, " at ", excerpt(rest_));
  }

  void skip_blanks() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  bool next_is(std::string_view token) {
    skip_blanks();
    return rest_.starts_with(token);
  }

  bool accept(std::string_view token) {
    const bool found = next_is(token);
    if (found) rest_.remove_prefix(token.size());
    return found;
  }

  void expect(std::string_view token) {
    if (!accept(token)) malformed(token);
  }

  std::string_view string() {
    accept("u");  // Python 2
    const auto end = next_is("'") || next_is("\"") ? rest_.find(rest_[0], 1) : rest_.npos;
    if (end == rest_.npos) malformed("a string");
    const std::string_view text = rest_.substr(1, end - 1);
    rest_.remove_prefix(end + 1);
    return text;
  }

  bool boolean() {
    if (accept("True")) return true;
    if (!accept("False")) malformed("True or False");
    return false;
  }

  void type() {
    if (next_is("[") || next_is("(")) about_.refuse("holds structured data, not plain numbers");
    const std::string_view descr = string();
    const std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
    const auto* const known = std::ranges::find(type_codes, code, &type_code::code);
    if (known == std::end(type_codes)) {
      about_.refuse("holds ", foreign_kind(code), " (", excerpt(descr), "), which knd cannot read");
    }
    header_.dtype = known->type;
    header_.big_endian = descr[0] == '>' || (descr[0] != '<' && native_is_big);
  }

  void extents() {
    header_.shape = shape();
    expect("(");
    index_t room = most_file_elements;
    while (!accept(")")) {
      index_t extent = 0;
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), extent);
      if (error == std::errc::invalid_argument || extent < 0) malformed("an extent");
      if (error != std::errc() || extent > room) {
        about_.refuse("claims a shape whose size overflows 64 bits");
      }
      room /= std::max<index_t>(extent, 1);
      if (header_.shape.size() == max_rank) about_.refuse("has more than ", max_rank, " axes");
      header_.shape.push_back(extent);
      rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
      accept("L");  // Python 2
      if (!next_is(")")) expect(",");
    }
  }

  std::string_view rest_;
  const subject& about_;
  npy_header header_;
};

std::string read_text(source& in, index_t count) {
  std::string text(static_cast<std::size_t>(count), '\0');
  in.read(text.data(), count);
  return text;
}

// Gives the major version.
int read_magic(source& in) {
  const std::string start = read_text(in, std::min(in.size(), std::ssize(magic) + 2));
  if (start.empty()) in.about.refuse("is empty");
  if (start.starts_with("PK")) in.about.refuse("is a zip archive; read a .npz with knd::npz_file");
  if (start.starts_with('\x80')) in.about.refuse("is a Python pickle, not a .npy file");
  if (!magic.starts_with(std::string_view(start).substr(0, magic.size()))) {
    in.about.refuse("is not a .npy file");
  }
  if (start.size() < magic.size() + 2) in.about.refuse("is truncated");
  const int major = static_cast<unsigned char>(start[magic.size()]);
  const int minor = static_cast<unsigned char>(start[magic.size() + 1]);
  if (major < 1 || major > 3 || minor != 0) {
    in.about.refuse("has version ", major, ".", minor, ", and knd reads 1.0, 2.0 and 3.0");
  }
  return major;
}

}  // namespace

index_t data_bytes(const npy_header& header) {
  return element_count(header.shape, "load") * header.dtype.itemsize;
}

npy_header read_header(source& in) {
  const std::string digits = read_text(in, read_magic(in) == 1 ? 2 : 4);
  index_t length = 0;
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit) {
    length = length * 256 + static_cast<unsigned char>(*digit);
  }
  const index_t offset = std::ssize(magic) + 2 + std::ssize(digits) + length;
  if (offset > in.size()) in.about.refuse("is truncated within its header of ", length, " bytes");
  if (length > longest_header) {
    in.about.refuse("has a header of ", length, " bytes, and the limit is ", longest_header);
  }
  npy_header header = dictionary_parser(read_text(in, length), in.about).parse();
  header.offset = offset;
  if (data_bytes(header) > in.size() - offset) {
    in.about.refuse("is truncated: shape ", header.shape, " of ", name(header.dtype), " takes ",
                    data_bytes(header), " bytes, and ", in.size() - offset, " follow the header");
  }
  return header;
}

std::string format_header(dtype type, const shape& extents, order layout) {
  constexpr std::size_t alignment = 64;
  constexpr std::size_t growth_digits = 21;  // room to append along the slowest axis in place
  std::ostringstream text;
  text.exceptions(std::ios::badbit);  // or a lack of memory would cut the header short in silence
  text.imbue(std::locale::classic());
  text << "{'descr': '"
       << (type.itemsize == 1 ? '|'
           : native_is_big    ? '>'
                              : '<')
       << std::ranges::find(type_codes, type, &type_code::type)->code
       << "', 'fortran_order': " << (layout == order::f ? "True" : "False")
       << ", 'shape': " << extents << ", }";
  std::string dictionary = text.str();
  if (!extents.empty()) {
    const index_t slowest = extents[layout == order::f ? extents.size() - 1 : 0];
    dictionary.append(growth_digits - std::to_string(slowest).size(), ' ');
  }
  dictionary.append(alignment - (magic.size() + 4 + dictionary.size() + 1) % alignment, ' ');
  dictionary += '\n';
  const char fields[] = {1, 0, static_cast<char>(dictionary.size() % 256),
                         static_cast<char>(dictionary.size() / 256)};
  return std::string(magic).append(fields, sizeof fields).append(dictionary);
}

}  // namespace knd::detail
