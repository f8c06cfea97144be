#include "array/format.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <iterator>
#include <limits>

namespace knd::detail {
namespace {

using std::chars_format;
using std::size_t;
using std::string;
using words = heap_vector<string>;

constexpr size_t most_decimals = 8;

template <class T>
T item(const std::byte* values, index_t i) {
  T value;
  std::memcpy(&value, values + i * index_t{sizeof(T)}, sizeof(T));
  return value;
}

string pad_left(const string& word, size_t width, char fill = ' ') {
  return string(width - std::min(width, word.size()), fill) + word;
}

string pad_right(const string& word, size_t width) {
  return word + pad_left("", width - word.size());
}

template <class T>
string sign_of(T x, bool plus) {
  return std::signbit(x) && !std::isnan(x) ? "-" : plus ? "+" : "";
}

// Without a precision, the fewest digits that read back as x. Infinity and NaN are spelt out.
template <class T, class... Precision>
string to_text(T x, bool plus, chars_format notation, Precision... precision) {
  char text[64];
  char* const end = std::to_chars(text, std::end(text), std::abs(x), notation, precision...).ptr;
  return sign_of(x, plus).append(text, end);
}

// "-12.50e+07" as "-12", "50", "+" and "07".
struct decimal {
  explicit decimal(const string& text) {
    const size_t e = std::min(text.find('e'), text.size());
    const size_t point = std::min(text.find('.'), e);
    whole = text.substr(0, point);
    if (point < e) fraction = text.substr(point + 1, e - point - 1);
    if (e < text.size()) {
      exponent_sign = text[e + 1];
      exponent = text.substr(e + 2);
    }
  }

  string whole, fraction, exponent_sign, exponent;
};

template <class T>
decimal rounded(T x, bool plus, chars_format notation) {
  decimal digits(to_text(x, plus, notation));
  if (digits.fraction.size() > most_decimals) {
    digits = decimal(to_text(x, plus, notation, int{most_decimals}));
    digits.fraction.erase(digits.fraction.find_last_not_of('0') + 1);
  }
  return digits;
}

template <class T>
chars_format common_notation(const heap_vector<T>& values) {
  T least = std::numeric_limits<T>::infinity();
  T most = 0;
  for (const T x : values) {
    if (!std::isfinite(x) || x == 0) continue;
    least = std::min(least, std::abs(x));
    most = std::max(most, std::abs(x));
  }
  const auto large = static_cast<T>(sizeof(T) == 4 ? 1e6 : 1e8);
  const bool wide = most >= large || least < static_cast<T>(1e-4) || most / least > 1000;
  return wide ? chars_format::scientific : chars_format::fixed;
}

// The values at first, first + step, ...
template <class T>
words format_reals(const std::byte* data, index_t count, int first, int step) {
  const bool plus = first == 1;  // imaginary parts
  heap_vector<T> values;
  values.reserve(static_cast<std::size_t>(count));
  for (index_t i = 0; i < count; ++i) values.push_back(item<T>(data, first + i * step));
  const chars_format notation = common_notation(values);

  size_t whole = 0, fraction = 0, exponent = 0, width = 0;
  for (const T x : values) {
    const decimal digits = rounded(x, plus, notation);
    size_t& widest = std::isfinite(x) ? whole : width;
    widest = std::max(widest, digits.whole.size());
    fraction = std::max(fraction, digits.fraction.size());
    exponent = std::max(exponent, digits.exponent.size());
  }
  width = std::max(width, whole + 1 + fraction + (exponent > 0 ? exponent + 2 : 0));

  words result;
  for (const T x : values) {
    decimal digits = rounded(x, plus, notation);
    string word = digits.whole;
    if (std::isfinite(x) && notation == chars_format::fixed) {
      word.append(".").append(pad_right(digits.fraction, fraction));
    } else if (std::isfinite(x)) {
      if (digits.fraction.size() < fraction) {
        digits = decimal(to_text(x, plus, notation, static_cast<int>(fraction)));
      }
      word = digits.whole + "." + digits.fraction + "e" + digits.exponent_sign +
             pad_left(digits.exponent, exponent, '0');
    }
    result.push_back(pad_left(word, width));
  }
  return result;
}

template <class T>
words format_inexact(bool complex, const std::byte* data, index_t count) {
  words result = format_reals<T>(data, count, 0, complex ? 2 : 1);
  if (!complex) return result;
  words imaginary = format_reals<T>(data, count, 1, 2);
  for (size_t i = 0; i < result.size(); ++i) {
    result[i] += imaginary[i].insert(imaginary[i].find_last_not_of(' ') + 1, 1, 'j');
  }
  return result;
}

template <class T>
string format_alone(T x, bool plus) {
  const double size = std::abs(x);
  const bool plain = size == 0 || (size >= 1e-4 && size < (sizeof(T) == 4 ? 1e6 : 1e16));
  return to_text(x, plus, plain ? chars_format::fixed : chars_format::scientific);
}

template <class T>
string format_inexact_scalar(bool complex, const std::byte* value) {
  const T real = item<T>(value, 0);
  const string text = format_alone(real, false);
  if (!complex) return text.find_first_of(".en") == string::npos ? text + ".0" : text;
  if (text == "0") return format_alone(item<T>(value, 1), false) + "j";
  return "(" + text + format_alone(item<T>(value, 1), true) + "j)";
}

template <class Signed>
string format_integer(bool is_signed, const std::byte* value) {
  return is_signed ? std::to_string(item<Signed>(value, 0))
                   : std::to_string(item<std::make_unsigned_t<Signed>>(value, 0));
}

bool is_single(dtype type) { return type.itemsize == (type.kind == kind::complex ? 8 : 4); }

}  // namespace

string format_scalar(dtype type, const std::byte* value) {
  if (type.kind == kind::boolean) return *value == std::byte{0} ? "False" : "True";
  if (type.kind == kind::integer) {
    if (type.itemsize == 1) return format_integer<std::int8_t>(type.is_signed, value);
    if (type.itemsize == 2) return format_integer<std::int16_t>(type.is_signed, value);
    if (type.itemsize == 4) return format_integer<std::int32_t>(type.is_signed, value);
    return format_integer<std::int64_t>(type.is_signed, value);
  }
  const auto format =
      is_single(type) ? format_inexact_scalar<float> : format_inexact_scalar<double>;
  return format(type.kind == kind::complex, value);
}

words format_elements(dtype type, const std::byte* values, index_t count) {
  if (type.kind > kind::integer) {
    const auto format = is_single(type) ? format_inexact<float> : format_inexact<double>;
    return format(type.kind == kind::complex, values, count);
  }
  words result;
  size_t width = type.kind == kind::boolean ? std::strlen("False") : 0;
  for (index_t i = 0; i < count; ++i) {
    result.push_back(format_scalar(type, values + i * type.itemsize));
    width = std::max(width, result.back().size());
  }
  for (string& word : result) word = pad_left(word, width);
  return result;
}

}  // namespace knd::detail
