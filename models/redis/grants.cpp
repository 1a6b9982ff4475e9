#include "models/redis/grants.hpp"

#include <algorithm>
#include <cmath>

#include "models/redis/lapse.hpp"

namespace locksim::redis {
namespace {

using Standing = Claim::Standing;
using Effect = GrantEffect::Kind;

bool is_ordered(const Key& key) { return key.type == Type::list || key.type == Type::zset; }

bool is_rewritten(const Element& element) { return !element.origin && element.counted == 0; }

Claim* claim_in(Element& element, const std::string& token) {
  const auto claim = std::ranges::find(element.claims, token, &Claim::token);
  return claim == element.claims.end() ? nullptr : &*claim;
}

bool stores(const Key& key, const std::string& token) {
  return any_claim(key, [&](const Claim& claim) { return claim.token == token; });
}

/// The same element, or else the one that was stored in its place.
Element* successor(Key& key, const Element& old) {
  auto found = std::ranges::find(key.elements, old.origin, &Element::origin);
  if (found == key.elements.end()) {
    found = std::ranges::find_if(key.elements, [&](const Element& other) {
      return !other.origin && other.claims.empty() && other.name == old.name;
    });
  }
  return found == key.elements.end() ? nullptr : &*found;
}

/// Undoes as much of the claim's share as the step can. True if that was any.
bool cancel(Claim& claim, double& step) {
  if (claim.share * step >= 0) return false;
  const double undone = std::copysign(std::min(std::abs(claim.share), std::abs(step)), step);
  claim.share += undone;
  step -= undone;
  if (claim.share == 0) claim.token.clear();
  return true;
}

}  // namespace

void note_step(Element& counter, const Sum& step) {
  if (step.is_constant()) counter.counted += step.constant;
}

GrantReview::GrantReview(Call& call, Claimant claimant)
    : call_(call), claimant_(std::move(claimant)) {
  for (Key& key : call.state.keys) {
    for (std::size_t place = 0; place < key.elements.size(); ++place) {
      key.elements[place].origin = place;
      key.elements[place].counted = 0;
    }
    if (any_claim(key, [](const Claim&) { return true; })) before_.push_back(key);
  }
}

void GrantReview::finish() {
  for (const Key& old : before_) follow_key(old);

  const std::vector<Part> parts = new_parts();
  const bool has_lock = std::ranges::any_of(parts, [&](auto& one) { return looks_like_lock(one); });
  const bool queues = std::ranges::any_of(
      parts, [&](const Part& part) { return is_ordered(*part.key) && is_contended(part); });
  const bool is_first =
      std::ranges::count(claimant_.places, claimant_.attempt, &Claimant::Place::claim) == 0;
  bool takes_lock = false;
  for (const Part& part : parts) {
    const bool is_best_guess = !has_lock && !queues && is_first && part.element->counted == 0;
    const bool aside = !looks_like_lock(part) && !is_best_guess;
    takes_lock |= part.token == claimant_.attempt && (!aside || part.element->counted == 0);
    add_claim(part, aside);
  }
  if (takes_lock) settle_earlier_parts();

  for (const Key& old : before_) {
    if (!is_acquiring() || !stores(old, claimant_.attempt)) continue;
    const Key* now = present(old);
    if (now == nullptr || !stores(*now, claimant_.attempt))
      tell(old.name, claimant_.attempt, {Effect::withdrawn});
  }
}

void GrantReview::follow_key(const Key& old) {
  Key* now = present(old);
  for (const Element& element : old.elements) {
    if (element.claims.empty()) continue;
    follow_element(old, element, now == nullptr ? nullptr : successor(*now, element));
  }
  if (now != nullptr && now->timer != old.timer) follow_expiry(old, *now);
}

void GrantReview::follow_element(const Key& old_key, const Element& old, Element* now) {
  if (now != nullptr && now->origin && now->counted != 0) return follow_step(old_key, old, *now);
  const bool is_same = now != nullptr && same_text(old.value, now->value, call_.host);
  if (now != nullptr) {
    now->claims.clear();
    if (!is_same) now->origin.reset();
  }
  // To give a waiter another score does not make its entry one's own.
  const bool is_reordered =
      now != nullptr && !is_same && is_ordered(old_key) && has_token(old.name) &&
      std::ranges::all_of(old.claims, [&](auto& one) { return one.contended && !is_own(one); });
  if (is_reordered) now->origin = old.origin;
  for (const Claim& claim : old.claims) {
    if (is_same || (now != nullptr && is_own(claim))) {
      now->claims.push_back(claim);
    } else if (is_own(claim)) {
      const auto& held = claimant_.places;
      if (std::ranges::count(held, claim.token, &Claimant::Place::claim) > 0) moved_ = claim.token;
    } else {
      const bool is_popped = now == nullptr && is_ordered(old_key);
      if (is_popped && has_token(old.name)) dequeued_.emplace_back(old.name, claim.token);
      const bool was_ending = shares(old_key, claim) && ends_by(claim, old_key, call_.host.now());
      if (is_reordered) now->claims.push_back(claim);
      if (was_ending) continue;
      disturb(old_key, claim,
              is_popped && !has_token(old.name) ? Effect::popped : Effect::disturbed);
    }
  }
}

// A step undoes the requester's own share first. What is left of it stays in `counted`.
void GrantReview::follow_step(const Key& old_key, const Element& old, Element& counter) {
  double& step = counter.counted;
  for (Claim& claim : counter.claims) {
    if (is_own(claim)) cancel(claim, step);
  }
  // An attempt's first step may go against the others', as a writer's does against readers'.
  const bool gives_back = !is_acquiring() || has_place(old_key.name) || counter.value == "0";
  for (std::size_t index = 0; gives_back && step != 0 && index < old.claims.size(); ++index) {
    const Claim& claim = old.claims[index];
    const bool changes_value = claim.share == 0 && !is_acquiring();
    if (!is_own(claim) && (changes_value || cancel(counter.claims[index], step)))
      disturb(old_key, claim);
  }
  std::erase_if(counter.claims, [](const Claim& claim) { return claim.token.empty(); });
}

void GrantReview::follow_expiry(const Key& old, Key& now) {
  Host& host = call_.host;
  const auto is_shortened = [&](const Claim& claim) {
    if (now.timer.empty()) return false;
    // Whoever comes first may give a shared key its TTL.
    if (old.timer.empty()) return !is_acquiring();
    // Under drift, equal TTLs differ. The same run without drift shows whether this one is shorter.
    if (host.drifts()) return false;
    const Sum due = host.due(now.timer);
    return host.less(due, host.due(old.timer)) && !ends_by(claim, old, due);
  };
  for (Element& element : now.elements) {
    const bool joins = is_rewritten(element) && !claim_for(now, element).empty();
    for (Claim& claim : element.claims) {
      if (claim.standing == Standing::leftover && (is_own(claim) || is_acquiring()))
        claim.standing = is_own(claim) ? Standing::live : Standing::lapsed;
      if (is_own(claim) || claim.standing == Standing::lapsed) continue;
      const bool is_shared = shares(old, claim);
      if (!(is_shared || joins) || is_shortened(claim)) {
        disturb(old, claim);
      } else if (!is_shared) {
        disturb(old, claim, Effect::prolonged);
      }
      claim.aside |= joins && !is_shared;
    }
  }
}

void GrantReview::disturb(const Key& old, const Claim& claim, Effect kind) {
  if (has_run_out(old, claim)) return;
  tell(old.name, claim.token, {kind, claim.contended, is_ordered(old)});
}

bool GrantReview::has_run_out(const Key& old, const Claim& claim) const {
  if (claim.standing == Standing::lapsed) return true;
  if (claim.standing == Standing::leftover && (is_acquiring() || shares(old, claim))) return true;
  if (std::ranges::count(call_.swept_claims, claim.token) > 0) return true;
  for (const Key& key : before_) {
    // A key with a TTL does not go by a deadline that is kept elsewhere.
    if (&key != &old && !old.timer.empty()) continue;
    for (const Element& element : key.elements) {
      const bool is_deadline = std::ranges::any_of(element.claims, [&](const Claim& other) {
        return other.token == claim.token && other.dated && other.standing != Standing::lapsed;
      });
      if (is_deadline && !is_future_time(element.value, call_.host)) return true;
    }
  }
  return false;
}

/// Whether the grant has a life of its own, apart from the TTL of `old`, that is over by `due`.
bool GrantReview::ends_by(const Claim& claim, const Key& old, const Sum& due) const {
  Host& host = call_.host;
  for (const Key& key : before_) {
    if (!stores(key, claim.token)) continue;
    if (&key != &old && !key.timer.empty() && host.at_most(host.due(key.timer), due)) return true;
    for (const Element& element : key.elements) {
      const auto own = std::ranges::find(element.claims, claim.token, &Claim::token);
      if (own == element.claims.end() || !own->dated) continue;
      const std::optional<Sum> deadline = as_wall_time(element.value);
      if (deadline && host.at_most(*deadline, due + host.clock_offset())) return true;
    }
  }
  return false;
}

std::vector<GrantReview::Part> GrantReview::new_parts() const {
  std::vector<Part> parts;
  for (Key& key : call_.state.keys) {
    for (Element& element : key.elements) {
      if (element.origin && element.counted == 0) continue;
      std::string token = claim_for(key, element);
      if (!token.empty()) parts.push_back({&key, &element, std::move(token)});
    }
  }
  return parts;
}

/// Empty if the element is plain data.
std::string GrantReview::claim_for(const Key& key, const Element& element) const {
  if (is_acquiring()) return claimant_.attempt;
  // A lock may be handed to the next waiter, by storing that waiter's name.
  for (const auto& [name, token] : dequeued_) {
    if (element.name == name || element.value == name) return token;
  }
  const auto place = std::ranges::find(claimant_.places, key.name, &Claimant::Place::key);
  return place == claimant_.places.end() ? moved_ : place->claim;
}

void GrantReview::add_claim(const Part& part, bool aside) {
  Element& element = *part.element;
  Claim* claim = claim_in(element, part.token);
  if (claim == nullptr) {
    // To store what another has stored, as the loser of a GETSET does, does not make it one's own.
    const bool repeats = element.counted == 0 && std::ranges::any_of(element.claims, is_shown);
    claim = &element.claims.emplace_back(
        Claim{.token = part.token, .contended = is_contended(part), .aside = aside || repeats});
  }
  claim->share += element.counted;
  claim->standing = Standing::live;
  claim->dated = element.counted == 0 && is_future_time(element.value, call_.host);
  tell(part.key->name, part.token,
       {aside && element.counted != 0 ? Effect::counted : Effect::stored});
}

// What an attempt stored behind another's grant was a waiter's entry, if it stores more once that
// grant has gone.
void GrantReview::settle_earlier_parts() {
  const auto is_rival = [&](const Claim& claim) {
    return !is_own(claim) && is_shown(claim) && !claim.contended;
  };
  if (std::ranges::any_of(before_, [&](const Key& key) { return any_claim(key, is_rival); }))
    return;
  const auto is_new = [](const Element& element) {
    return !element.origin || element.counted != 0;
  };
  for (Key& key : call_.state.keys) {
    if (std::ranges::any_of(key.elements, is_new)) continue;
    for (Element& element : key.elements) {
      Claim* claim = claim_in(element, claimant_.attempt);
      if (claim != nullptr && claim->contended && claim->share == 0)
        claim->standing = Standing::lapsed;
    }
  }
}

bool GrantReview::looks_like_lock(const Part& part) const {
  const Key& key = *part.key;
  const auto names_key = [&](const std::string& lock) { return key.name.ends_with(lock); };
  const bool is_signed = has_token(part.element->name) || has_token(part.element->value);
  return std::ranges::any_of(call_.options.lock_keys, names_key) ||
         (is_signed && (key.type == Type::string || key.type == Type::hash));
}

bool GrantReview::is_contended(const Part& part) const {
  return std::ranges::any_of(before_, [&](const Key& old) {
    const Key* now = present(old);
    return now != nullptr && any_claim(old, [&](const Claim& claim) {
             return claim.token != part.token && !is_own(claim) && stores(*now, claim.token) &&
                    (is_shown(claim) || (now == part.key && is_ordered(old)));
           });
  });
}

/// Null if the key is gone, or holds another type now.
Key* GrantReview::present(const Key& old) const {
  const auto key = std::ranges::find(call_.state.keys, old.name, &Key::name);
  return key == call_.state.keys.end() || key->type != old.type ? nullptr : &*key;
}

bool GrantReview::is_own(const Claim& claim) const {
  return std::ranges::count(claimant_.own, claim.token) > 0;
}

/// Whether the requester had or gets an entry or a share of its own in the key, beside the claim.
bool GrantReview::shares(const Key& old, const Claim& claim) const {
  const auto is_apart = [&](const Element& element) {
    return std::ranges::count(element.claims, claim.token, &Claim::token) == 0;
  };
  const auto had = [&](const Element& element) {
    return std::ranges::any_of(element.claims, [&](const Claim& other) {
      return is_own(other) && (other.share != 0 || is_apart(element));
    });
  };
  const Key* now = present(old);
  const auto gets = [&](const Element& element) {
    const bool is_added = !element.origin && is_apart(element);
    return (element.counted != 0 || is_added) && !claim_for(*now, element).empty();
  };
  return std::ranges::any_of(old.elements, had) ||
         (now != nullptr && std::ranges::any_of(now->elements, gets));
}

bool GrantReview::has_place(const std::string& key) const {
  return std::ranges::count(claimant_.places, key, &Claimant::Place::key) > 0;
}

void GrantReview::tell(const std::string& key, const std::string& claim, GrantEffect effect) {
  call_.host.affected_grant(key, claim, effect, claimant_.connection);
}

}  // namespace locksim::redis
