#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "models/redis/state.hpp"
#include "models/value/spelling.hpp"

// Reading a command's arguments, and the shapes of replies.

namespace locksim::redis {

/// Ends a command with an error reply. Real Redis gives these for data that a correct program can
/// meet, so they are not InputErrors.
struct ErrorReply {
  std::string text;
};

std::string upper_case(std::string_view text);
/// `text` as a message may quote it: short, and without marks or control characters.
std::string quoted_word(std::string_view text);

/// Throws InputError for an option that is unknown, misplaced or not modelled.
[[noreturn]] void refuse_option(const Words& words, std::string_view option);
[[noreturn]] void refuse_arity(const Words& words);
/// The value of the option at `index`, which moves on to it.
const std::string& option_value(const Words& words, std::size_t& index);

/// Allows SYNC or ASYNC, which make no difference here, as the last word, at `index`.
void require_flush_mode(const Words& words, std::size_t index);

/// The words from `first` on.
std::span<const std::string> from(const Words& words, std::size_t first);

/// A whole number or a time.
Sum to_integer(std::string_view text,
               const char* error = "ERR value is not an integer or out of range");
/// An index or a count, which cannot be a time.
std::int64_t to_plain_integer(std::string_view text);
/// Any number, infinities and times included.
Sum to_float(std::string_view text, const char* error = "ERR value is not a valid float");

/// The positions that two indices select, which count from the end if negative.
struct Slice {
  std::size_t begin = 0;
  std::size_t end = 0;
};
Slice slice(std::int64_t first, std::int64_t last, std::size_t size);

/// Throws InputError if the answer depends on how a token or a time is spelled.
bool matches_glob(const std::string& pattern, const std::string& text);

Value ok_reply();
Value count_reply(std::size_t count);
Value strings_reply(std::span<const std::string> strings);
Value names_reply(std::span<const Element> elements);

}  // namespace locksim::redis
