#include "reports/row_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/step_kinds.hpp"
#include "reports/text.hpp"

namespace locksim::reports {
namespace {

std::string_view stem(std::string_view name) {
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

/// The peers of the steps of one kind, for each distinct wording, in order of appearance.
using PeersByWording = std::vector<std::pair<std::string, std::vector<std::string>>>;

PeersByWording peers_by_wording(const std::vector<const TraceStep*>& steps,
                                std::string TraceStep::*wording) {
  PeersByWording groups;
  for (const TraceStep* step : steps) {
    auto group = std::ranges::find(groups, step->*wording, &PeersByWording::value_type::first);
    if (group == groups.end()) group = groups.insert(group, {step->*wording, {}});
    group->second.push_back(step->peer);
  }
  return groups;
}

/// "sends GET lock to r1-r3", "gets OK from r1,r2, nil from r3". An obvious server goes unnamed.
std::string messages_text(const Property& property, const std::vector<const TraceStep*>& steps) {
  const bool sends = steps.front()->kind == RecordKind::send;
  const bool one_server = std::ranges::count_if(property.actors, [](const Actor& actor) {
                            return actor.role == Role::server || actor.role == Role::database;
                          }) == 1;
  std::vector<std::string> parts;
  for (const auto& [wording, peers] : peers_by_wording(steps, &TraceStep::brief)) {
    parts.push_back(
        one_server || (!sends && steps.size() == 1)
            ? wording
            : fmt::format("{} {} {}", wording, sends ? "to" : "from", actor_list(property, peers)));
  }
  return (sends ? "sends " : "gets ") + join(parts, ", ");
}

/// Whether the row says as much without this step.
bool implied(const TraceStep& step, const std::vector<const TraceStep*>& row) {
  const auto has = [&](RecordKind kind) {
    return std::ranges::count(row, kind, &TraceStep::kind) > 0;
  };
  if (step.kind == RecordKind::attempt) return has(RecordKind::send) || has(RecordKind::granted);
  if (step.kind == RecordKind::releasing)
    return has(RecordKind::send) || has(RecordKind::leave) || has(RecordKind::finish);
  if (step.kind == RecordKind::start)
    return step.detail.empty() && row.size() > 1 && has(RecordKind::send);
  if (step.kind == RecordKind::finish) return row.size() > 1;
  if (step.kind == RecordKind::failed) return has(RecordKind::gave_up);
  if (step.kind == RecordKind::answer) return has(RecordKind::execute) || has(RecordKind::refuse);
  if (step.kind == RecordKind::partition) return has(RecordKind::cut);
  return false;
}

}  // namespace

bool settles_request(const TraceStep& step) {
  return step.kind == RecordKind::receive || step.kind == RecordKind::timeout;
}

Journeys::Journeys(const std::vector<TraceStep>& trace) : trace_(trace) {
  for (std::size_t index = 0; index < trace.size(); ++index) {
    const TraceStep& step = trace[index];
    if (step.message && has_flag(step.kind, sends_message)) {
      origins_.emplace(*step.message, index);
    }
    if (step.kind != RecordKind::send) continue;
    const auto before = broadcasts_.empty() ? broadcasts_.end() : std::prev(broadcasts_.end());
    const bool continues = before != broadcasts_.end() && trace[before->first].at == step.at &&
                           trace[before->first].actor == step.actor &&
                           trace[before->first].command == step.command;
    broadcasts_.emplace(index, continues ? before->second : index);
  }
}

std::optional<std::size_t> Journeys::origin(std::size_t step) const {
  const auto& message = trace_[step].message;
  const auto found = message ? origins_.find(*message) : origins_.end();
  return found != origins_.end() && found->second < step ? std::optional(found->second)
                                                         : std::nullopt;
}

std::optional<std::size_t> Journeys::broadcast(std::size_t step) const {
  std::optional<std::size_t> sent = origin(step);
  if (trace_[step].kind == RecordKind::timeout) sent = step;
  if (sent && trace_[*sent].kind != RecordKind::send) {
    const auto request = origins_.find(trace_[*sent].request.value_or(-1));
    sent = request == origins_.end() ? std::nullopt : std::optional(request->second);
  }
  const auto found = sent ? broadcasts_.find(*sent) : broadcasts_.end();
  return found == broadcasts_.end() ? std::nullopt : std::optional(found->second);
}

std::string actor_list(const Property& property, const std::vector<std::string>& names) {
  const std::vector<Actor>& actors = property.actors;
  const auto listed = [&](std::size_t index) {
    return index < actors.size() && std::ranges::count(names, actors[index].name) > 0;
  };
  std::vector<std::string> parts;
  for (std::size_t first = 0; first < actors.size(); ++first) {
    if (!listed(first)) continue;
    std::size_t last = first;
    while (listed(last + 1) && stem(actors[last + 1].name) == stem(actors[first].name)) ++last;
    // After "replica1", "2" is clear enough.
    const std::string_view shared = stem(actors[first].name);
    const auto again = [&](const std::string& name) {
      return shared.size() > 2 && name.size() > shared.size() ? name.substr(shared.size()) : name;
    };
    parts.push_back(actors[first].name);
    if (last > first) parts.back() += (last - first < 2 ? "," : "-") + again(actors[last].name);
    first = last;
  }
  return join(parts, ",");
}

std::string steps_text(const Property& property, const std::vector<std::size_t>& steps) {
  std::vector<const TraceStep*> row;
  row.reserve(steps.size());
  for (const std::size_t index : steps) row.push_back(&property.trace[index]);
  std::vector<const TraceStep*> told;
  std::ranges::copy_if(row, std::back_inserter(told),
                       [&](const TraceStep* step) { return !implied(*step, row); });

  std::vector<std::string> parts;
  std::string task;
  for (auto first = told.begin(); first != told.end();) {
    const TraceStep& step = **first;
    const bool is_message =
        (step.kind == RecordKind::send || settles_request(step)) && !step.brief.empty();
    const auto last = !is_message && step.kind != RecordKind::cut
                          ? first + 1
                          : std::find_if(first, told.end(), [&](const TraceStep* next) {
                              return next->kind != step.kind &&
                                     !(settles_request(step) && settles_request(*next));
                            });
    const std::vector<const TraceStep*> run(first, last);
    std::string text = step.text;
    if (is_message) text = messages_text(property, run);
    if (step.kind == RecordKind::cut) {
      const auto partition = std::ranges::find(row, RecordKind::partition, &TraceStep::kind);
      std::vector<std::string> peers;
      std::ranges::transform(run, std::back_inserter(peers), &TraceStep::peer);
      text = "is CUT OFF from " + actor_list(property, peers);
      if (partition != row.end() && (*partition)->amount) {
        text += " for " + duration_text(*(*partition)->amount);
      }
    }
    if (is_message && step.task != task && !step.task.empty()) text = "[" + step.task + "] " + text;
    if (is_message) task = step.task;
    if (parts.empty() || parts.back() != text) parts.push_back(text);
    first = last;
  }
  return join(parts, "; ");
}

}  // namespace locksim::reports
