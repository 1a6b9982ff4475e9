#include "models/redis/lapse.hpp"

#include <algorithm>
#include <cstdlib>

namespace locksim::redis {
namespace {

std::optional<Sum> as_number(std::string_view text) {
  if (has_marks(text)) return as_time(text);
  const std::string digits(text);
  char* end = nullptr;
  const double number = std::strtod(digits.c_str(), &end);
  return *end == '\0' ? std::optional<Sum>(number) : std::nullopt;
}

}  // namespace

void lapse_with(const Key& expired, std::vector<Key>& keys) {
  for (Key& key : keys) {
    if (&key == &expired) continue;
    for (Element& element : key.elements) {
      for (Claim& claim : element.claims) {
        const auto is_same = [&](const Claim& other) { return other.token == claim.token; };
        const auto is_part = [&](const Claim& other) {
          return is_same(other) && other.standing != Claim::Standing::lapsed;
        };
        if (claim.standing != Claim::Standing::live || !any_claim(expired, is_part)) continue;
        // A key of its own with a TTL of its own may be the lock, and the other a mere marker.
        const bool may_be_lock = !key.timer.empty() && !any_claim(key, std::not_fn(is_same));
        claim.standing = may_be_lock ? Claim::Standing::leftover : Claim::Standing::lapsed;
      }
    }
  }
}

std::optional<Sum> as_wall_time(std::string_view text) {
  const std::optional<Sum> number = as_number(text);
  if (!number) return std::nullopt;
  for (const double millis : {1000.0, 1.0, 0.001}) {
    const double epochs = number->constant * millis / wall_epoch;
    if (epochs > 0.9 && epochs < 1.1) return *number * millis;
  }
  return std::nullopt;
}

bool is_future_time(const std::string& text, Host& host) {
  const std::optional<Sum> time = as_wall_time(text);
  if (!time) return false;
  const Sum now = host.now();
  return host.less(now + host.clock_offset(), *time);
}

void note_sweep(Call& call, std::span<const Element> members, std::string_view bound) {
  if (!as_wall_time(bound.substr(bound.starts_with('(') ? 1 : 0))) return;
  for (const Element& member : members) {
    for (const Claim& claim : member.claims) {
      // A deadline says for itself whether it has passed.
      if (!claim.dated && as_wall_time(member.value)) call.swept_claims.push_back(claim.token);
    }
  }
}

}  // namespace locksim::redis
