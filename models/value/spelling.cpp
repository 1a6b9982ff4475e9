#include "models/value/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "models/errors.hpp"

namespace locksim {
namespace {

constexpr std::string_view token_alphabet =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_+/=";
constexpr std::string_view time_alphabet = "0123456789-.";
constexpr std::string_view number_alphabet = "0123456789abcdefABCDEFxX-+. ";
constexpr std::string_view decimal_digits = "0123456789";

bool opens_with_time(std::string_view text) { return has_time(text.substr(0, 1)); }

std::size_t leading_digits(std::string_view text) {
  return std::min(text.find_first_not_of(decimal_digits), text.size());
}

/// Takes the time that opens `text` off it, or else the number, if it is written as a time would
/// be.
std::optional<Sum> take_number(std::string_view& text, bool whole) {
  if (opens_with_time(text)) {
    const std::string_view time = text.substr(0, mark_length(text));
    text.remove_prefix(time.size());
    return as_time(time);
  }
  const std::size_t sign = text.starts_with('-') ? 1 : 0;
  std::size_t length = sign + leading_digits(text.substr(sign));
  if (!whole && text.substr(length).starts_with('.')) {
    const std::size_t decimals = leading_digits(text.substr(length + 1));
    length += decimals > 0 ? decimals + 1 : 0;
  }
  const std::string_view digits = text.substr(0, length);
  text.remove_prefix(length);
  double number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return to_text(number) == digits ? std::optional(Sum(number)) : std::nullopt;
}

/// The greatest value of a length or, if `sign` is negative, its least. A mark is one byte or more.
double bound_of(const Length& length, int sign) {
  double total = length.bytes;
  for (const auto& [mark, count] : length.marks) {
    if (count * sign > 0) return sign * HUGE_VAL;
    total += count;
  }
  return total;
}

Length combined(Length left, const Length& right, int sign) {
  left.bytes += sign * right.bytes;
  for (const auto& [mark, count] : right.marks) {
    if ((left.marks[mark] += sign * count) == 0) left.marks.erase(mark);
  }
  return left;
}

}  // namespace

ByteSet possible_bytes(std::string_view mark) {
  ByteSet bytes;
  for (const std::string_view part : {mark, has_time(mark) ? time_alphabet : token_alphabet}) {
    for (const char byte : part) bytes.set(static_cast<unsigned char>(byte));
  }
  return bytes;
}

bool token_may_be_number(std::string_view text) {
  if (!has_token(text)) return false;
  for (; !text.empty(); text.remove_prefix(std::max<std::size_t>(mark_length(text), 1))) {
    if (mark_length(text) == 0 && number_alphabet.find(text[0]) == std::string_view::npos) {
      return false;
    }
  }
  return true;
}

bool same_text(std::string_view left, std::string_view right, Oracle& oracle) {
  if (left == right) return true;
  if (!has_time(left) && !has_time(right)) return false;
  std::vector<std::pair<Sum, Sum>> numbers;
  while (!left.empty() && !right.empty()) {
    if (opens_with_time(right) && !opens_with_time(left)) std::swap(left, right);
    if (opens_with_time(left)) {
      const auto time = take_number(left, false);
      const auto other = take_number(right, time && time->whole);
      if (!time || !other) return false;
      if (leading_digits(left) != leading_digits(right) ||
          opens_with_time(left) != opens_with_time(right)) {
        throw NeedsPlainTime(
            "a time that was joined to digits is compared. Put a `:` between them");
      }
      numbers.emplace_back(*time, *other);
    } else if (left[0] == right[0]) {
      left.remove_prefix(1);
      right.remove_prefix(1);
    } else {
      return false;
    }
  }
  // The oracle is asked last, since each question splits the search.
  return left.empty() && right.empty() && std::ranges::all_of(numbers, [&](const auto& pair) {
           return oracle.equal(pair.first, pair.second);
         });
}

void refuse_spelling(std::string_view text, std::string_view use) {
  if (has_time(text)) {
    throw NeedsPlainTime(fmt::format(
        "{} depends on the digits of a time, and cannot be checked for every timing. Split the "
        "string at a `:`, or use `locksim simulate`, where times are plain numbers",
        use));
  }
  throw InputError(fmt::format(
      "{} depends on the length or the letters of a token, which could be any. Compare tokens "
      "whole, and split strings at a separator that no token holds, such as `:`",
      use));
}

Length Length::of(std::string_view text) {
  Length length;
  while (!text.empty()) {
    const std::size_t marked = mark_length(text);
    if (marked > 0) {
      ++length.marks[std::string(text.substr(0, marked))];
    } else {
      ++length.bytes;
    }
    text.remove_prefix(std::max<std::size_t>(marked, 1));
  }
  return length;
}

double Length::least() const { return bound_of(*this, -1); }
double Length::most() const { return bound_of(*this, 1); }

Length operator+(Length left, const Length& right) { return combined(std::move(left), right, 1); }
Length operator-(Length left, const Length& right) { return combined(std::move(left), right, -1); }

std::optional<std::size_t> offset_after(std::string_view text, const Length& length) {
  if (length.most() <= 0) return 0;
  Length left = length;
  for (std::size_t offset = 0; offset < text.size();) {
    if (left.is_known() && left.bytes == 0) return offset;
    const std::size_t step = std::max<std::size_t>(mark_length(text.substr(offset)), 1);
    left = std::move(left) - Length::of(text.substr(offset, step));
    offset += step;
  }
  return left.least() >= 0 ? std::optional(text.size()) : std::nullopt;
}

}  // namespace locksim
