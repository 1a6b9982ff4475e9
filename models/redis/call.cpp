#include "models/redis/call.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/errors.hpp"
#include "models/redis/lapse.hpp"
#include "models/redis/sharing.hpp"

namespace locksim::redis {
namespace {

constexpr std::size_t most_keys = 1000;
constexpr std::size_t most_elements = 1000;
/// With RedisOptions::cap_counters, how many steps a counter or a collection may grow by.
/// The cap strikes when a counter grows past a multiple of this. It is not a round number, so that
/// a stock which falls from 100 and is raised to 100 again does not strike it.
constexpr int growth_cap = 37;

bool is_distant(const Sum& time_left) { return time_left.constant > sim::longest_duration; }

[[noreturn]] void refuse_size(std::size_t limit, const char* things) {
  throw sim::CapReached(fmt::format("a Redis server holds over {} {}", limit, things));
}

}  // namespace

bool insert_word(Words& set, const std::string& word) {
  if (std::ranges::find(set, word) != set.end()) return false;
  if (set.size() == most_elements) refuse_size(most_elements, "scripts, watches or subscriptions");
  set.insert(std::ranges::upper_bound(set, masked(word), {}, masked), word);
  return true;
}

Call::Call(const Value& data, Host& machine, const RedisOptions& settings, ScriptEngine& engine)
    : state(unpack(data)), host(machine), options(settings), scripts(engine) {}

Value Call::finish() {
  for (auto& [connection, message] : pushes_) host.push(connection, std::move(message));
  return pack(std::move(state));
}

Key* Call::find(const std::string& name) {
  if (options.has_crowd()) reach.named += name;
  const auto key = std::ranges::find_if(
      state.keys, [&](const Key& other) { return same_text(other.name, name, host); });
  return key == state.keys.end() ? nullptr : &*key;
}

Key* Call::find(const std::string& name, Type type) {
  Key* key = find(name);
  if (key != nullptr && key->type != type) {
    throw ErrorReply{"WRONGTYPE Operation against a key holding the wrong kind of value"};
  }
  return key;
}

std::span<const Element> Call::elements(const std::string& name, Type type) {
  const Key* key = find(name, type);
  return key == nullptr ? std::span<const Element>() : key->elements;
}

Key& Call::find_or_add(const std::string& name, Type type) {
  if (Key* key = find(name, type)) return *key;
  if (state.keys.size() == most_keys) refuse_size(most_keys, "keys");
  const auto place = std::ranges::upper_bound(state.keys, masked(name), {},
                                              [](const Key& key) { return masked(key.name); });
  return *state.keys.insert(place, Key{.name = name, .type = type});
}

Element* Call::find_element(Key* key, const std::string& name) {
  if (key == nullptr) return nullptr;
  const auto element = std::ranges::find_if(
      key->elements, [&](const Element& other) { return same_text(other.name, name, host); });
  return element == key->elements.end() ? nullptr : &*element;
}

bool Call::has_word(const Words& words, const std::string& name) const {
  return std::ranges::any_of(words,
                             [&](const std::string& word) { return same_text(word, name, host); });
}

bool Call::erase_word(Words& words, const std::string& name) const {
  return std::erase_if(words,
                       [&](const std::string& word) { return same_text(word, name, host); }) > 0;
}

void Call::changed(Key& key) {
  const std::size_t limit = options.cap_counters ? 2 * std::size_t{growth_cap} : most_elements;
  if (key.elements.size() > limit) refuse_size(limit, "elements in one key");
  notify(key.name, true);
  if (key.elements.empty()) state.keys.erase(state.keys.begin() + (&key - state.keys.data()));
}

bool Call::remove(const std::string& name) {
  Key* key = find(name);
  if (key == nullptr) return false;
  key->elements.clear();
  changed(*key);
  return true;
}

void Call::drop(Key& key) {
  notify(key.name, false);
  lapse_with(key, state.keys);
  state.keys.erase(state.keys.begin() + (&key - state.keys.data()));
}

std::size_t Call::remove_elements(const Words& words, Type type) {
  Key* key = find(words[1], type);
  std::size_t removed = 0;
  for (const std::string& name : from(words, 2)) {
    const Element* element = find_element(key, name);
    if (element == nullptr) continue;
    key->elements.erase(key->elements.begin() + (element - key->elements.data()));
    ++removed;
  }
  if (removed > 0) changed(*key);
  return removed;
}

void Call::set_expiry(Key& key, const std::optional<Sum>& due) {
  key.timer = due ? host.timer(*due) : "";
  key.deadline.reset();
  key.date.reset();
  if (due && (host.keeps_dates() || is_distant(*due - host.now())))
    key.date = *due + host.clock_offset();
}

Sum Call::expiry_date(const Key& key) {
  host.shows_date();
  return key.date ? *key.date : wall_deadline(key);
}

Sum Call::due_of(const Key& key) {
  const bool is_dated =
      key.date && is_distant(*key.date - static_cast<double>(wall_epoch) - host.now());
  return is_dated ? *key.date - host.clock_offset() : host.due(key.timer);
}

Sum Call::time_left(const Key& key) {
  const Sum left = due_of(key) - host.now();
  return is_distant(left) && left.instant_weight() == 0 ? left : host.time_left(key.timer);
}

Sum Call::wall_deadline(const Key& key) {
  if (key.deadline) return *key.deadline;
  const Sum due = host.due(key.timer);
  return due + host.clock_offset();
}

Sum Call::count(const Sum& before, const Sum& step) const {
  Sum after = before + step;
  if (std::max({std::abs(before.constant), std::abs(step.constant), std::abs(after.constant)}) >=
      0x1p53) {
    throw InputError("counters of 2^53 and more are not modelled");
  }
  if (options.has_crowd()) {
    if (auto count = count_in_crowd(*this, before, step)) return *count;
  }
  if (options.cap_counters && after.is_constant() && step.constant != 0) {
    // Where a counter started is not known, so the cap is on passing a multiple of many steps.
    const auto laps = [&](const Sum& counter) {
      return std::floor(std::abs(counter.constant / (step.constant * growth_cap)));
    };
    if (laps(after) > laps(before)) {
      throw sim::CapReached(
          fmt::format("a counter in Redis keeps growing: it reached {}", to_text(after)));
    }
  }
  return after;
}

Session& Call::session() {
  const std::string connection = host.connection();
  const auto known = std::ranges::find(state.sessions, connection, &Session::connection);
  if (known != state.sessions.end()) return *known;
  return state.sessions.emplace_back(Session{.connection = connection});
}

Session* Call::session_if(const std::function<bool(const Session&)>& has_property) {
  if (std::ranges::none_of(state.sessions, has_property)) return nullptr;
  Session& own = session();
  return has_property(own) ? &own : nullptr;
}

void Call::track(const std::string& name) {
  if (Session* own = session_if(&Session::tracking)) insert_word(own->tracked, name);
}

void Call::push(const std::string& connection, Value message) {
  refuse_crowd(*this, "pushed messages that nobody publishes");
  pushes_.emplace_back(connection, std::move(message));
}

const std::optional<std::string>& Call::write_refusal() {
  if (!std::exchange(asked_to_write_, true)) write_refusal_ = host.write_refusal();
  return write_refusal_;
}

void Call::notify(const std::string& name, bool by_caller) {
  if (!std::exchange(wrote_, true)) host.wrote();
  if (options.has_crowd()) changed_keys.push_back(name);
  for (Session& session : state.sessions) {
    if (has_word(session.watched, name)) {
      session.watched.clear();
      session.watch_broken = true;
    }
    if (!erase_word(session.tracked, name) || !session.tracking) continue;
    if (by_caller && !session.tracking_own_writes && session.connection == host.connection()) {
      continue;
    }
    push(session.connection,
         Value::of_items({Value::of_string("invalidate"), strings_reply(Words{name})}));
  }
}

}  // namespace locksim::redis
