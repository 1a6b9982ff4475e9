#include "analysis/explain/steps.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "analysis/explain/commands.hpp"
#include "sim/text/duration.hpp"
#include "sim/text/text.hpp"

namespace locksim::explain {
namespace {

using enum RecordKind;

constexpr std::size_t most_changes = 3;

std::string key_name(const RunLog& log, const HeldKey& held) {
  if (held.owners.empty()) return held.key;
  return listing(held.owners) + "'s key" + (log.several_locks() ? " " + held.key : "");
}

std::string lifetime(const HeldKey& held) {
  return held.expires ? "until " + time_text(*held.expires) : "with no TTL";
}

std::string removal(const Record& record, const std::string& name) {
  if (record.kind == expire) return name + " EXPIRES";
  if (record.kind == evict) return "EVICTS " + name;
  return (record.kind == execute ? "deletes " : "loses ") + name;
}

std::string change(const RunLog& log, const Record& record, const HeldKey* old,
                   const HeldKey& held) {
  const std::string name = key_name(log, held);
  if (held.owners.empty()) {
    return old != nullptr && old->value == held.value
               ? ""
               : fmt::format("{} = {}", held.key, held.value);
  }
  // A replica, or a server that is down, runs no timers: its keys' deadlines are not known.
  const bool untimed = !held.expires && record.kind != execute;
  if (untimed && old != nullptr && old->owners == held.owners) return "";
  if (untimed && old == nullptr) return "stores " + name;
  if (old == nullptr || old->owners.empty())
    return fmt::format("stores {} {}", name, lifetime(held));
  if (old->owners != held.owners) {
    const bool replaced = std::ranges::find_first_of(old->owners, held.owners) == old->owners.end();
    if (replaced && record.kind == expire)
      return fmt::format("{} EXPIRES; {} is next", key_name(log, *old), listing(held.owners));
    return replaced ? fmt::format("replaces {} by {}", key_name(log, *old), name)
                    : fmt::format("{} is now held by {}", held.key, listing(held.owners));
  }
  if (old->expires == held.expires) return fmt::format("{} = {}", held.key, held.value);
  return held.expires ? fmt::format("{} now {}", name, lifetime(held)) : name + " loses its TTL";
}

/// How a record changed what its server holds. Grants come first.
std::string effect_of(const RunLog& log, Index index) {
  const Record& record = log[index];
  if (!record.keys) return "";
  const std::vector<HeldKey>& before = log.keys_before(record.actor, index);
  std::vector<std::string> grants;
  std::vector<std::string> others;
  const auto add = [&](const HeldKey& held, const std::string& text) {
    auto& texts = held.owners.empty() ? others : grants;
    if (!text.empty() && std::ranges::count(texts, text) == 0) texts.push_back(text);
  };
  for (const HeldKey& old : before) {
    if (std::ranges::count(*record.keys, old.key, &HeldKey::key) == 0) {
      add(old, removal(record, key_name(log, old)));
    }
  }
  for (const HeldKey& held : *record.keys) {
    const auto old = std::ranges::find(before, held.key, &HeldKey::key);
    if (old == before.end() || *old != held)
      add(held, change(log, record, old == before.end() ? nullptr : &*old, held));
  }
  grants.insert(grants.end(), others.begin(), others.end());
  if (grants.size() > most_changes) {
    grants[most_changes - 1] = fmt::format("{} more changes", grants.size() - most_changes + 1);
    grants.resize(most_changes);
  }
  return fmt::format("{}", fmt::join(grants, "; "));
}

/// "A's SET NX", "the reply to A's GET"
std::string message_name(const RunLog& log, Index index) {
  const Found sent = log.origin(log[index].message);
  if (!sent) return "replication from " + log[index].peer;
  const Record& origin = log[*sent];
  if (origin.kind == push) return fmt::format("{}'s message to {}", origin.actor, origin.peer);
  const std::string label = command_label(log.command(*sent));
  return origin.kind == send ? fmt::format("{}'s {}", origin.actor, label)
                             : fmt::format("{}'s reply to {}", origin.actor, label);
}

StepWords message_words(const RunLog& log, Index index) {
  const Record& record = log[index];
  const std::string label = command_label(log.command(index));
  const std::string brief = command_brief(log.command(index));
  const std::string reply = reply_brief(record.reply);
  switch (record.kind) {
    case send:
      return {fmt::format("sends {} to {}", brief, record.peer), label, brief};
    case execute:
    case refuse: {
      const Found answered = log.answer(record.message);
      std::string outcome = index + 2 < log.size() ? ", which waits" : "";
      const Found next = log.first(index + 1, [&](Index later) {
        return log[later].kind != answer && log[later].kind != push;
      });
      if (answered && answered < next) outcome = ": " + reply_brief(log[*answered].reply);
      return {fmt::format("{} {}'s {}{}", record.kind == execute ? "runs" : "REFUSES",
                          log.sender(index), label, outcome),
              label, brief};
    }
    case answer:
      return {fmt::format("answers {}'s {}: {}", record.peer, label, reply), reply, reply};
    case push:
      return {fmt::format("notifies {}: {}", record.peer, reply), reply, reply};
    case receive:
      return {fmt::format("gets {} from {}", reply, record.peer), reply, reply};
    case drop:
      return {message_name(log, index) + " is LOST" +
                  aside(record.message < 0 || !record.fault.empty() ? "" : record.text),
              "lost"};
    case hold:
      return {message_name(log, index) + " is held up" + aside(record.text), "held up"};
    case delay:
      return {fmt::format("{} is DELAYED by {}", message_name(log, index),
                          duration_text(record.amount.value_or(0))),
              "+" + duration_text(record.amount.value_or(0))};
    case timeout:
      return {
          fmt::format("gets no reply from {} to its {}{}", record.peer, label, aside(record.text)),
          "no reply", "no reply" + aside(record.text)};
    default:
      return {
          fmt::format("sees {} connection close", record.peer.empty() ? "a" : record.peer + "'s"),
          "closed"};
  }
}

StepWords client_words(const RunLog& log, const Record& record) {
  const std::string lock = log.several_locks() ? record.key : "the lock";
  const std::string which = log.several_locks() ? " " + record.key : "";
  const std::string until = record.until ? " until " + time_text(*record.until) : "";
  switch (record.kind) {
    case start:
      return {record.text == "probe" ? "starts, to test whether the lock can be had" : "starts",
              "starts"};
    case attempt:
      return {"tries for " + lock, "tries"};
    case failed:
      return {"fails to get " + lock, "fails"};
    case gave_up:
      return {log.several_locks() ? "gives up on " + lock : "gives up", "gives up"};
    case granted:
      return {fmt::format("holds{}{}{}", record.until ? which : " " + lock, until,
                          record.token ? fmt::format(" with token {}", *record.token) : ""),
              record.token ? fmt::format("token {}", *record.token) : "granted"};
    case renewed:
      return {"renewed" + which + until, "renewed"};
    case lost:
      return {fmt::format("learns that {} is lost", lock), "lock lost"};
    case enter:
      return {record.text == "read" ? "ENTERS as a reader" : "ENTERS", "enters"};
    case downgrade:
      return {"becomes a reader", "downgrades"};
    case leave:
      return {"leaves", "leaves"};
    case releasing:
      return {"begins to release " + lock, "releases"};
    case finish:
      return {"is done", "done"};
    default:
      return {"notes: " + record.text, record.text};
  }
}

StepWords server_words(const Record& record, const std::string& effect) {
  const auto unless_effect = [&](const char* text) { return effect.empty() ? text : ""; };
  switch (record.kind) {
    case expire:
      return {unless_effect("a timer runs out"), effect.empty() ? "timer" : "expires"};
    case evict:
      return {unless_effect("EVICTS a key"), "evicted"};
    case replicate:
      return {"copies from " + record.peer, "replicates"};
    case snapshot:
      return {"from here on, no write reaches its disk", "saved"};
    case promote:
      return {"is PROMOTED in place of " + record.peer, "promoted"};
    case follow:
      return {"now follows " + record.peer, "follows " + record.peer};
    case demote:
      return {"is demoted to a replica of " + record.peer, "demoted"};
    default:
      return {"stops serving: it cannot reach the majority", "stops serving"};
  }
}

StepWords fault_words(const RunLog& log, const Record& record) {
  const Millis amount = record.amount.value_or(0);
  const std::string size = duration_text(std::abs(amount));
  const std::string lasting = record.amount ? " for " + size : "";
  const std::string signed_size = (amount < 0 ? "-" : "+") + size;
  const std::string task = record.task.empty() ? "" : fmt::format("its {} task ", record.task);
  switch (record.kind) {
    case pause:
      return {task + "PAUSES" + lasting, "paused " + size};
    case resume:
      return {task + "resumes", "resumes"};
    case crash:
      return {"CRASHES" + aside(record.text), record.text.empty() ? "crash" : record.text};
    case restart:
      if (record.text == "empty") return {"restarts EMPTY", "restarts empty"};
      return {record.text == "snapshot" ? "restarts WITHOUT its latest writes"
                                        : "restarts with all its data",
              "restarts"};
    case thread_death:
      return {fmt::format("its {} task DIES", spares_main_task(record) ? record.task : "main"),
              "thread dies"};
    case interrupt:
      return {"is INTERRUPTED", "interrupted"};
    case stall:
      return {"STALLS" + lasting, "stalled " + size};
    case wake:
      return {"wakes from the stall", "wakes"};
    case partition:
      return {"a PARTITION begins" + lasting, "partition"};
    case cut:
      return {"is cut off from " + record.peer, "cut off from " + record.peer};
    case heal:
      return {"the partition heals", "heals"};
    case clock_jump:
      return {fmt::format("its CLOCK JUMPS {} {}", size, amount < 0 ? "back" : "forward"),
              "clock " + signed_size};
    case clock_skew:
      return {fmt::format("its CLOCK IS {} {}", size, amount < 0 ? "behind" : "ahead"),
              "clock " + signed_size};
    case clock_drift:
      return {"its CLOCK DRIFTS by up to " + record.text, "drift " + record.text};
    case manual_failover:
      return {"a MANUAL FAILOVER is ordered", "manual failover"};
    default:
      return {
          fmt::format("no work and no fault for {}", duration_text(log.scenario().recover_within)),
          "quiet"};
  }
}

/// Names every kind, so that a new one does not compile until it has its words.
StepWords words_by_kind(const RunLog& log, Index index, const std::string& effect) {
  // clang-format off
  switch (log[index].kind) {
    case start: case attempt: case failed: case gave_up: case granted: case renewed: case lost:
    case enter: case downgrade: case leave: case releasing: case finish: case note:
      return client_words(log, log[index]);
    case send: case execute: case refuse: case answer: case push: case receive: case drop:
    case hold: case delay: case timeout: case RecordKind::close:
      return message_words(log, index);
    case expire: case evict: case replicate: case snapshot: case promote: case follow:
    case demote: case stop_serving:
      return server_words(log[index], effect);
    case pause: case resume: case crash: case restart: case thread_death: case interrupt:
    case stall: case wake: case partition: case cut: case heal: case clock_jump: case clock_skew:
    case clock_drift: case manual_failover: case quiet:
      return fault_words(log, log[index]);
    case violation:
      break;  // Its words are the explanation's.
  }
  // clang-format on
  return {};
}

}  // namespace

StepWords describe(const RunLog& log, Index index) {
  const Record& record = log[index];
  const std::string effect = effect_of(log, index);
  StepWords words = words_by_kind(log, index, effect);
  words.effect = effect;
  std::string told = effect;
  if (record.kind == execute) {
    // The row has just named the sender, so only another client's key needs its owner's name.
    const std::string own = log.sender(index) + "'s key";
    if (told.starts_with("stores " + own)) told.replace(0, own.size() + 7, "key");
    if (told.starts_with(own + " now")) told.replace(0, own.size(), "key");
  }
  if (!told.empty()) words.text += (words.text.empty() ? "" : "; ") + told;
  return words;
}

}  // namespace locksim::explain
