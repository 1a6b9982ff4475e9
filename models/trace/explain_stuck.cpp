#include <algorithm>

#include "models/trace/commands.hpp"
#include "models/trace/explain.hpp"
#include "models/trace/words.hpp"

namespace locksim::trace {
namespace {

using enum RecordKind;

Found death_of(const History& history, const std::string& client) {
  return history.first(0, [&](Index index) {
    return history[index].actor == client && ends_client(history[index]);
  });
}

/// The attempt that a client is still making, or will repeat.
Found open_attempt(const History& history, const std::string& client) {
  const Index end = history.size();
  const Found tried = history.last(end, attempt, client);
  const bool over = history.last(end, granted, client) > tried ||
                    history.last(end, gave_up, client) > tried ||
                    history.last(end, finish, client) > tried || death_of(history, client);
  return over ? std::nullopt : tried;
}

bool is_down(const History& history, const std::string& server) {
  return history.last(history.size(), crash, server) >
         history.last(history.size(), restart, server);
}

/// The oldest grant that stands in the way of an attempt at record `at`.
const Tenure* blocker(const History& history, Index tried, Index at) {
  const Record& record = history[tried];
  const bool holds_it = history.last(tried, [&](Index index) {
    return history[index].kind == granted && history[index].actor == record.actor &&
           history[index].key == record.key;
  }) > history.last(tried, releasing, record.actor);
  const Found asked = history.last_request(history.size(), record.actor);
  for (const Tenure& tenure : history.tenures()) {
    if (history.scenario().deployment.replicas > 0 && asked &&
        history[*asked].actor != tenure.server)
      continue;
    if (tenure.start > at || tenure.end.value_or(history.size()) < at ||
        is_down(history, tenure.server))
      continue;
    if (history.several_locks() && tenure.key.find(record.key) == std::string::npos) continue;
    if (tenure.owner != record.actor || tenure.start < tried || holds_it) return &tenure;
  }
  return nullptr;
}

/// Follows who waits for whom. True if that comes full circle.
bool explain_deadlock(Narrator& narrator, std::string client) {
  const History& history = narrator.history;
  std::vector<std::string> waiters;
  std::vector<std::pair<Index, const Tenure*>> waits;
  while (std::ranges::count(waiters, client) == 0) {
    const Found tried = open_attempt(history, client);
    const Tenure* held = tried ? blocker(history, *tried, narrator.now) : nullptr;
    if (held == nullptr) return false;
    waiters.push_back(client);
    waits.emplace_back(*tried, held);
    client = held->owner;
  }
  waits.erase(waits.begin(),
              waits.begin() + (std::ranges::find(waiters, client) - waiters.begin()));
  std::vector<std::string> clauses;
  for (const auto& [tried, held] : waits) {
    narrator.cite(held->start);
    const Record& record = narrator.cite(tried);
    clauses.push_back(fmt::format("{} waits for {}, which {} holds{}", record.actor,
                                  history.several_locks() ? record.key : "the lock",
                                  waits.size() == 1 ? "it already" : held->owner,
                                  waits.size() == 1 ? " itself" : ""));
  }
  narrator.say(fmt::format("Deadlock: {}", fmt::join(clauses, "; ")));
  return true;
}

/// Why the owner will never remove its key.
void explain_orphan(Narrator& narrator, const Tenure& tenure) {
  const History& history = narrator.history;
  const std::string& owner = tenure.owner;
  const std::string stored = fmt::format("its {} stored the key", narrator.label(tenure.start));
  const Found grant = history.last(narrator.now, granted, owner);
  const bool knew = grant > history.last(tenure.start, attempt, owner);
  const Found release = history.last(narrator.now, releasing, owner);
  if (const Found death = death_of(history, owner)) {
    const std::string clause = narrator.fault(*death);
    narrator.say(knew ? clause + (release > grant ? ", before its release took effect"
                                                  : ", while it held the lock")
                      : fmt::format("{}, in the middle of acquiring; {} at {}", clause, stored,
                                    narrator.when(tenure.start)));
    return;
  }
  const Index from = history.origin(history[tenure.start].message).value_or(tenure.start);
  const std::vector<std::string> mishaps = narrator.faults(
      from, narrator.now,
      [&](const Record& record) { return record.actor == owner || record.actor == tenure.server; });
  const std::string because = mishaps.empty() ? "" : ": " + listing(mishaps);
  if (!knew) {
    narrator.say(fmt::format("{}'s attempt did not succeed, although {} at {}{}", owner, stored,
                             narrator.when(tenure.start), because));
  } else if (release > grant) {
    narrator.say(fmt::format("{} began to release at {}, but its key stayed{}", owner,
                             narrator.when(*release), because));
  } else {
    narrator.say(fmt::format("{} got the lock at {} and never released it{}", owner,
                             narrator.when(*grant), because));
  }
}

/// Why the key does not go by itself.
void explain_longevity(Narrator& narrator, const Tenure& tenure) {
  const History& history = narrator.history;
  const Found abandoned = history.last(narrator.now, [&](Index index) {
    const Record& record = history[index];
    return record.actor == tenure.owner &&
           (ends_client(record) || record.kind == finish || record.kind == gave_up);
  });
  const Found renewal = history.origin(history[tenure.timed].message);
  const auto& keys = history.keys_before(tenure.server, tenure.end.value_or(narrator.now));
  const auto held = std::ranges::find(keys, tenure.key, &HeldKey::key);
  if (abandoned && renewal > abandoned && history[*renewal].actor == tenure.owner) {
    narrator.say(fmt::format(
        "Its background task lives on and keeps renewing the key, last at {}, so the TTL "
        "never frees it",
        narrator.when(tenure.timed)));
  } else if (held == keys.end() || !held->expires) {
    narrator.say("The key has no TTL, so nothing will ever remove it");
  } else {
    narrator.say(fmt::format("The key lasts until {} s", time_text(*held->expires)));
  }
}

void explain_free_lock(Narrator& narrator, const std::string& client, Index tried) {
  const History& history = narrator.history;
  const auto own = [&](auto... kinds) {
    return history.last(narrator.now, [&](Index index) {
      return history[index].actor == client && ((history[index].kind == kinds) || ...);
    });
  };
  const Found heard = own(receive, timeout);
  const Found asked = own(send);
  const std::vector<std::string> outages =
      narrator.faults(0, narrator.now, [&](const Record& record) {
        return record.kind == crash && !history.is_client(record.actor) &&
               is_down(history, record.actor);
      });
  if (!outages.empty()) narrator.say(listing(outages) + ", for good");

  Found freed;
  for (const Tenure& tenure : history.tenures()) {
    if (tenure.owner != client) freed = std::max(freed, tenure.end);
  }
  if (open_attempt(history, client) && freed > history.last_request(narrator.now, client) &&
      asked > tried) {
    const bool notified = own(receive) > freed && history.command(*own(receive)).is_nil();
    narrator.say(fmt::format("{}: the lock has been free since {}, but {} has not asked since {}",
                             notified ? "A wake-up went unheeded" : "A missed wake-up",
                             narrator.when(*freed), client, narrator.when(*asked)));
  } else if (heard > tried) {
    const Record& record = history[*heard];
    narrator.say(fmt::format("No other client's grant is in the way, but {}'s {} got {}", client,
                             narrator.label(*heard),
                             record.kind == timeout ? "no reply" : reply_brief(record.reply)));
    std::vector<std::string> left;
    for (const HeldKey& held : history.keys_before(record.peer, *heard))
      left.push_back(held.key + " = " + held.value);
    if (record.kind == receive && !left.empty())
      narrator.say(fmt::format("{} still holds {}", record.peer, listing(left)));
  } else {
    narrator.say(fmt::format(
        "{} has waited since {} {}", client, narrator.when(tried),
        asked > tried ? "for a reply" : "inside its own process, without asking a server"));
  }
}

}  // namespace

std::string explain_stuck_lock(Narrator& narrator) {
  const History& history = narrator.history;
  const std::string& client = history[narrator.now].actor;
  const Index tried = history.last(narrator.now, attempt, client).value_or(0);
  const Found began = history.last(narrator.now, start, client);
  const bool is_probe = began && history[*began].text == "probe";
  if (const Found calm = history.last(narrator.now, quiet, "")) narrator.cite(*calm);

  const Tenure* held = blocker(history, tried, narrator.now);
  if (const Found refused = history.last_request(narrator.now, client);
      held == nullptr && is_probe && refused) {
    held = blocker(history, tried, *refused);
  }
  if (held == nullptr) {
    explain_free_lock(narrator, client, tried);
  } else if (!explain_deadlock(narrator, held->owner)) {
    explain_orphan(narrator, *held);
    explain_longevity(narrator, *held);
  }
  return fmt::format("The lock is stuck: after {} with no work and no fault, {}.",
                     duration_text(history.scenario().recover_within),
                     is_probe ? "a new client still cannot get it" : client + " is still waiting");
}

}  // namespace locksim::trace
