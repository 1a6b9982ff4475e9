#include "models/value/atoms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "models/errors.hpp"

namespace locksim {
namespace {

using KindByte = std::pair<AtomKind, char>;
constexpr char token_byte = '\xC0';
constexpr std::array kind_bytes{
    KindByte{AtomKind::token, token_byte}, KindByte{AtomKind::instant, '\xC1'},
    KindByte{AtomKind::quantity, '\xF5'}, KindByte{AtomKind::timer, '\xF6'}};
constexpr char time_bracket = '\xF7';
constexpr unsigned char zero_digit = 0xF8;

bool is_digit(char byte) { return static_cast<unsigned char>(byte) >= zero_digit; }
bool is_mark_byte(char byte) {
  return static_cast<unsigned char>(byte) >= 0xF5 || byte == '\xC0' || byte == '\xC1';
}

[[noreturn]] void refuse_fragment() {
  throw InputError(
      "a token or a time was cut apart, or a string holds bytes that are not UTF-8. "
      "Keep tokens and times whole, and compare them with ==");
}

template <class Number>
bool read_number(std::string_view& text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end == text.data() + text.size()) return false;
  text.remove_prefix(end - text.data() + 1);
  return true;
}

bool read_summand(std::string_view& text, sim::Summand& part) {
  const auto atom = as_atom(text.substr(0, mark_size));
  if (!atom) return false;
  text.remove_prefix(mark_size);
  part.variable = atom->number;
  if (!read_number(text, part.weight)) return false;
  if (atom->kind == AtomKind::instant) return true;
  int kind = 0;
  if (atom->kind != AtomKind::quantity || !read_number(text, kind)) return false;
  part.kind = static_cast<sim::Summand::Kind>(kind);
  return read_number(text, part.range.min) && read_number(text, part.range.max);
}

}  // namespace

std::string mark(Atom atom) {
  if (atom.number >= most_atoms) {
    throw sim::CapReached(fmt::format("one step involves over {} tokens and times", most_atoms));
  }
  std::string text(mark_size, std::ranges::find(kind_bytes, atom.kind, &KindByte::first)->second);
  for (std::size_t i = mark_size - 1; i > 0; --i, atom.number /= 8) {
    text[i] = static_cast<char>(zero_digit + atom.number % 8);
  }
  return text;
}

std::optional<Atom> as_atom(std::string_view text) {
  if (text.size() != mark_size) return std::nullopt;
  const auto* kind = std::ranges::find(kind_bytes, text[0], &KindByte::second);
  if (kind == kind_bytes.end()) return std::nullopt;
  Atom atom{kind->first, 0};
  for (const char digit : text.substr(1)) {
    if (!is_digit(digit)) return std::nullopt;
    atom.number = atom.number * 8 + (static_cast<unsigned char>(digit) - zero_digit);
  }
  return atom;
}

std::string to_text(const Sum& sum) {
  if (sum.is_constant()) {
    const bool integer = sum.whole && std::abs(sum.constant) < 0x1p63;
    return integer ? fmt::to_string(static_cast<std::int64_t>(sum.constant))
                   : fmt::to_string(sum.constant);
  }
  std::string text = fmt::format("{}{:d} {} ", time_bracket, sum.whole, sum.constant);
  for (const sim::Summand& part : sum.parts) {
    const bool instant = part.kind == sim::Summand::Kind::instant;
    text += mark({instant ? AtomKind::instant : AtomKind::quantity, part.variable});
    text += fmt::format("{} ", part.weight);
    if (instant) continue;
    text += fmt::format("{:d} {} {} ", static_cast<int>(part.kind), part.range.min, part.range.max);
  }
  return text + time_bracket;
}

std::optional<Sum> as_time(std::string_view text) {
  if (!text.starts_with(time_bracket) || text.find(time_bracket, 1) != text.size() - 1) {
    return std::nullopt;
  }
  text = text.substr(1, text.size() - 2);
  Sum sum;
  int whole = 0;
  if (!read_number(text, whole) || !read_number(text, sum.constant)) return std::nullopt;
  sum.whole = whole != 0;
  while (!text.empty()) {
    sim::Summand part;
    if (!read_summand(text, part)) return std::nullopt;
    sum.add(part);
  }
  return sum;
}

std::size_t mark_length(std::string_view text) {
  if (text.starts_with(time_bracket)) return text.find(time_bracket, 1) + 1;
  return as_atom(text.substr(0, mark_size)) ? mark_size : 0;
}

bool has_marks(std::string_view text) { return std::ranges::any_of(text, is_mark_byte); }
bool has_token(std::string_view text) { return text.find(token_byte) != std::string_view::npos; }
bool has_time(std::string_view text) { return text.find(time_bracket) != std::string_view::npos; }

std::string masked(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(result, is_digit, static_cast<char>(zero_digit));
  return result;
}

void rename_atoms(std::string& text, const std::function<Atom(Atom)>& rename) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!is_mark_byte(text[i]) || text[i] == time_bracket) continue;
    const auto atom = as_atom(std::string_view(text).substr(i, mark_size));
    if (!atom) refuse_fragment();
    text.replace(i, mark_size, mark(rename(*atom)));
    i += mark_size - 1;
  }
}

std::string change_times(std::string_view text, const std::function<Sum(const Sum&)>& change) {
  std::string result;
  for (std::size_t open = 0; (open = text.find(time_bracket)) != std::string_view::npos;) {
    const std::size_t end = text.find(time_bracket, open + 1) + 1;
    const auto time = end == 0 ? std::nullopt : as_time(text.substr(open, end - open));
    if (!time) refuse_fragment();
    result += text.substr(0, open);
    result += to_text(change(*time));
    text.remove_prefix(end);
  }
  return result += text;
}

std::string spell_out(std::string_view text, const std::function<std::string(Atom)>& name,
                      const std::function<double(const Sum&)>& evaluate) {
  std::string result;
  while (!text.empty()) {
    std::size_t length = 1;
    if (text[0] == time_bracket) {
      length = text.find(time_bracket, 1) + 1;
      const auto sum = as_time(text.substr(0, length));
      if (!sum) refuse_fragment();
      result += to_text(evaluate(*sum));
    } else if (is_mark_byte(text[0])) {
      length = mark_size;
      const auto atom = as_atom(text.substr(0, length));
      if (!atom) refuse_fragment();
      result += name(*atom);
    } else {
      result += text[0];
    }
    text.remove_prefix(length);
  }
  return result;
}

}  // namespace locksim
