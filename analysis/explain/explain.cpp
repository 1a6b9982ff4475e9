#include "analysis/explain/explain.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "analysis/explain/commands.hpp"
#include "models/scenario/catalog.hpp"
#include "sim/text/duration.hpp"
#include "sim/text/text.hpp"

namespace locksim::explain {
namespace {

using enum RecordKind;

std::string sentence(std::string text) {
  if (!text.empty() && text.back() != '.') text += '.';
  return text;
}

std::string explain_tokens(Narrator& narrator) {
  const RunLog& log = narrator.log;
  const Record& broken = log[narrator.now];
  const auto issue = [&](Index grant) {
    return log
        .last(grant,
              [&](Index index) {
                return log[index].kind == execute && log[index].wrote &&
                       log.sender(index) == log[grant].actor;
              })
        .value_or(grant);
  };
  const Found last = log.last(
      narrator.now, [&](Index index) { return log[index].kind == granted && log[index].token; });
  const Found rival = !last ? last : log.last(*last, [&](Index index) {
    const Record& record = log[index];
    if (record.kind != granted || !record.token || record.key != log[*last].key) return false;
    return issue(index) < issue(*last) ? record.token >= log[*last].token
                                       : record.token <= log[*last].token;
  });
  if (!rival) return sentence(broken.text);
  const auto [older, newer] =
      issue(*rival) < issue(*last) ? std::pair(*rival, *last) : std::pair(*last, *rival);
  const Index first = issue(older);
  const Index second = issue(newer);
  const std::string& server = log[second].actor;
  const Found promotion = log.last(second, promote, server);
  const Found old_promotion = log.last(first, promote, log[first].actor);
  const Found down = log.last(second, crash, server);
  const Found vanished = log.last(second, [&](Index index) {
    const Record& record = log[index];
    return record.actor == server && record.keys &&
           std::ranges::any_of(log.keys_before(server, index), [&](const HeldKey& held) {
             return held.owners.empty() &&
                    std::ranges::count(*record.keys, held.key, &HeldKey::key) == 0;
           });
  });
  if (server != log[first].actor && promotion > old_promotion) {
    explain_failover(narrator, *promotion, first, fmt::format("token {}", *log[older].token));
    narrator.say(fmt::format("So {} counted on from an older value", server));
  } else if (server != log[first].actor && old_promotion) {
    explain_failover(narrator, *old_promotion, second, fmt::format("token {}", *log[newer].token));
  } else if (server != log[first].actor) {
    narrator.say(fmt::format("The tokens came from {} and {}, which count separately",
                             log[first].actor, server));
  } else if (down > first) {
    narrator.say(narrator.fault(*down) + ", so its counter went back");
  } else if (vanished > first) {
    narrator.say(fmt::format("The counter on {} vanished at {} and began again", server,
                             narrator.when(*vanished)));
  } else {
    narrator.say(fmt::format(
        "{} issued them at {} and {}, and no counter was lost in between: the recipe does "
        "not raise the token with each grant",
        server, narrator.when(first), narrator.when(second)));
  }
  return fmt::format("{} was issued fencing token {} after {} had been issued token {}.",
                     narrator.cite(newer).actor, *log[newer].token, narrator.cite(older).actor,
                     *log[older].token);
}

void explain_queue(Narrator& narrator, const std::string& winner, const std::string& waiter) {
  const RunLog& log = narrator.log;
  const auto arrival = [&](const std::string& client) {
    return log.first(log.last(narrator.now, releasing, client).value_or(0), [&](Index index) {
      return log[index].kind == execute && log.sender(index) == client;
    });
  };
  const Found early = arrival(waiter);
  const Found late = arrival(winner);
  const Found won = log.last_request(narrator.now, winner);
  if (!early || !late || !won) return;
  narrator.say(fmt::format(
      "{}'s first request ran at {}, before {}'s at {}, but the lock went to {}'s {} at {}", waiter,
      narrator.when(*early), winner, narrator.when(*late), winner, narrator.label(*won),
      narrator.when(*won)));
  // A silence of one round trip explains nothing.
  if (const Found asked = log.last_request(*won, waiter);
      asked && log[*won].at - log[*asked].at > 2 * log.scenario().latency.max) {
    narrator.say(fmt::format("By then the server had not heard from {} for {}", waiter,
                             duration_text(log[*won].at - narrator.cite(*asked).at)));
  }
}

void explain_assertion(Narrator& narrator, const std::string& client) {
  const RunLog& log = narrator.log;
  const Found heard = log.last(narrator.now, receive, client);
  if (heard && !log.command(*heard).is_nil()) {
    narrator.say(fmt::format("The last reply that {} got was {}, to its {}, at {}", client,
                             reply_brief(log[*heard].reply), narrator.label(*heard),
                             narrator.when(*heard)));
  }
  if (any_overlap(log)) explain_workload(narrator, assertions_property);
}

}  // namespace

Explanation explain_violation(const RunLog& log, const std::string& property) {
  Narrator narrator(log);
  const Record& broken = log[narrator.now];
  const std::string& actor = broken.actor;
  const std::string& peer = broken.peer;
  std::string headline = sentence(broken.text.empty() ? property + " does not hold" : broken.text);
  std::string label = broken.text.empty() ? property + " breaks" : broken.text;

  switch (const PropertyKind kind = kind_of_property(property)) {
    case PropertyKind::mutual_exclusion:
    case PropertyKind::lease_exclusion: {
      const bool by_renewal = narrator.now > 0 && log[narrator.now - 1].kind == renewed;
      headline =
          fmt::format("{} {} the critical section{} at {} s while {} was still in it{}.", actor,
                      by_renewal ? "renewed its lease in" : "entered",
                      log.several_locks() ? " of " + broken.key : "", time_text(broken.at), peer,
                      kind == PropertyKind::lease_exclusion ? ", both within their leases" : "");
      label = fmt::format("{} and {} are both inside", peer, actor);
      explain_overlap(narrator, peer, actor, broken.key, narrator.now);
      break;
    }
    case PropertyKind::owner_release:
      headline = fmt::format("{} tampered with {}'s lock before {} had begun to release it.", actor,
                             peer, peer);
      label = fmt::format("{} broke {}'s lock", actor, peer);
      if (const Found deed = find_intrusion(log, actor, peer, narrator.now)) {
        explain_intrusion(narrator, peer,
                          log.scenario().deployment.nodes > 1 ? " on " + log[*deed].actor : "",
                          *deed);
      }
      break;
    case PropertyKind::availability:
      headline = explain_stuck_lock(narrator);
      label = "the lock is stuck";
      break;
    case PropertyKind::fencing_order:
      headline = explain_tokens(narrator);
      label = "the token did not rise";
      break;
    case PropertyKind::fifo_order:
      headline =
          fmt::format("{} got the lock ahead of {}, which had queued first and was still waiting.",
                      actor, peer);
      label = fmt::format("{} overtakes {}", actor, peer);
      explain_queue(narrator, actor, peer);
      break;
    case PropertyKind::declared:
      if (property != assertions_property) {
        explain_workload(narrator, property);
        break;
      }
      headline =
          fmt::format("An assertion failed{}: {}", actor.empty() ? "" : " in " + actor, headline);
      label = "an assertion fails";
      explain_assertion(narrator, actor);
      break;
  }
  return std::move(narrator).finish(headline, label);
}

}  // namespace locksim::explain
