#include <algorithm>

#include <fmt/format.h>

#include "analysis/explain/commands.hpp"
#include "analysis/explain/explain.hpp"
#include "models/scenario/catalog.hpp"
#include "sim/text/duration.hpp"
#include "sim/text/text.hpp"

namespace locksim::explain {
namespace {

using enum RecordKind;

struct Overlap {
  std::string first;
  std::string second;
  Index at;
};

/// The last time that a client entered beside another, unless both only read.
std::optional<Overlap> last_overlap(const RunLog& log) {
  std::optional<Overlap> overlap;
  std::map<std::string, bool> writes;
  for (Index index = 0; index < log.size(); ++index) {
    const Record& record = log[index];
    if (record.kind == leave || ends_client(record)) writes.erase(record.actor);
    if (record.kind == downgrade) writes[record.actor] = false;
    if (record.kind != enter) continue;
    for (const auto& [other, other_writes] : writes) {
      if (other != record.actor && (other_writes || record.text != "read"))
        overlap = {other, record.actor, index};
    }
    writes[record.actor] = record.text != "read";
  }
  return overlap;
}

/// The executions of what a client sent to the database, or from its critical section.
std::vector<Index> data_requests(const RunLog& log, const std::string& client, Index since) {
  std::vector<Index> found;
  bool inside = false;
  for (Index index = since; index < log.size(); ++index) {
    const Record& record = log[index];
    if (record.actor != client) continue;
    if (record.kind == enter || record.kind == leave) inside = record.kind == enter;
    const bool for_data = log.scenario().has_database ? log.is_database(record.peer)
                                                      : inside && !spares_main_task(record);
    const Found ran = record.kind == send && for_data ? log.handling(record.message) : std::nullopt;
    if (ran) found.push_back(*ran);
  }
  return found;
}

std::string answer_to(const RunLog& log, Index ran) {
  const Found answered = log.answer(log[ran].message);
  return answered ? reply_brief(log[*answered].reply) : "";
}

bool same_read(const RunLog& log, Index one, Index other) {
  return answer_to(log, one) == answer_to(log, other) &&
         command_label(log[one].command) == command_label(log[other].command);
}

/// Why the holder that came second saw the data as the first had. False if it did not.
bool explain_stale_read(Narrator& narrator, Index first_entry, Index first_exit,
                        Index second_entry) {
  const RunLog& log = narrator.log;
  const std::string& first = log[first_entry].actor;
  const std::string& second = log[second_entry].actor;
  const std::vector<Index> before = data_requests(log, first, first_entry);
  const std::vector<Index> after = data_requests(log, second, second_entry);
  if (before.size() < 2 || after.empty() || !same_read(log, before[0], after[0])) return false;
  narrator.say(fmt::format("But {}'s {} at {} still returned {}, as {}'s had", second,
                           narrator.label(after[0]), narrator.when(after[0]),
                           answer_to(log, after[0]), first));
  const Found straggler = log.first(first_entry, [&](Index index) {
    const Record& record = log[index];
    return record.kind == send && record.actor == first && log.is_database(record.peer) &&
           log.handling(record.message).value_or(narrator.now) > after[0];
  });
  const Index last = straggler.value_or(before.back());
  if (straggler || last > after[0]) {
    const bool sent_inside = log.origin(log[last].message).value_or(last) < first_exit;
    narrator.say(fmt::format("{}'s {}, sent {} it left, had not run yet", first,
                             narrator.label(last), sent_inside ? "before" : "after"));
  } else {
    narrator.say(
        fmt::format("{}'s {} had run at {}, but was still not visible when the lock changed hands",
                    first, narrator.label(last), narrator.when(last)));
  }
  return true;
}

/// How the requests of two holders interleaved on the data.
void explain_data_race(Narrator& narrator, const Overlap& overlap) {
  const RunLog& log = narrator.log;
  const auto requests = [&](const std::string& client) {
    return data_requests(log, client, log.last(overlap.at + 1, enter, client).value_or(0));
  };
  const std::vector<Index> one = requests(overlap.first);
  const std::vector<Index> other = requests(overlap.second);
  if (one.size() < 2 || other.size() < 2 ||
      std::max(one[0], other[0]) > std::min(one.back(), other.back()))
    return;
  if (!same_read(log, one[0], other[0])) return;
  narrator.cite(other[0]);
  narrator.cite(other.back());
  std::string text = fmt::format("Each {} returned {} before either {} ran", narrator.label(one[0]),
                                 answer_to(log, one[0]), narrator.label(one.back()));
  const auto token = [&](const std::string& client) {
    const Found grant = log.last(overlap.at + 1, granted, client);
    return grant ? log[*grant].token : std::nullopt;
  };
  const auto first_token = token(overlap.first);
  const auto second_token = token(overlap.second);
  if (first_token && second_token && first_token != second_token &&
      (first_token < second_token) == (one.back() < other.back())) {
    text += fmt::format(
        "; those came in token order ({}, then {}), so a check of tokens on writes alone passes "
        "both",
        *std::min(first_token, second_token), *std::max(first_token, second_token));
  }
  narrator.say(text);
}

/// No critical sections overlapped, so the harm was done outside them, or by running them in turn.
void explain_turns(Narrator& narrator, const std::string& property) {
  const RunLog& log = narrator.log;
  const Found entry = log.last(narrator.now, [&](Index index) { return log[index].kind == enter; });
  if (!entry) return;
  const std::string& second = log[*entry].actor;
  const Found earlier = log.last(
      *entry, [&](Index index) { return log[index].kind == enter && log[index].actor != second; });
  if (!earlier) return narrator.say(fmt::format("Only {} entered the critical section", second));
  const std::string& first = log[*earlier].actor;
  const Found exit = log.first(*earlier, [&](Index index) {
    return log[index].actor == first && (log[index].kind == leave || ends_client(log[index]));
  });
  if (!exit)
    return narrator.say(fmt::format("{} and {} were both inside, as readers", first, second));
  narrator.say(fmt::format(
      "The holders took turns: {} left the critical section at {}, and {} entered at {}", first,
      narrator.when(*exit), second, narrator.when(*entry)));

  if (explain_stale_read(narrator, *earlier, *exit, *entry) || property != runs_once_property)
    return;
  const Tenure* held = nullptr;
  for (const Tenure& tenure : log.tenures()) {
    if (tenure.owner == first && tenure.end && tenure.end < entry) held = &tenure;
  }
  if (held != nullptr && data_requests(log, second, *entry).empty()) {
    const bool released = log[*held->end].kind == execute;
    narrator.say(fmt::format("{}'s key {} at {}, so nothing told {} that the work had been done",
                             first, released ? "was released" : "went", narrator.when(*held->end),
                             second));
  }
}

}  // namespace

bool any_overlap(const RunLog& log) { return last_overlap(log).has_value(); }

void explain_workload(Narrator& narrator, const std::string& property) {
  const auto overlap = last_overlap(narrator.log);
  if (!overlap) return explain_turns(narrator, property);
  narrator.say(fmt::format("{} and {} were in the critical section at once", overlap->first,
                           overlap->second));
  explain_overlap(narrator, overlap->first, overlap->second, "", overlap->at);
  explain_data_race(narrator, *overlap);
}

}  // namespace locksim::explain
