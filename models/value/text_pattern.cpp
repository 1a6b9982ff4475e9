#include "models/value/text_pattern.hpp"

#include <algorithm>
#include <set>

namespace locksim {
namespace {

constexpr std::size_t most_pattern_items = 1000;  // The matcher recurses once for each.

/// A backtracking matcher that also follows the paths which only some spellings have. The first
/// path to succeed is the match if every spelling has it, and otherwise leaves the match in doubt.
class Matcher {
 public:
  struct Position {
    std::size_t place = 0;
    bool certain = true;  ///< Every spelling has the path that led here.
  };

  Matcher(const TextPattern& pattern, std::string_view text) : pattern_(pattern) {
    while (!text.empty()) {
      const std::string_view mark = text.substr(0, mark_length(text));
      if (mark.empty()) {
        places_.push_back({ByteSet().set(static_cast<unsigned char>(text[0]))});
      } else {
        places_.push_back({possible_bytes(mark), mark});
        places_.push_back({possible_bytes(mark), mark, true});
      }
      text.remove_prefix(std::max<std::size_t>(mark.size(), 1));
    }
  }

  [[nodiscard]] std::size_t end() const { return places_.size(); }

  /// Where the match that starts at this place ends.
  std::optional<Position> match_at(std::size_t place) {
    return match({place, place == end() || !places_[place].inside}, 0);
  }

 private:
  using Repeat = TextPattern::Repeat;

  /// What comes next at one place. A mark has two: its start, and anywhere inside it.
  struct Place {
    ByteSet bytes;
    std::string_view mark;
    bool inside = false;
  };

  std::optional<Position> match(Position at, std::size_t item) {
    if (item == pattern_.items.size()) {
      return !pattern_.to_end || at.place == end() ? std::optional(at) : std::nullopt;
    }
    if (dead_ends_.contains({at.place, item})) return std::nullopt;
    for (const Position next : stops(at, pattern_.items[item])) {
      if (const auto found = match(next, item + 1)) return found;
    }
    dead_ends_.emplace(at.place, item);
    return std::nullopt;
  }

  /// Where the item can end, in the order in which they are tried.
  [[nodiscard]] std::vector<Position> stops(Position at, const TextPattern::Item& item) const {
    if (!item.mark.empty()) {
      const bool same =
          at.place < end() && !places_[at.place].inside && places_[at.place].mark == item.mark;
      return same ? std::vector<Position>{{at.place + 2, at.certain}} : std::vector<Position>();
    }
    const bool repeats = item.repeat != Repeat::once && item.repeat != Repeat::optional;
    std::vector<Position> found;
    if (item.repeat != Repeat::once && item.repeat != Repeat::longest_not_empty)
      found.push_back(at);
    while (at.place < end() && (places_[at.place].bytes & item.bytes).any()) {
      const Place& next = places_[at.place];
      if (!next.mark.empty()) {
        at.place += next.inside ? 0 : 1;
        found.push_back({at.place, false});
        at.certain = at.certain && repeats && (next.bytes & ~item.bytes).none();
      }
      ++at.place;
      found.push_back(at);
      if (!repeats) break;
    }
    if (item.repeat != Repeat::shortest) std::ranges::reverse(found);
    return found;
  }

  const TextPattern& pattern_;
  std::vector<Place> places_;
  std::set<std::pair<std::size_t, std::size_t>> dead_ends_;
};

}  // namespace

void TextPattern::take_literal(std::string_view& text) {
  Item& item = items.emplace_back(Item{.mark = std::string(text.substr(0, mark_length(text)))});
  item.bytes.set(static_cast<unsigned char>(text[0]));
  text.remove_prefix(std::max<std::size_t>(item.mark.size(), 1));
}

std::optional<std::size_t> count_matches(const TextPattern& pattern, std::string_view text,
                                         std::size_t most) {
  // A token turns up only where it was put, but a time's digits can turn up anywhere.
  const auto is_time = [](const TextPattern::Item& item) { return has_time(item.mark); };
  if (pattern.items.size() > most_pattern_items || std::ranges::any_of(pattern.items, is_time)) {
    return std::nullopt;
  }
  Matcher matcher(pattern, text);
  std::size_t count = 0;
  for (std::size_t place = 0; place <= matcher.end() && count < most;) {
    const auto found = matcher.match_at(place);
    if (found && !found->certain) return std::nullopt;
    count += found ? 1 : 0;
    if (pattern.from_start) break;
    place = std::max(place + 1, found ? found->place : 0);
  }
  return count;
}

}  // namespace locksim
