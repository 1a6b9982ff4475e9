#include <algorithm>
#include <cmath>
#include <set>

#include "models/redis/command.hpp"
#include "models/redis/lapse.hpp"

namespace locksim::redis {
namespace {

Sum score_of(const Element& member) { return to_float(member.value); }

/// Byte order. Nothing is known about the bytes of a token, so where one decides, either can win.
bool name_precedes(const std::string& one, const std::string& other, Oracle& oracle) {
  const auto [mine, theirs] = std::ranges::mismatch(one, other);
  if (mine == one.end() || theirs == other.end()) return mine == one.end();
  const bool at_mark = has_marks(std::string{*mine, *theirs});
  if (at_mark || has_time(std::string(one.begin(), mine))) return oracle.choose(2) == 1;
  return one < other;
}

bool precedes(const Element& one, const Element& other, Oracle& oracle) {
  if (!oracle.at_most(score_of(one), score_of(other))) return false;
  return oracle.less(score_of(one), score_of(other)) || name_precedes(one.name, other.name, oracle);
}

/// Searches from the end, where a new deadline belongs, so that few comparisons are made.
void place(Call& call, Key& key, Element member) {
  auto position = key.elements.end();
  while (position != key.elements.begin() && precedes(member, *(position - 1), call.host)) {
    --position;
  }
  key.elements.insert(position, std::move(member));
}

struct AddOptions {
  bool only_new = false;
  bool only_old = false;
  bool only_greater = false;
  bool only_less = false;
  bool count_changes = false;
  bool increment = false;
};

enum class Outcome : std::uint8_t { skipped, unchanged, updated, added };

Sum add_scores(const Sum& score, const Sum& step) {
  if (std::isnan(score.constant + step.constant)) {
    throw ErrorReply{"ERR resulting score is not a number (NaN)"};
  }
  return std::isinf(score.constant + step.constant) ? score.constant + step.constant : score + step;
}

/// Leaves the member's new score in `score`.
Outcome add_member(Call& call, Key& key, const std::string& name, Sum& score,
                   const AddOptions& options) {
  Element* old = call.find_element(&key, name);
  if (old == nullptr ? options.only_old : options.only_new) return Outcome::skipped;
  Outcome outcome = Outcome::added;
  if (old != nullptr) {
    const Sum before = score_of(*old);
    if (options.increment) score = add_scores(before, score);
    if (options.only_greater && call.host.at_most(score, before)) return Outcome::skipped;
    if (options.only_less && call.host.at_most(before, score)) return Outcome::skipped;
    old->origin.reset();
    if (call.host.equal(score, before)) return Outcome::unchanged;
    key.elements.erase(key.elements.begin() + (old - key.elements.data()));
    outcome = Outcome::updated;
  }
  place(call, key, {name, to_text(score)});
  return outcome;
}

Value add_members(Call& call, const Words& words, std::size_t first, const AddOptions& options) {
  std::vector<Sum> scores;
  for (std::size_t i = first; i < words.size(); i += 2) scores.push_back(to_float(words[i]));
  if (options.only_old && call.find(words[1], Type::zset) == nullptr) {
    return options.increment ? Value() : count_reply(0);
  }
  Key& key = call.find_or_add(words[1], Type::zset);
  std::multiset<Outcome> outcomes;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    outcomes.insert(add_member(call, key, words[first + 2 * i + 1], scores[i], options));
  }
  const std::size_t changes = outcomes.count(Outcome::added) + outcomes.count(Outcome::updated);
  if (changes > 0) call.changed(key);
  if (options.increment) {
    return outcomes.contains(Outcome::skipped) ? Value() : Value::of_string(to_text(scores[0]));
  }
  return count_reply(options.count_changes ? changes : outcomes.count(Outcome::added));
}

bool* add_option(AddOptions& options, const std::string& name) {
  if (name == "NX") return &options.only_new;
  if (name == "XX") return &options.only_old;
  if (name == "GT") return &options.only_greater;
  if (name == "LT") return &options.only_less;
  if (name == "CH") return &options.count_changes;
  return name == "INCR" ? &options.increment : nullptr;
}

Value zadd(Call& call, const Words& words) {
  AddOptions options;
  std::size_t first = 2;
  for (; first < words.size(); ++first) {
    bool* flag = add_option(options, upper_case(words[first]));
    if (flag == nullptr) break;
    *flag = true;
    if ((options.only_greater && options.only_less) ||
        (options.only_new && (options.only_old || options.only_greater || options.only_less))) {
      refuse_option(words, words[first]);
    }
  }
  const std::size_t rest = words.size() - first;
  if (rest == 0 || rest % 2 != 0 || (options.increment && rest > 2)) refuse_arity(words);
  return add_members(call, words, first, options);
}

Value zincrby(Call& call, const Words& words) {
  return add_members(call, words, 2, {.increment = true});
}

Value zrem(Call& call, const Words& words) {
  return count_reply(call.remove_elements(words, Type::zset));
}

Value zcard(Call& call, const Words& words) {
  return count_reply(call.elements(words[1], Type::zset).size());
}

Value zscore(Call& call, const Words& words) {
  const Element* member = call.find_element(call.find(words[1], Type::zset), words[2]);
  return member == nullptr ? Value() : Value::of_string(member->value);
}

template <bool reversed>
Value zrank(Call& call, const Words& words) {
  if (words.size() > 3) refuse_option(words, words[3]);
  Key* key = call.find(words[1], Type::zset);
  const Element* member = call.find_element(key, words[2]);
  if (member == nullptr) return {};
  return count_reply(reversed ? &key->elements.back() - member : member - key->elements.data());
}

/// The members, lowest first, whose scores lie between two bounds such as "(5" and "+inf".
Slice by_score(Call& call, const std::string& name, std::string_view min, std::string_view max) {
  const auto bound = [](std::string_view text) {
    return to_float(text.substr(text.starts_with('(') ? 1 : 0), "ERR min or max is not a float");
  };
  const Sum low = bound(min);
  const Sum high = bound(max);
  const auto below = [&](const Sum& one, const Sum& other, bool strictly) {
    return strictly ? call.host.less(one, other) : call.host.at_most(one, other);
  };
  const auto members = call.elements(name, Type::zset);
  Slice found;
  while (found.begin < members.size() &&
         !below(low, score_of(members[found.begin]), min.starts_with('('))) {
    ++found.begin;
  }
  found.end = found.begin;
  while (found.end < members.size() &&
         below(score_of(members[found.end]), high, max.starts_with('('))) {
    ++found.end;
  }
  return found;
}

Slice by_rank(Call& call, const Words& words, bool reversed) {
  const std::int64_t first = to_plain_integer(words[2]);
  const std::int64_t last = to_plain_integer(words[3]);
  const std::size_t size = call.elements(words[1], Type::zset).size();
  const Slice found = slice(first, last, size);
  return reversed ? Slice{size - found.end, size - found.begin} : found;
}

struct RangeOptions {
  bool by_score = false;
  bool reversed = false;
  bool with_scores = false;
  std::int64_t offset = 0;
  std::int64_t limit = -1;
};

RangeOptions read_range_options(const Words& words, RangeOptions options) {
  const bool general = !options.by_score && !options.reversed;
  bool limited = false;
  for (std::size_t i = 4; i < words.size(); ++i) {
    const std::string option = upper_case(words[i]);
    if (option == "WITHSCORES") {
      options.with_scores = true;
    } else if (option == "LIMIT" && i + 2 < words.size()) {
      limited = true;
      options.offset = to_plain_integer(words[++i]);
      options.limit = to_plain_integer(words[++i]);
    } else if (option == "BYSCORE" && general && !options.by_score) {
      options.by_score = true;
    } else if (option == "REV" && general && !options.reversed) {
      options.reversed = true;
    } else {
      refuse_option(words, words[i]);
    }
  }
  if (limited && !options.by_score) refuse_option(words, "LIMIT");
  return options;
}

Value range_reply(std::span<const Element> members, Slice found, const RangeOptions& options) {
  Words strings;
  const auto size = static_cast<std::int64_t>(found.end - found.begin);
  const std::int64_t end =
      options.limit < 0 ? size : std::min(size, options.offset + options.limit);
  for (std::int64_t i = options.offset; i >= 0 && i < end; ++i) {
    const Element& member = members[options.reversed ? found.end - 1 - i : found.begin + i];
    strings.push_back(member.name);
    if (options.with_scores) strings.push_back(member.value);
  }
  return strings_reply(strings);
}

template <bool scores, bool reversed>
Value zrange(Call& call, const Words& words) {
  const RangeOptions options = read_range_options(words, {scores, reversed});
  const Slice found = options.by_score ? by_score(call, words[1], words[options.reversed ? 3 : 2],
                                                  words[options.reversed ? 2 : 3])
                                       : by_rank(call, words, options.reversed);
  return range_reply(call.elements(words[1], Type::zset), found, options);
}

Value zcount(Call& call, const Words& words) {
  const Slice found = by_score(call, words[1], words[2], words[3]);
  return count_reply(found.end - found.begin);
}

Value remove_slice(Call& call, const std::string& name, Slice found) {
  if (found.begin < found.end) {
    Key& key = *call.find(name);
    const auto start = key.elements.begin();
    key.elements.erase(start + static_cast<std::ptrdiff_t>(found.begin),
                       start + static_cast<std::ptrdiff_t>(found.end));
    call.changed(key);
  }
  return count_reply(found.end - found.begin);
}

Value zremrangebyscore(Call& call, const Words& words) {
  const Slice found = by_score(call, words[1], words[2], words[3]);
  note_sweep(call,
             call.elements(words[1], Type::zset).subspan(found.begin, found.end - found.begin),
             words[3]);
  return remove_slice(call, words[1], found);
}

Value zremrangebyrank(Call& call, const Words& words) {
  return remove_slice(call, words[1], by_rank(call, words, false));
}

template <bool highest>
Value zpop(Call& call, const Words& words) {
  if (words.size() > 3) refuse_arity(words);
  const std::int64_t wanted = words.size() == 3 ? to_plain_integer(words[2]) : 1;
  if (wanted < 0) throw ErrorReply{"ERR value is out of range, must be positive"};
  const auto members = call.elements(words[1], Type::zset);
  const std::size_t count = std::min(static_cast<std::size_t>(wanted), members.size());
  const Slice found = highest ? Slice{members.size() - count, members.size()} : Slice{0, count};
  Value reply = range_reply(members, found, {.reversed = highest, .with_scores = true});
  remove_slice(call, words[1], found);
  return reply;
}

}  // namespace

std::vector<Command> sorted_set_commands() {
  return {
      {"ZADD", -4, writes, one_key, zadd},
      {"ZINCRBY", 4, writes, one_key, zincrby},
      {"ZREM", -3, writes, one_key, zrem},
      {"ZCARD", 2, reads, one_key, zcard},
      {"ZSCORE", 3, reads, one_key, zscore},
      {"ZRANK", -3, reads, one_key, zrank<false>},
      {"ZREVRANK", -3, reads, one_key, zrank<true>},
      {"ZCOUNT", 4, reads, one_key, zcount},
      {"ZRANGE", -4, reads, one_key, zrange<false, false>},
      {"ZREVRANGE", -4, reads, one_key, zrange<false, true>},
      {"ZRANGEBYSCORE", -4, reads, one_key, zrange<true, false>},
      {"ZREVRANGEBYSCORE", -4, reads, one_key, zrange<true, true>},
      {"ZREMRANGEBYSCORE", 4, writes, one_key, zremrangebyscore},
      {"ZREMRANGEBYRANK", 4, writes, one_key, zremrangebyrank},
      {"ZPOPMIN", -2, writes, one_key, zpop<false>},
      {"ZPOPMAX", -2, writes, one_key, zpop<true>},
  };
}

}  // namespace locksim::redis
