#include "reports/ownership.hpp"

#include <algorithm>

#include "reports/text.hpp"
#include "reports/trust.hpp"

namespace locksim::reports {

Ownership::Ownership(const Property& property) {
  for (const Actor& actor : property.actors) {
    if (actor.role == Role::server) servers_.push_back(actor.name);
  }
  std::set<std::string> locks;
  for (const TraceStep& step : property.trace) {
    if (step.kind == RecordKind::attempt || step.kind == RecordKind::granted)
      locks.insert(step.key);
  }
  locks_.assign(locks.begin(), locks.end());
}

void Ownership::apply(const TraceStep& step) {
  if (step.keys) stored_[step.actor] = *step.keys;
  if (step.kind == RecordKind::restart) down_.erase(step.actor);
  if (step.kind == RecordKind::crash) down_.insert(step.actor);
  if (step.kind == RecordKind::enter) working_.insert(step.actor);
  if (step.kind == RecordKind::leave) working_.erase(step.actor);
  std::map<std::string, Belief>& beliefs = beliefs_[step.actor];
  for (const std::string& lock : locks_) {
    const TrustChange change = trust_change(step, lock);
    if (change != TrustChange::granted && !beliefs.contains(lock)) continue;
    if (change == TrustChange::granted || change == TrustChange::renewed)
      beliefs[lock] = {step.until};
    if (change == TrustChange::lost) beliefs[lock].lost = true;
    if (change == TrustChange::ended) beliefs.erase(lock);
  }
}

std::string Ownership::cell(const std::vector<HeldKey>& keys) const {
  std::vector<std::vector<std::string>> owners(std::max<std::size_t>(locks_.size(), 1));
  for (const HeldKey& stored : keys) {
    // A recipe derives its keys' names from the lock's.
    const auto match = [&](const std::string& lock) {
      return stored.key.find(lock) == std::string::npos ? 0 : lock.size();
    };
    auto& of_lock = owners[std::ranges::max_element(locks_, {}, match) - locks_.begin()];
    for (const std::string& owner : stored.owners) {
      if (std::ranges::count(of_lock, owner) == 0) of_lock.push_back(owner);
    }
  }
  std::vector<std::string> parts;
  parts.reserve(owners.size());
  for (const auto& of_lock : owners) parts.push_back(of_lock.empty() ? "." : join(of_lock, "+"));
  return join(parts, "/");
}

std::vector<std::string> Ownership::keys() const {
  std::vector<std::string> cells;
  for (const std::string& server : servers_) {
    const auto stored = stored_.find(server);
    cells.push_back(down_.contains(server)
                        ? "x"
                        : cell(stored == stored_.end() ? std::vector<HeldKey>{} : stored->second));
  }
  return cells;
}

std::string Ownership::trusts(Millis now) const {
  std::vector<std::string> names;
  for (const auto& [client, locks] : beliefs_) {
    if (locks.empty()) continue;
    const bool lost = std::ranges::any_of(locks, [](const auto& lock) { return lock.second.lost; });
    const bool late = std::ranges::any_of(
        locks, [&](const auto& lock) { return lock.second.until && *lock.second.until <= now; });
    if (lost && !working_.contains(client)) continue;
    names.push_back(client + (lost || late ? "?" : ""));
  }
  return names.empty() ? "-" : join(names, " ");
}

std::vector<std::string> Ownership::leases_ending(Millis after, Millis until) const {
  std::vector<std::string> endings;
  for (const auto& [client, locks] : beliefs_) {
    for (const auto& [lock, belief] : locks) {
      if (!belief.lost && belief.until > after && belief.until <= until) {
        endings.push_back(client + "'s lease ends at " + time_text(*belief.until));
      }
    }
  }
  return endings;
}

}  // namespace locksim::reports
