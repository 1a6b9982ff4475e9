#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/value/spelling.hpp"

// Matching a pattern against a string that holds marks, for every spelling of them at once.

namespace locksim {

/// What Lua's patterns and Redis's globs have in common.
struct TextPattern {
  enum class Repeat : std::uint8_t { once, optional, longest, longest_not_empty, shortest };
  struct Item {
    ByteSet bytes;
    Repeat repeat = Repeat::once;
    std::string mark;  ///< If not empty, the item is this mark, once.
  };

  std::vector<Item> items;
  bool from_start = false;
  bool to_end = false;

  /// Adds an item for the mark or the byte that opens `text`, and takes that off it.
  void take_literal(std::string_view& text);
};

/// How many times the pattern matches, up to `most`, each match starting after the one before.
/// Nothing if the number or the place of a match depends on how a mark is spelled. Otherwise an
/// ordinary matcher finds the right matches in the text as it stands.
std::optional<std::size_t> count_matches(const TextPattern& pattern, std::string_view text,
                                         std::size_t most);

}  // namespace locksim
