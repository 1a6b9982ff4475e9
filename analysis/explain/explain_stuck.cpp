#include <algorithm>

#include <fmt/format.h>

#include "analysis/explain/commands.hpp"
#include "analysis/explain/explain.hpp"
#include "sim/text/duration.hpp"
#include "sim/text/text.hpp"

namespace locksim::explain {
namespace {

using enum RecordKind;

Found death_of(const RunLog& log, const std::string& client) {
  return log.first(
      0, [&](Index index) { return log[index].actor == client && ends_client(log[index]); });
}

/// The attempt that a client is still making, or will repeat.
Found open_attempt(const RunLog& log, const std::string& client) {
  const Index end = log.size();
  const Found tried = log.last(end, attempt, client);
  const bool over = log.last(end, granted, client) > tried ||
                    log.last(end, gave_up, client) > tried ||
                    log.last(end, finish, client) > tried || death_of(log, client);
  return over ? std::nullopt : tried;
}

bool is_down(const RunLog& log, const std::string& server) {
  return log.last(log.size(), crash, server) > log.last(log.size(), restart, server);
}

/// The oldest grant that stands in the way of an attempt at record `at`.
const Tenure* blocker(const RunLog& log, Index tried, Index at) {
  const Record& record = log[tried];
  const bool holds_it = log.last(tried, [&](Index index) {
    return log[index].kind == granted && log[index].actor == record.actor &&
           log[index].key == record.key;
  }) > log.last(tried, releasing, record.actor);
  const Found asked = log.last_request(log.size(), record.actor);
  for (const Tenure& tenure : log.tenures()) {
    if (log.scenario().deployment.replicas > 0 && asked && log[*asked].actor != tenure.server)
      continue;
    if (tenure.start > at || tenure.end.value_or(log.size()) < at || is_down(log, tenure.server))
      continue;
    if (log.several_locks() && tenure.key.find(record.key) == std::string::npos) continue;
    if (tenure.owner != record.actor || tenure.start < tried || holds_it) return &tenure;
  }
  return nullptr;
}

/// Follows who waits for whom. True if that comes full circle.
bool explain_deadlock(Narrator& narrator, std::string client) {
  const RunLog& log = narrator.log;
  std::vector<std::string> waiters;
  std::vector<std::pair<Index, const Tenure*>> waits;
  while (std::ranges::count(waiters, client) == 0) {
    const Found tried = open_attempt(log, client);
    const Tenure* held = tried ? blocker(log, *tried, narrator.now) : nullptr;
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
                                  log.several_locks() ? record.key : "the lock",
                                  waits.size() == 1 ? "it already" : held->owner,
                                  waits.size() == 1 ? " itself" : ""));
  }
  narrator.say(fmt::format("Deadlock: {}", fmt::join(clauses, "; ")));
  return true;
}

/// Why the owner will never remove its key.
void explain_orphan(Narrator& narrator, const Tenure& tenure) {
  const RunLog& log = narrator.log;
  const std::string& owner = tenure.owner;
  const std::string stored = fmt::format("its {} stored the key", narrator.label(tenure.start));
  const Found grant = log.last(narrator.now, granted, owner);
  const bool knew = grant > log.last(tenure.start, attempt, owner);
  const Found release = log.last(narrator.now, releasing, owner);
  if (const Found death = death_of(log, owner)) {
    const std::string clause = narrator.fault(*death);
    narrator.say(knew ? clause + (release > grant ? ", before its release took effect"
                                                  : ", while it held the lock")
                      : fmt::format("{}, in the middle of acquiring; {} at {}", clause, stored,
                                    narrator.when(tenure.start)));
    return;
  }
  const Index from = log.origin(log[tenure.start].message).value_or(tenure.start);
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
  const RunLog& log = narrator.log;
  const Found abandoned = log.last(narrator.now, [&](Index index) {
    const Record& record = log[index];
    return record.actor == tenure.owner &&
           (ends_client(record) || record.kind == finish || record.kind == gave_up);
  });
  const Found renewal = log.origin(log[tenure.timed].message);
  const auto& keys = log.keys_before(tenure.server, tenure.end.value_or(narrator.now));
  const auto held = std::ranges::find(keys, tenure.key, &HeldKey::key);
  if (abandoned && renewal > abandoned && log[*renewal].actor == tenure.owner) {
    const std::string session = log.session_word();
    narrator.say(fmt::format(
        "Its background task lives on and keeps renewing the {}, last at {}, so it never expires",
        session.empty() ? "key" : session, narrator.when(tenure.timed)));
  } else if (held == keys.end() || !held->expires) {
    narrator.say("The key has no TTL, so nothing will ever remove it");
  } else {
    narrator.say(fmt::format("The key lasts until {} s", time_text(*held->expires)));
  }
}

std::string outcome(const Record& heard) {
  return heard.kind == timeout ? "no reply" : reply_brief(heard.reply);
}

/// What each server first said to an attempt. Later replies may be to its clean-up.
void explain_failed_attempt(Narrator& narrator, Index tried, Index failure) {
  const RunLog& log = narrator.log;
  const std::string& client = log[tried].actor;
  const Found sent = log.first(tried, send, client);
  if (!sent) return;
  const std::string label = narrator.label(*sent);
  std::set<std::string> heard_from;
  std::map<std::string, std::vector<std::string>> servers_by_outcome;
  for (Index index = *sent; index < failure; ++index) {
    const Record& record = log[index];
    if (record.actor == client && (record.kind == receive || record.kind == timeout) &&
        command_label(log.command(index)) == label && heard_from.insert(record.peer).second)
      servers_by_outcome[outcome(narrator.cite(index))].push_back(record.peer);
  }
  std::vector<std::string> clauses;
  for (auto& [said, servers] : servers_by_outcome) {
    std::ranges::sort(servers);
    clauses.push_back(said + " from " + listing(servers));
  }
  if (clauses.empty()) return;
  narrator.say(
      fmt::format("{}'s {} got {}", narrator.who(client), label, fmt::join(clauses, ", and ")));
  narrator.say(fmt::format("Its attempt failed after {}",
                           duration_text(narrator.cite(failure).at - log[tried].at)));
}

/// False unless a waiter has not asked for the lock since it came free.
bool explain_sleeper(Narrator& narrator, const std::string& client, Index tried) {
  const RunLog& log = narrator.log;
  Found freed;
  for (const Tenure& tenure : log.tenures()) {
    if (tenure.owner != client) freed = std::max(freed, tenure.end);
  }
  const Found latest = log.last_request(narrator.now, client);
  const bool subscribed = latest && command_label(log.command(*latest)).ends_with("SUBSCRIBE");
  const Found asked = subscribed ? log.last_request(*latest, client) : latest;
  if (!open_attempt(log, client) || asked < tried || freed <= asked) return false;

  const Found heard = log.last(narrator.now, receive, client);
  const bool notified = heard > freed && log.command(*heard).is_nil();
  // Nobody announces an expiry, so then there was no wake-up to miss.
  const bool released = log[*freed].kind == execute;
  narrator.say(
      fmt::format("{}the lock has been free since {}, but {} last asked before that, at {}",
                  notified   ? "A wake-up went unheeded: "
                  : released ? "A missed wake-up: "
                             : "",
                  narrator.when(*freed), narrator.who(client), narrator.when(*asked)));
  if (subscribed && latest > freed) {
    narrator.say(
        fmt::format("Its {} ran only at {}", narrator.label(*latest), narrator.when(*latest)));
  }
  return true;
}

void explain_free_lock(Narrator& narrator, const std::string& client, Index tried) {
  const RunLog& log = narrator.log;
  const std::vector<std::string> outages =
      narrator.faults(0, narrator.now, [&](const Record& record) {
        return record.kind == crash && !log.is_client(record.actor) && is_down(log, record.actor);
      });
  if (!outages.empty()) narrator.say(listing(outages) + ", for good");
  if (explain_sleeper(narrator, client, tried)) return;

  const Found heard =
      std::max(log.last(narrator.now, receive, client), log.last(narrator.now, timeout, client));
  if (heard <= tried) {
    const bool asked = log.last(narrator.now, send, client) > tried;
    return narrator.say(
        fmt::format("{} has waited since {} {}", narrator.who(client), narrator.when(tried),
                    asked ? "for a reply" : "inside its own process, without asking a server"));
  }
  narrator.say("No other client's grant is in the way");
  if (const Found failure = log.first(tried, failed, client)) {
    explain_failed_attempt(narrator, tried, *failure);
  } else if (!log.command(*heard).is_nil()) {
    narrator.say(fmt::format("{}'s last {} got {}", narrator.who(client), narrator.label(*heard),
                             outcome(log[*heard])));
  }
  const std::string& server = log[*heard].peer;
  std::vector<std::string> left;
  for (const HeldKey& held : log.keys_before(server, narrator.now))
    left.push_back(held.key + " = " + held.value);
  if (!left.empty() && !is_down(log, server))
    narrator.say(fmt::format("{} still holds {}", server, listing(left)));
}

}  // namespace

std::string explain_stuck_lock(Narrator& narrator) {
  const RunLog& log = narrator.log;
  const std::string& client = log[narrator.now].actor;
  const Index tried = log.last(narrator.now, attempt, client).value_or(0);
  const bool is_probe = narrator.who(client) != client;
  if (const Found calm = log.last(narrator.now, quiet, "")) narrator.cite(*calm);

  const Tenure* held = blocker(log, tried, narrator.now);
  if (const Found refused = log.last_request(narrator.now, client);
      held == nullptr && is_probe && refused) {
    held = blocker(log, tried, *refused);
  }
  if (held == nullptr) {
    explain_free_lock(narrator, client, tried);
  } else if (!explain_deadlock(narrator, held->owner)) {
    explain_orphan(narrator, *held);
    explain_longevity(narrator, *held);
  }
  return fmt::format("The lock is stuck: after {} with no work and no fault, {}.",
                     duration_text(log.scenario().recover_within),
                     is_probe ? "a new client still cannot get it" : client + " is still waiting");
}

}  // namespace locksim::explain
