#pragma once

#include <bitset>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "models/value/oracle.hpp"

// What is known about the real text that a mark stands for. A token is one or more letters, digits
// and `-_+/=`, which covers UUIDs, hexadecimal and Base64. A time is a decimal number. A question
// about a string is answered only if every such spelling gives the same answer.

namespace locksim {

using ByteSet = std::bitset<256>;

/// The bytes that may come up in place of this mark, its own included.
ByteSet possible_bytes(std::string_view mark);
/// Whether `text` holds a token, and some spelling of it reads as a number.
bool token_may_be_number(std::string_view text);

/// Whether two strings are equal, given that different time marks may stand for one number.
/// Throws NeedsPlainTime if that depends on how many digits a time has.
bool same_text(std::string_view left, std::string_view right, Oracle& oracle);

/// Refuses something that depends on the spelling of the marks in `text`. `use` is such as
/// "cutting this string". Throws NeedsPlainTime if there is a time among them, else InputError.
[[noreturn]] void refuse_spelling(std::string_view text, std::string_view use);

/// A number of bytes, to which each mark adds its unknown length.
struct Length {
  double bytes = 0;
  std::map<std::string, int> marks;  ///< How many times each counts; never zero.

  static Length of(std::string_view text);
  [[nodiscard]] bool is_known() const { return marks.empty(); }
  /// Either may be infinite.
  [[nodiscard]] double least() const;
  [[nodiscard]] double most() const;
};

Length operator+(Length left, const Length& right);
Length operator-(Length left, const Length& right);

/// Where in `text` its first `length` real bytes end, unless that may be inside a mark.
/// A length beyond either end gives that end.
std::optional<std::size_t> offset_after(std::string_view text, const Length& length);

/// Stands in a reply for the length of a string that holds a token.
inline Value unknown_length() { return Value::status("(a token's length)"); }

}  // namespace locksim
