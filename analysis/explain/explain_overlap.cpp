#include <algorithm>

#include <fmt/format.h>

#include "analysis/explain/commands.hpp"
#include "analysis/explain/explain.hpp"
#include "sim/text/duration.hpp"
#include "sim/text/text.hpp"

namespace locksim::explain {
namespace {

using enum RecordKind;

/// What the servers stored for the attempt by which a client came to hold a lock.
struct Hold {
  std::string client;
  Index began = 0;
  Index grant = 0;
  std::map<std::string, const Tenure*> tenures;  ///< By server.

  [[nodiscard]] std::string servers() const {
    std::vector<std::string> names;
    for (const auto& [server, tenure] : tenures) names.push_back(server);
    return listing(names);
  }

  [[nodiscard]] const Tenure& earliest() const {
    const auto start = [](const auto& entry) { return entry.second->start; };
    return *std::ranges::min_element(tenures, {}, start)->second;
  }
};

Hold find_hold(const RunLog& log, const std::string& client, const std::string& key, Index at) {
  const auto about_lock = [&](RecordKind kind) {
    return [&, kind](Index index) {
      const Record& record = log[index];
      return record.kind == kind && record.actor == client && (key.empty() || record.key == key);
    };
  };
  Hold hold{.client = client};
  hold.grant = log.last(at + 1, about_lock(granted)).value_or(at);
  // A nested acquisition adds no key of its own.
  const Index outermost =
      log.first(log.last(hold.grant, about_lock(releasing)).value_or(0), about_lock(granted))
          .value_or(hold.grant);
  hold.began = log.last(outermost, about_lock(attempt)).value_or(0);
  const auto rank = [&](const Tenure& tenure) {
    return std::tuple(tenure.key == log[hold.grant].key, tenure.start < hold.grant, tenure.start);
  };
  for (const Tenure& tenure : log.tenures()) {
    if (tenure.owner != client || tenure.start > at || tenure.end.value_or(at) < hold.began)
      continue;
    if (log.several_locks() && tenure.key.find(log[hold.grant].key) == std::string::npos) continue;
    // Left over from an earlier attempt, and gone before this one succeeded.
    if (tenure.start < hold.began && tenure.end.value_or(at) < hold.grant) continue;
    const Tenure*& best = hold.tenures[tenure.server];
    if (best == nullptr || rank(*best) < rank(tenure)) best = &tenure;
  }
  return hold;
}

void explain_empty_hold(Narrator& narrator, const Hold& hold, const Hold& other) {
  const RunLog& log = narrator.log;
  const Found heard = log.last(hold.grant, [&](Index index) {
    return log[index].actor == hold.client &&
           (log[index].kind == receive || log[index].kind == timeout);
  });
  if (heard > hold.began) {
    const Record& record = log[*heard];
    narrator.say(
        fmt::format("No server stored a grant for {}: it took {} for success", hold.client,
                    record.kind == timeout
                        ? fmt::format("the lack of a reply to its {}", narrator.label(*heard))
                        : fmt::format("the reply {} to its {}", reply_brief(record.reply),
                                      narrator.label(*heard))));
    return;
  }
  if (!other.tenures.empty()) {
    narrator.say(fmt::format("{} went ahead without waiting for any server's reply", hold.client));
    return;
  }
  const auto process = [&](const std::string& name) {
    const auto& clients = log.scenario().clients;
    const auto client = std::ranges::find(clients, name, &ClientSpec::name);
    return client == clients.end() ? -1 : client->process;
  };
  narrator.say(
      process(hold.client) == process(other.client)
          ? "Neither asked a server for the lock, and nothing in their process kept them apart"
          : "They run in different processes and neither asked a server for the lock, so nothing "
            "kept them apart");
}

void explain_separate_servers(Narrator& narrator, const Hold& one, const Hold& other, Index at) {
  const RunLog& log = narrator.log;
  for (const auto& [stale, fresh] : {std::pair(&one, &other), std::pair(&other, &one)}) {
    const Tenure& won = fresh->earliest();
    const Found promotion = log.last(won.start, promote, won.server);
    if (!promotion || promotion < log.last(at, promote, stale->earliest().server)) continue;
    explain_failover(narrator, *promotion, stale->earliest().start, stale->client + "'s key");
    narrator.say(fmt::format("{} granted the lock to {} at {}", won.server, fresh->client,
                             narrator.when(won.start)));
    return;
  }
  narrator.say(fmt::format(
      "{} had its key on {}, and {} on {}. With no server in common, they cannot both have "
      "had a majority",
      one.client, one.servers(), other.client, other.servers()));
}

/// Keys that one client lost in the same way.
struct Loss {
  const Tenure* tenure;
  std::vector<std::string> servers;
  bool staggered = false;
};

bool clock_moved(const RunLog& log, const Tenure& tenure, Index at) {
  return log.last(at, clock_jump, tenure.server) || log.last(at, clock_drift, tenure.server);
}

/// " on r1, r2 and r3". The time that a sentence gives is that of the last to go.
std::string place_of(const RunLog& log, Loss loss) {
  if (log.scenario().servers.size() == (log.scenario().has_database ? 2U : 1U)) return "";
  if (loss.staggered) {
    std::erase(loss.servers, loss.tenure->server);
    loss.servers.push_back("finally " + loss.tenure->server);
  }
  return " on " + listing(loss.servers);
}

/// On each server that stored both grants, the one that ended first.
std::vector<Loss> find_losses(const RunLog& log, const Hold& one, const Hold& other, Index at) {
  std::vector<Loss> losses;
  for (const auto& [server, tenure] : one.tenures) {
    const auto rival = other.tenures.find(server);
    if (rival == other.tenures.end()) continue;
    const Tenure* lost = std::ranges::min(tenure, rival->second, {}, [&](const Tenure* candidate) {
      return candidate->end.value_or(at + 1);
    });
    if (lost->end.value_or(at + 1) > at) continue;
    const auto alike = std::ranges::find_if(losses, [&](const Loss& loss) {
      const Record& ending = log[*loss.tenure->end];
      const Record& this_ending = log[*lost->end];
      return loss.tenure->owner == lost->owner && ending.kind == this_ending.kind &&
             ending.peer == this_ending.peer && (ending.kind == expire || ending.kind == execute) &&
             !clock_moved(log, *lost, at) && !clock_moved(log, *loss.tenure, at);
    });
    if (alike == losses.end()) {
      losses.push_back({lost, {server}});
    } else {
      alike->servers.push_back(server);
      alike->staggered |= log[*lost->end].at != log[*alike->tenure->end].at;
      if (lost->end > alike->tenure->end) alike->tenure = lost;
    }
  }
  return losses;
}

}  // namespace

void explain_overlap(Narrator& narrator, const std::string& one_client,
                     const std::string& other_client, const std::string& key, Index at) {
  const RunLog& log = narrator.log;
  const Hold one = find_hold(log, one_client, key, at);
  const Hold other = find_hold(log, other_client, key, at);
  for (const Hold* hold : {&one, &other}) {
    if (const Found entry = log.last(at + 1, enter, hold->client)) narrator.cite(*entry);
  }
  if (one.tenures.empty()) return explain_empty_hold(narrator, one, other);
  if (other.tenures.empty()) return explain_empty_hold(narrator, other, one);
  const auto shared = std::ranges::find_if(
      one.tenures, [&](const auto& entry) { return other.tenures.contains(entry.first); });
  const Deployment& deployment = log.scenario().deployment;
  // Replicas only repeat what happened on the server that granted the lock again.
  const std::string granter =
      std::ranges::max(one.earliest(), other.earliest(), {}, &Tenure::start).server;
  const bool granter_knew = one.tenures.contains(granter) && other.tenures.contains(granter);
  if (shared == one.tenures.end() || (deployment.replicas > 0 && !granter_knew)) {
    return explain_separate_servers(narrator, one, other, at);
  }

  std::vector<Loss> losses = find_losses(log, one, other, at);
  if (losses.empty()) {
    narrator.say(fmt::format(
        "No key was lost: {} stored the grants of {} and {} side by side, and the recipe "
        "let both in",
        shared->first, one.client, other.client));
    return;
  }
  if (deployment.replicas > 0) {
    const auto decisive = std::ranges::find_if(
        losses, [&](const Loss& loss) { return std::ranges::count(loss.servers, granter) > 0; });
    if (decisive != losses.end()) {
      losses = {
          {(decisive->tenure->owner == one.client ? one : other).tenures.at(granter), {granter}}};
    }
  }
  const bool plain_expiry = losses.size() == 1 && log[*losses[0].tenure->end].kind == expire &&
                            !clock_moved(log, *losses[0].tenure, at);
  const bool split = deployment.nodes > 1 && !plain_expiry && one.servers() != other.servers();
  if (split) {
    narrator.say(fmt::format("{} had its key on {}, and {} on {}", one.client, one.servers(),
                             other.client, other.servers()));
  }
  std::vector<std::string> in_both;
  for (const Loss& loss : losses) {
    explain_loss(narrator, *loss.tenure, place_of(log, loss), at);
    in_both.insert(in_both.end(), loss.servers.begin(), loss.servers.end());
  }

  const Tenure& lost = *losses.front().tenure;
  const Hold& winner = lost.owner == one.client ? other : one;
  const Found promotion = log.last(at, promote, lost.server);
  if (promotion) {
    const auto reasons = narrator.faults(
        0, *promotion, [&](const Record& record) { return record.actor == log[*promotion].peer; });
    narrator.say(fmt::format("{} was promoted at {}{}", lost.server, narrator.when(*promotion),
                             reasons.empty() ? "" : ", after " + listing(reasons)));
  }
  narrator.say(split ? fmt::format("So {} voted for both", listing(in_both))
                     : fmt::format("That let {} take the lock", winner.client));
}

}  // namespace locksim::explain
