#include "models/redis/sharing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/redis/lapse.hpp"

namespace locksim::redis {
namespace {

constexpr Millis largest_count = Millis{1} << 52;
constexpr int largest_step = 16;

bool is_private(const Key& key) { return has_token(key.name); }

std::string text_in(const Key& key) {
  std::string text = key.name;
  for (const Element& element : key.elements) text += element.name + element.value;
  return text;
}

const Key* key_named(const std::vector<Key>& keys, const std::string& name) {
  const auto key = std::ranges::find(keys, name, &Key::name);
  return key == keys.end() ? nullptr : &*key;
}

bool has_only_risen(const Key* before, const Key* after) {
  if (after == nullptr || after->type != Type::string || after->elements[0].counted <= 0)
    return false;
  return before == nullptr || (after->elements[0].origin && after->timer == before->timer);
}

}  // namespace

Value shared_part(const Value& data) {
  State state = unpack(data);
  const auto is_told_of_others = [](const Session& session) {
    return session.tracking || !session.patterns.empty();
  };
  if (!state.waiters.empty() || std::ranges::any_of(state.sessions, is_told_of_others)) {
    throw sim::CapReached("clients block on a list, track keys or subscribe to a pattern");
  }
  for (Key& key : state.keys) {
    if (is_private(key) && any_claim(key, [](const Claim&) { return true; })) {
      throw sim::CapReached("a grant is in a key that is named after a token");
    }
    key.deadline = key.date = std::nullopt;
  }
  std::erase_if(state.keys, is_private);
  return pack({.keys = std::move(state.keys), .scripts = std::move(state.scripts)});
}

Value kept_part(const Value& data, const std::function<bool(const std::string&)>& keeps,
                bool with_shared) {
  State state = unpack(data);
  std::erase_if(state.keys,
                [&](const Key& key) { return !(is_private(key) ? keeps(key.name) : with_shared); });
  if (!with_shared) state.scripts.clear();
  return pack(std::move(state));
}

Value with_shared_part(const Value& data, const Value& shared) {
  State state = unpack(data);
  State replacement = unpack(shared);
  for (Key& key : replacement.keys) {
    const auto old = std::ranges::find(state.keys, key.timer, &Key::timer);
    if (key.timer.empty() || old == state.keys.end()) continue;
    key.deadline = old->deadline;
    key.date = old->date;
  }
  std::erase_if(state.keys, std::not_fn(is_private));
  std::ranges::move(replacement.keys, std::back_inserter(state.keys));
  std::ranges::stable_sort(state.keys, {}, [](const Key& key) { return masked(key.name); });
  state.scripts = std::move(replacement.scripts);
  return pack(std::move(state));
}

std::vector<Value> remnants_of(const Value& shared) {
  const State state = unpack(shared);
  std::vector<Value> remnants{pack({.keys = state.keys})};
  for (std::ptrdiff_t index = 0; index < std::ssize(state.keys); ++index) {
    if (state.keys[index].timer.empty()) continue;
    State rest = state;
    lapse_with(rest.keys[index], rest.keys);
    rest.keys.erase(rest.keys.begin() + index);
    remnants.push_back(pack(std::move(rest)));
  }
  return remnants;
}

void refuse_crowd(const Call& call, std::string_view what) {
  if (call.options.has_crowd()) throw sim::CapReached(fmt::format("clients use {}", what));
}

bool is_large_count(const Sum& number) {
  return number.parts.size() == 1 && number.parts[0].range.max == largest_count &&
         number.parts[0].range.min > 0;
}

std::optional<Sum> count_in_crowd(const Call& call, const Sum& before, const Sum& step) {
  // Nobody could tell whose share of the counter it takes.
  if (!step.is_constant()) refuse_crowd(call, "a step that is itself a count or a time");
  if (std::abs(step.constant) > largest_step) return std::nullopt;
  const int first_large = call.options.crowd_counts + 1;
  if (before.is_constant()) {
    const double after = before.constant + step.constant;
    if (after < first_large || after > largest_unknown_count) return std::nullopt;
  } else if (!is_large_count(before) || before.parts[0].weight != 1 || before.constant != 0) {
    return std::nullopt;
  } else if (step.constant < 0) {
    const int below = call.host.choose(1 - static_cast<int>(step.constant));
    if (below > 0) return Sum(first_large - below);
  }
  return call.host.unknown({first_large, largest_count});
}

void note_changes(Call& call, const std::vector<Key>& before) {
  for (const std::string& name : call.changed_keys) {
    const std::array versions{key_named(before, name), key_named(call.state.keys, name)};
    call.reach.changed_unsigned |= has_time(name);
    for (const Key* key : versions) {
      if (key == nullptr) continue;
      const std::string text = text_in(*key);
      call.reach.changed += text;
      call.reach.changed_unsigned |= !has_token(text) && !has_only_risen(versions[0], versions[1]);
    }
  }
}

}  // namespace locksim::redis
