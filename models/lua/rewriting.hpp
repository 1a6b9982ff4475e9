#pragma once

#include <set>
#include <string>
#include <string_view>

// Lua measures, compares and indexes with strings without asking any metamethod, which would
// silently go wrong for tokens and times. So source is compiled with a hook at each such place:
//
//   a < b, a == b, ...    a < COMPARED .. b
//   #a                    LENGTH ^ a
//   a[b]                  a[KEY(b)]
//   while a do b end      LOOP(-1); while a do LOOP(1); b end     (`for` and `repeat` too)
//
// `..` and `^` bind just tightly enough to take the whole operand, so no parser is needed.
// Lines keep their numbers.

namespace locksim::lua {

inline constexpr const char* compared_hook = "_LOCKSIM_COMPARED";
inline constexpr const char* length_hook = "_LOCKSIM_LENGTH";
inline constexpr const char* key_hook = "_LOCKSIM_KEY";
inline constexpr const char* loop_hook = "_LOCKSIM_LOOP";

/// `source` must compile. Throws InputError, naming the line in `file`, for a string whose escapes
/// spell the bytes of a mark.
std::string with_hooks(const std::string& file, std::string_view source);

/// The lines on which `source` has this name, other than in a comment or a string.
std::set<int> lines_naming(std::string_view source, std::string_view name);

}  // namespace locksim::lua
