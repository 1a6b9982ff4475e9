#include "analysis/explain/explain.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "analysis/explain/commands.hpp"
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
  const History& history = narrator.history;
  const Record& broken = history[narrator.now];
  const auto issue = [&](Index grant) {
    return history
        .last(grant,
              [&](Index index) {
                return history[index].kind == execute && history[index].wrote &&
                       history.sender(index) == history[grant].actor;
              })
        .value_or(grant);
  };
  const Found last = history.last(narrator.now, [&](Index index) {
    return history[index].kind == granted && history[index].amount;
  });
  const Found rival = !last ? last : history.last(*last, [&](Index index) {
    const Record& record = history[index];
    if (record.kind != granted || !record.amount || record.key != history[*last].key) return false;
    return issue(index) < issue(*last) ? record.amount >= history[*last].amount
                                       : record.amount <= history[*last].amount;
  });
  if (!rival) return sentence(broken.text);
  const auto [older, newer] =
      issue(*rival) < issue(*last) ? std::pair(*rival, *last) : std::pair(*last, *rival);
  const Index first = issue(older);
  const Index second = issue(newer);
  const std::string& server = history[second].actor;
  const Found promotion = history.last(second, promote, server);
  const Found old_promotion = history.last(first, promote, history[first].actor);
  const Found down = history.last(second, crash, server);
  const Found vanished = history.last(second, [&](Index index) {
    const Record& record = history[index];
    return record.actor == server && record.keys &&
           std::ranges::any_of(history.keys_before(server, index), [&](const HeldKey& held) {
             return held.owners.empty() &&
                    std::ranges::count(*record.keys, held.key, &HeldKey::key) == 0;
           });
  });
  if (server != history[first].actor && promotion > old_promotion) {
    explain_failover(narrator, *promotion, first, fmt::format("token {}", *history[older].amount));
    narrator.say(fmt::format("So {} counted on from an older value", server));
  } else if (server != history[first].actor && old_promotion) {
    explain_failover(narrator, *old_promotion, second,
                     fmt::format("token {}", *history[newer].amount));
  } else if (server != history[first].actor) {
    narrator.say(fmt::format("The tokens came from {} and {}, which count separately",
                             history[first].actor, server));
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
                     narrator.cite(newer).actor, *history[newer].amount, narrator.cite(older).actor,
                     *history[older].amount);
}

void explain_queue(Narrator& narrator, const std::string& winner, const std::string& waiter) {
  const History& history = narrator.history;
  const auto arrival = [&](const std::string& client) {
    return history.first(history.last(narrator.now, releasing, client).value_or(0),
                         [&](Index index) {
                           return history[index].kind == execute && history.sender(index) == client;
                         });
  };
  const Found early = arrival(waiter);
  const Found late = arrival(winner);
  const Found won = history.last_request(narrator.now, winner);
  if (!early || !late || !won) return;
  narrator.say(fmt::format(
      "{}'s first request ran at {}, before {}'s at {}, but the lock went to {}'s {} at {}", waiter,
      narrator.when(*early), winner, narrator.when(*late), winner, narrator.label(*won),
      narrator.when(*won)));
  // A silence of one round trip explains nothing.
  if (const Found asked = history.last_request(*won, waiter);
      asked && history[*won].at - history[*asked].at > 2 * history.scenario().latency.max) {
    narrator.say(fmt::format("By then the server had not heard from {} for {}", waiter,
                             duration_text(history[*won].at - narrator.cite(*asked).at)));
  }
}

void explain_assertion(Narrator& narrator, const std::string& client) {
  const History& history = narrator.history;
  const Found heard = history.last(narrator.now, receive, client);
  if (heard && !history.command(*heard).is_nil()) {
    narrator.say(fmt::format("The last reply that {} got was {}, to its {}, at {}", client,
                             reply_brief(history[*heard].reply), narrator.label(*heard),
                             narrator.when(*heard)));
  }
  if (any_overlap(history)) explain_workload(narrator, "assertions");
}

}  // namespace

Explanation explain_violation(const History& history, const std::string& property) {
  Narrator narrator(history);
  const Record& broken = history[narrator.now];
  const std::string& actor = broken.actor;
  const std::string& peer = broken.peer;
  std::string headline = sentence(broken.text.empty() ? property + " does not hold" : broken.text);
  std::string label = broken.text.empty() ? property + " breaks" : broken.text;

  if (property == "mutual-exclusion" || property == "lease-exclusion") {
    const bool by_renewal = narrator.now > 0 && history[narrator.now - 1].kind == renewed;
    headline = fmt::format("{} {} the critical section{} at {} s while {} was still in it{}.",
                           actor, by_renewal ? "renewed its lease in" : "entered",
                           history.several_locks() ? " of " + broken.key : "", time_text(broken.at),
                           peer, property == "lease-exclusion" ? ", both within their leases" : "");
    label = fmt::format("{} and {} are both inside", peer, actor);
    explain_overlap(narrator, peer, actor, broken.key, narrator.now);
  } else if (property == "owner-release") {
    headline = fmt::format("{} tampered with {}'s lock before {} had begun to release it.", actor,
                           peer, peer);
    label = fmt::format("{} broke {}'s lock", actor, peer);
    if (const Found deed = history.last_request(narrator.now, actor)) {
      explain_intrusion(
          narrator, peer,
          history.scenario().deployment.nodes > 1 ? " on " + history[*deed].actor : "", *deed);
    }
  } else if (property == "availability") {
    headline = explain_stuck_lock(narrator);
    label = "the lock is stuck";
  } else if (property == "fencing-order") {
    headline = explain_tokens(narrator);
    label = "the token did not rise";
  } else if (property == "fifo-order") {
    headline = fmt::format(
        "{} got the lock ahead of {}, which had queued first and was still waiting.", actor, peer);
    label = fmt::format("{} overtakes {}", actor, peer);
    explain_queue(narrator, actor, peer);
  } else if (property == "assertions") {
    headline =
        fmt::format("An assertion failed{}: {}", actor.empty() ? "" : " in " + actor, headline);
    label = "an assertion fails";
    explain_assertion(narrator, actor);
  } else {
    explain_workload(narrator, property);
  }
  return std::move(narrator).finish(headline, label);
}

}  // namespace locksim::explain
