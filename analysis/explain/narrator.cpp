#include "analysis/explain/narrator.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "analysis/explain/commands.hpp"
#include "sim/text/duration.hpp"
#include "sim/text/text.hpp"

namespace locksim::explain {

using enum RecordKind;

void Narrator::say(const std::string& sentence) {
  if (!sentence.empty()) cause_ += (cause_.empty() ? "" : " ") + capitalised(sentence) + ".";
}

/// A server's name, or a word that may be an identifier, keeps its spelling.
std::string Narrator::capitalised(std::string sentence) const {
  const std::string word = sentence.substr(0, sentence.find_first_of(" ',."));
  const bool plain =
      std::ranges::all_of(word, [](char letter) { return letter >= 'a' && letter <= 'z'; });
  if (plain && !word.empty() && std::ranges::count(log.scenario().servers, word) == 0)
    sentence[0] = static_cast<char>(sentence[0] - 'a' + 'A');
  return sentence;
}

std::string Narrator::who(const std::string& client) const {
  const Found began = log.last(now, start, client);
  return began && log[*began].text == "probe" ? "the new client" : client;
}

const Record& Narrator::cite(Index index) {
  cited_.insert(index);
  return log[index];
}

std::string Narrator::when(Index index) { return time_text(cite(index).at) + " s"; }

std::string Narrator::label(Index index) {
  cite(index);
  return command_label(log.command(index));
}

bool Narrator::untold_fault(Index index) const {
  return !log[index].fault.empty() && !cited_.contains(index);
}

std::string Narrator::partition_clause(Index index) {
  const Record& record = log[index];
  std::vector<std::string> peers;
  const Index end = log.first(index + 1, partition, record.actor).value_or(now);
  for (Index later = index; later < end; ++later) {
    if (log[later].kind != cut || log[later].actor != record.actor) continue;
    peers.push_back(cite(later).peer == "sentinels" ? "the Sentinels" : log[later].peer);
  }
  return fmt::format("{} was cut off{}{} for {}", record.actor, peers.empty() ? "" : " from ",
                     listing(peers), duration_text(record.amount.value_or(0)));
}

std::string Narrator::crash_clause(Index index) {
  const Record& record = log[index];
  std::string clause = fmt::format("{} {} at {}", record.actor,
                                   record.text.empty() ? "crashed" : "lost power", when(index));
  if (const Found back = log.first(index, restart, record.actor)) {
    const std::string& kept = cite(*back).text;
    const Millis downtime = log[*back].at - record.at;
    clause += fmt::format(" and came back {}{}",
                          downtime == 0 ? "at once" : duration_text(downtime) + " later",
                          kept == "empty"      ? ", empty"
                          : kept == "snapshot" ? " without its latest writes"
                                               : "");
  }
  return clause;
}

std::string Narrator::fault(Index index) {
  const Record& record = cite(index);
  const std::string& actor = record.actor;
  const Millis amount = record.amount.value_or(0);
  const std::string size = duration_text(std::abs(amount));
  const auto message = [&] {
    const Found sent = log.origin(record.message);
    if (!sent) return fmt::format("replication from {} to {}", record.peer, actor);
    const Record& origin = log[*sent];
    if (origin.kind == push) return fmt::format("{}'s message to {}", origin.actor, origin.peer);
    if (origin.kind == send)
      return fmt::format("{}'s {} to {}", origin.actor, label(*sent), origin.peer);
    return fmt::format("{} reply to {}'s {}",
                       log.scenario().deployment.nodes > 1 ? origin.actor + "'s" : "the",
                       origin.peer, label(*sent));
  };
  switch (record.kind) {
    case pause:
      return fmt::format("{}{} paused for {}", actor,
                         record.task.empty() ? "" : fmt::format("'s {} task", record.task), size);
    case crash:
      return crash_clause(index);
    case thread_death:
      return fmt::format("{}'s {} task died at {}", actor,
                         spares_main_task(record) ? record.task : "main", when(index));
    case interrupt:
      return fmt::format("{} was interrupted at {}", actor, when(index));
    case stall:
      return fmt::format("{} stalled for {}", actor, size);
    case partition:
      return partition_clause(index);
    case clock_jump:
      return fmt::format("{}'s clock jumped {} {}", actor, size, amount < 0 ? "back" : "forward");
    case clock_skew:
      return fmt::format("{}'s clock was {} {}", actor, size, amount < 0 ? "behind" : "ahead");
    case clock_drift:
      return fmt::format("{}'s clock drifted by up to {}", actor, record.text);
    case manual_failover:
      return actor + " was failed over by hand";
    case evict:
      return fmt::format("{} evicted a key at {}", actor, when(index));
    case delay:
      return fmt::format("{} was delayed by {}", message(), size);
    case drop:
      return message() + " was lost";
    case refuse:
      return fmt::format("{} refused {}'s {}", actor, log.sender(index), label(index));
    default:
      return fmt::format("{} struck {} at {}", record.fault, actor, when(index));
  }
}

Explanation Narrator::finish(std::string headline, std::string label) && {
  constexpr std::size_t most_clauses = 3;
  std::vector<std::string> others = faults(0, now, [](const Record&) { return true; });
  if (others.size() > most_clauses) {
    others[most_clauses - 1] =
        fmt::format("{} more faults struck", others.size() - most_clauses + 1);
    others.resize(most_clauses);
  }
  if (!others.empty()) say("In this run " + listing(others));
  if (!log.first(0, [&](Index index) { return !log[index].fault.empty(); }))
    say("No fault is needed");
  return {capitalised(std::move(headline)), std::move(label), std::move(cause_), std::move(cited_)};
}

}  // namespace locksim::explain
