#include "analysis/confirm/keyspace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace locksim::confirm {
namespace {

Millis ttl_of(RealServer& server, const std::string& key) {
  return static_cast<Millis>(server.control({"PTTL", key}).number.constant);
}

/// For a reply of PTTL.
std::string ttl_text(Millis ttl) {
  if (ttl >= 0) return fmt::format("has {} ms left", ttl);
  return ttl == -1 ? "has no TTL" : "does not exist";
}

[[noreturn]] void refuse_key(const std::string& key, const std::string& traced,
                             const std::string& real) {
  throw Mismatch(
      fmt::format("the key '{}' {} in the trace, but {} on the server", key, traced, real));
}

}  // namespace

Millis ClockFaults::drift_over(Millis duration) const {
  return std::llround(std::ceil(static_cast<double>(std::abs(duration)) * drift));
}

bool match_keys(const TraceStep& step, RealServer& server, const ClockFaults& clock) {
  bool drifted = false;
  for (const HeldKey& key : step.keys.value()) {
    const Millis traced = key.expires ? *key.expires - step.at : -1;
    const Millis real = ttl_of(server, key.key);
    // When a jump carries a key past its deadline, the model drops it later in that millisecond.
    if (traced == 0 && real == -2 && clock.jumped) continue;
    if (real != traced) {
      if (real < 0 || traced <= 0 || std::abs(real - traced) > clock.drift_over(real)) {
        refuse_key(key.key, ttl_text(traced), ttl_text(real));
      }
      server.control({"PEXPIRE", key.key, std::to_string(traced)});
      drifted = true;
    }
    const Value value = server.control({"MGET", key.key}).items.at(0);
    if (!value.is_nil() && value.text != key.value) {
      refuse_key(key.key, "holds " + key.value, "holds " + value.text);
    }
  }
  for (const Value& name : server.control({"KEYS", "*"}).items) {
    if (std::ranges::count(*step.keys, name.text, &HeldKey::key) > 0) continue;
    refuse_key(name.text, ttl_text(-2), ttl_text(ttl_of(server, name.text)));
  }
  return drifted;
}

}  // namespace locksim::confirm
