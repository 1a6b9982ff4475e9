#include <algorithm>

#include <fmt/format.h>

#include "analysis/explain/commands.hpp"
#include "analysis/explain/explain.hpp"
#include "sim/text/duration.hpp"
#include "sim/text/text.hpp"

namespace locksim::explain {
namespace {

using enum RecordKind;

bool is_clock_fault(const Record& record) {
  return record.kind == clock_jump || record.kind == clock_skew || record.kind == clock_drift;
}

/// The record on a master of which this one is a copy, or else itself.
Index original_write(const RunLog& log, const Tenure& tenure) {
  if (log[tenure.timed].kind != replicate) return tenure.timed;
  const Record& copy = log[log.last(*tenure.end, replicate, tenure.server).value_or(tenure.timed)];
  return log
      .last(std::min<Index>(*tenure.end, copy.request + 1),
            [&](Index index) {
              const Record& record = log[index];
              return record.kind == execute && record.wrote && record.actor == copy.peer &&
                     log.sender(index) == tenure.owner;
            })
      .value_or(tenure.timed);
}

/// How a holder spent the time between two records: "50 ms waiting for replies and 5 s working".
std::string time_spent(Narrator& narrator, const std::string& client, Index from, Index to) {
  const RunLog& log = narrator.log;
  const auto since = [&](RecordKind opens, RecordKind closes) {
    const Found opened = log.last(from, opens, client);
    return opened > log.last(from, closes, client) ? opened : std::nullopt;
  };
  bool inside = since(enter, leave).has_value();
  const bool started_inside = inside;
  Index pause_record = since(pause, resume).value_or(to);
  Millis acquiring = 0;
  Millis working = 0;
  Millis paused = 0;
  for (Index index = from; index < to; ++index) {
    const Record& record = log[index];
    if (record.actor == client) {
      if (record.kind == enter || record.kind == leave) inside = record.kind == enter;
      if (record.kind == pause) pause_record = index;
      if (record.kind == resume) pause_record = to;
    }
    const Millis elapsed = log[index + 1].at - record.at;
    if (pause_record != to && elapsed > 0 && !spares_main_task(log[pause_record])) {
      narrator.cite(pause_record);
      paused += elapsed;
    } else {
      (inside || started_inside ? working : acquiring) += elapsed;
    }
  }
  std::vector<std::string> parts;
  if (acquiring > 0) {
    const auto delays = narrator.faults(
        from, log.last(to, granted, client).value_or(from), [&](const Record& record) {
          return record.kind == delay && (record.actor == client || record.peer == client);
        });
    parts.push_back(duration_text(acquiring) + " waiting for the grant" + aside(listing(delays)));
  }
  if (working > 0)
    parts.push_back(duration_text(working) +
                    (log.scenario().has_database ? " on its work and queries" : " working"));
  if (paused > 0) parts.push_back(duration_text(paused) + " paused");
  return listing(parts) +
         (parts.size() > 1 ? ", " + duration_text(acquiring + working + paused) + " in all" : "");
}

/// Whether the run shows, before record `at`, that the holder means to renew its key.
bool renews(const RunLog& log, const Tenure& tenure, Index at) {
  const Found background = log.last(at, [&](Index index) {
    return log[index].actor == tenure.owner && spares_main_task(log[index]);
  });
  return background >= tenure.start ||
         (tenure.timed != tenure.start && log.last(at, renewed, tenure.owner) > tenure.start);
}

/// Why no renewal after record `set` saved the key.
void explain_missed_renewal(Narrator& narrator, const Tenure& tenure, Index set, Index at) {
  const RunLog& log = narrator.log;
  const std::string& owner = tenure.owner;
  const Index from = std::min(tenure.start, set);
  const std::vector<std::string> reasons =
      narrator.faults(from, *tenure.end, [&](const Record& record) {
        const bool between = record.actor == tenure.server || record.actor == owner;
        return between &&
               (record.kind != pause || record.at + record.amount.value_or(0) >= log[set].at);
      });
  const Found late = log.first(*tenure.end, [&](Index index) {
    return log[index].kind == execute && log[index].actor == tenure.server &&
           log.sender(index) == owner;
  });
  if (!reasons.empty()) {
    narrator.say("No renewal arrived in time, because " + listing(reasons));
  } else if (late && *late < at) {
    narrator.say(fmt::format("Its next {} arrived at {}, too late", narrator.label(*late),
                             narrator.when(*late)));
  } else {
    narrator.say("No renewal arrived in time");
  }
}

/// A session is older than its key, so its time may have been running from the attempt's start.
void explain_ended_session(Narrator& narrator, const Tenure& tenure, Index at) {
  const RunLog& log = narrator.log;
  narrator.say(fmt::format("{}'s {} expired at {}, and took its key with it", tenure.owner,
                           log.session_word(), narrator.when(*tenure.end)));
  const Index began = log.last(tenure.start, attempt, tenure.owner).value_or(0);
  explain_missed_renewal(narrator, tenure, tenure.timed > tenure.start ? tenure.timed : began, at);
}

void explain_expiry(Narrator& narrator, const Tenure& tenure, const std::string& place, Index at) {
  const RunLog& log = narrator.log;
  const std::string& owner = tenure.owner;
  const Index set = original_write(log, tenure);
  const std::string lasted = duration_text(log[*tenure.end].at - log[set].at);
  const std::string setter = log[set].kind == execute ? log.sender(set) : owner;
  const bool was_there = std::ranges::any_of(log.tenures(), [&](const Tenure& other) {
    return other.owner == owner && other.server == log[set].actor && other.key == tenure.key &&
           other.start < set && other.end.value_or(set) >= set;
  });
  const bool was_renewed =
      was_there && log.last(set, granted, owner) > log.last(set, attempt, owner);
  const std::string since = setter != owner
                                ? fmt::format("{}'s {} reset its TTL", setter, narrator.label(set))
                            : was_renewed ? "it was last renewed"
                            : was_there   ? "its TTL was last set"
                                          : "it was set";
  const std::vector<std::string> clocks =
      narrator.faults(0, *tenure.end, [&](const Record& record) {
        return is_clock_fault(record) &&
               (record.actor == tenure.server || record.actor == log[set].actor);
      });
  const std::string ending =
      fmt::format("{}'s key{} expired at {}", owner, place, narrator.when(*tenure.end));
  if (!clocks.empty()) {
    narrator.say(
        fmt::format("{}, so {}, only {} after {}", listing(clocks), ending, lasted, since));
    return;
  }
  narrator.say(fmt::format("{}, {} after {}", ending, lasted, since));
  if (renews(log, tenure, at)) return explain_missed_renewal(narrator, tenure, set, at);
  const std::string spent = setter == owner ? time_spent(narrator, owner, set, at) : "";
  if (!spent.empty()) narrator.say(fmt::format("{} had overrun it, spending {}", owner, spent));
  const Found reported = log.last(at, [&](Index index) {
    return log[index].actor == owner && (log[index].kind == granted || log[index].kind == renewed);
  });
  if (reported && log[*reported].until > log[*tenure.end].at) {
    narrator.say(
        fmt::format("{}'s recipe had reported a lease until {} s, longer than the key lived", owner,
                    time_text(*narrator.cite(*reported).until)));
  }
}

void explain_overwritten_copy(Narrator& narrator, const Tenure& tenure, const std::string& place) {
  const RunLog& log = narrator.log;
  const Record& copy = log[*tenure.end];
  const auto source = std::ranges::find_if(log.tenures(), [&](const Tenure& other) {
    return other.server == copy.peer && other.owner == tenure.owner && other.end > tenure.start &&
           other.end < tenure.end;
  });
  if (source != log.tenures().end()) {
    explain_loss(narrator, *source, " on " + source->server, *tenure.end);
    narrator.say(
        fmt::format("{} copied that loss at {}", tenure.server, narrator.when(*tenure.end)));
    return;
  }
  narrator.say(fmt::format(
      "{}'s key{} was wiped at {}, when that server copied the data of {}, which lacked it",
      tenure.owner, place, narrator.when(*tenure.end), copy.peer));
}

constexpr const char* unknown_damage = "wrote to";

/// What a request did to the key of `victim`.
std::string damage(const RunLog& log, const std::string& victim, Index at) {
  const Record& record = log[at];
  for (const HeldKey& old : log.keys_before(record.actor, at)) {
    if (!record.keys || std::ranges::count(old.owners, victim) == 0) continue;
    const auto held = std::ranges::find(*record.keys, old.key, &HeldKey::key);
    if (held == record.keys->end()) return "removed";
    if (held->value != old.value || held->owners != old.owners) return "overwrote";
    if (held->expires != old.expires) return "changed the expiry of";
  }
  return unknown_damage;
}

/// The last tenure of a client on a server that ended before record `at`.
const Tenure* last_ended(const RunLog& log, const std::string& client, const std::string& server,
                         Index at) {
  const Tenure* found = nullptr;
  for (const Tenure& tenure : log.tenures()) {
    if (tenure.owner == client && tenure.server == server && tenure.end && *tenure.end < at)
      found = &tenure;
  }
  return found;
}

/// "expired", "was evicted"
std::string fate(Narrator& narrator, const Tenure& tenure) {
  const Index end = *tenure.end;
  const RecordKind kind = narrator.log[end].kind;
  if (kind == expire) return "expired at " + narrator.when(end);
  if (kind == execute) {
    const std::string remover = narrator.log.sender(end);
    return fmt::format("was removed by {} {} at {}",
                       remover == tenure.owner ? "its" : remover + "'s", narrator.label(end),
                       narrator.when(end));
  }
  return "was lost at " + narrator.when(end);
}

}  // namespace

Found find_intrusion(const RunLog& log, const std::string& intruder, const std::string& victim,
                     Index end) {
  // What happens to a grant on its way is judged when it arrives, perhaps many requests later.
  const Found latest = log.last_request(end, intruder);
  if (end == 0 || log[end - 1].kind != RecordKind::granted) return latest;
  for (Found request = latest; request; request = log.last_request(*request, intruder)) {
    if (damage(log, victim, *request) != unknown_damage) return request;
  }
  return latest;
}

void explain_intrusion(Narrator& narrator, const std::string& victim, const std::string& place,
                       Index at) {
  const RunLog& log = narrator.log;
  const std::string& server = log[at].actor;
  const std::string intruder = log.sender(at);
  const Index sent = log.origin(log[at].message).value_or(at);
  const Index began = log.last(sent, attempt, intruder).value_or(0);
  const std::string deed = fmt::format("{}'s {} {} {}'s key{} at {}", intruder, narrator.label(at),
                                       damage(log, victim, at), victim, place, narrator.when(at));
  const Found looked = log.last_request(sent, intruder, server);
  const Tenure* own = last_ended(log, intruder, server, at);

  if (own != nullptr && own->start > began) {
    const bool checked = looked > own->start && looked < own->end && !log[*looked].wrote &&
                         std::ranges::count(command_words(log.command(*looked)), own->key) > 0;
    const std::vector<std::string> delays = narrator.faults(
        checked ? *looked : own->start, at,
        [&](const Record& record) { return record.actor == intruder || record.kind == delay; });
    const std::string loss = fmt::format("{}, and {} took the lock", fate(narrator, *own), victim);
    if (checked) {
      narrator.say(fmt::format("{}'s {} still saw its own key at {}", intruder,
                               narrator.label(*looked), narrator.when(*looked)));
      narrator.say(delays.empty() ? "Then that key " + loss
                                  : fmt::format("Then {}; its key {}", listing(delays), loss));
    } else {
      narrator.say(listing(delays));
      narrator.say(fmt::format("{}'s own key {}", intruder, loss));
    }
    narrator.say(deed);
    return;
  }

  const Found answered = log.answer(looked > began ? log[*looked].message : -1);
  const bool acquiring =
      log.last(sent, granted, intruder) < began && log.last(sent, failed, intruder) < began;
  const std::string trespass =
      fmt::format("{}, although {} did not hold the lock there", deed, intruder);
  if (!answered || !acquiring) return narrator.say(trespass);
  const std::vector<std::string> clocks = narrator.faults(0, at, [&](const Record& record) {
    return is_clock_fault(record) && log.is_client(record.actor);
  });
  const Found judged = log.last(*looked + 1, [&](Index index) {
    return index > began && log[index].kind == execute && log.sender(index) == intruder &&
           std::ranges::any_of(log.keys_before(server, index), [](const HeldKey& held) {
             return !held.owners.empty() && !held.expires;
           });
  });
  const bool ttl_to_come = judged && log[*answered].reply == Value::of_number(-1);
  // Without one of these two signs it may be a clean-up, and not a takeover.
  if (clocks.empty() && !ttl_to_come) {
    narrator.say(fmt::format("{}'s {} returned {}", intruder, narrator.label(*looked),
                             reply_brief(log[*answered].reply)));
    return narrator.say("Then " + trespass);
  }
  narrator.say(fmt::format("{}{} judged the lock abandoned when its {} returned {}{}",
                           clocks.empty() ? "" : listing(clocks) + ", and ", intruder,
                           narrator.label(*looked), reply_brief(log[*answered].reply),
                           ttl_to_come ? ": the key had no TTL yet" : ""));
  narrator.say(deed);
}

void explain_loss(Narrator& narrator, const Tenure& tenure, const std::string& place, Index at) {
  const RunLog& log = narrator.log;
  const Index end = *tenure.end;
  const Record& record = narrator.cite(end);
  const std::string& owner = tenure.owner;
  // A server judges deadlines again when it begins to serve.
  const bool overdue =
      record.kind == promote || (record.kind == restart && record.text == "everything");
  const bool ran_out = tenure.expires && *tenure.expires <= record.at;
  if (record.kind == execute && log.sender(end) == owner) {
    const Index sent = log.origin(record.message).value_or(end);
    narrator.say(fmt::format(
        "{}'s own {}, sent at {}, removed its key{} at {}, while {} still relied on it", owner,
        narrator.label(end), narrator.when(sent), place, narrator.when(end), owner));
  } else if (record.kind == expire && !log.session_word().empty()) {
    explain_ended_session(narrator, tenure, at);
  } else if (record.kind == expire || overdue || (ran_out && record.kind != execute)) {
    explain_expiry(narrator, tenure, place, at);
  } else if (record.kind == execute) {
    explain_intrusion(narrator, owner, place, end);
  } else if (record.kind == evict) {
    narrator.say(fmt::format(
        "{} evicted {}'s key at {} to free memory{}", tenure.server, owner, narrator.when(end),
        tenure.expires
            ? fmt::format(", with {} of its TTL left", duration_text(*tenure.expires - record.at))
            : ""));
  } else if (const Found down = log.last(end + 1, crash, tenure.server);
             down && (record.kind == crash || record.kind == restart)) {
    narrator.say(fmt::format("{}, so {}'s key{} was gone", narrator.fault(*down), owner, place));
  } else if (record.kind == replicate) {
    explain_overwritten_copy(narrator, tenure, place);
  } else {
    narrator.say(
        fmt::format("{} dropped {}'s key at {}{}", tenure.server, owner, narrator.when(end),
                    record.kind == RecordKind::close ? ", when its connection closed" : ""));
  }
}

void explain_failover(Narrator& narrator, Index promotion, Index write, const std::string& what) {
  const RunLog& log = narrator.log;
  const std::string& heir = log[promotion].actor;
  const std::string& old = log[promotion].peer;
  const std::vector<std::string> reasons = narrator.faults(0, promotion, [&](const Record& record) {
    return record.kind == manual_failover ||
           ((record.actor == old || record.actor == heir) &&
            (record.kind == crash || record.kind == stall || record.kind == partition));
  });
  const std::string promoted =
      fmt::format("{}{} was promoted at {}", reasons.empty() ? "" : listing(reasons) + ", and ",
                  heir, narrator.when(promotion));
  if (write > promotion) {
    narrator.say(promoted);
    narrator.say(fmt::format("That made two masters: {} went on serving, and stored {} at {}", old,
                             what, narrator.when(write)));
    return;
  }
  const Found copied = log.first(write, [&](Index index) {
    const Record& record = log[index];
    return record.kind == replicate && record.actor == heir && record.peer == old &&
           record.request >= static_cast<int>(write);
  });
  const std::vector<std::string> clocks =
      !copied ? std::vector<std::string>{} : narrator.faults(0, narrator.now, is_clock_fault);
  if (!clocks.empty()) {
    narrator.say(fmt::format("{} without {}, which had expired as soon as it was copied: {}",
                             promoted, what, listing(clocks)));
    return;
  }
  narrator.say(
      fmt::format("{} without {}: {} had stored it at {}, but that write had not reached {}",
                  promoted, what, old, narrator.when(write), heir));
}

}  // namespace locksim::explain
