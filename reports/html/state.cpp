#include "reports/html/state.hpp"

#include <fmt/format.h>

#include "reports/diagram/scene.hpp"
#include "reports/step_kinds.hpp"
#include "reports/text.hpp"

namespace locksim::reports::html {

void StatePanel::apply(const TraceStep& step) {
  Facts& facts = facts_[step.actor];
  facts.clock_offset = step.clock_offset;
  if (step.keys) facts.keys = *step.keys;
  if (const auto phase = traits_of(step.kind).phase; !phase.empty())
    facts.beliefs[step.key] = phase;
  if (step.until && (step.kind == RecordKind::granted || step.kind == RecordKind::renewed)) {
    facts.leases[step.key] = *step.until;
  }
  if (step.kind == RecordKind::releasing || step.kind == RecordKind::lost)
    facts.leases.erase(step.key);
  if (step.kind == RecordKind::promote) facts.role = "promoted to master";
  if (step.kind == RecordKind::demote || step.kind == RecordKind::follow)
    facts.role = "replica of " + step.peer;
  if (step.kind == RecordKind::finish || step.kind == RecordKind::crash) {
    facts.beliefs.clear();
    facts.leases.clear();
  }
  if (step.kind == RecordKind::finish) facts.role = "finished";
}

std::string StatePanel::describe(const Actor& actor, std::size_t step) {
  const Facts& facts = facts_[actor.name];
  std::vector<std::string> lines;
  const auto add = [&](const std::string& line) { lines.push_back(printable(line)); };
  for (const TraceInterval& interval : property_.intervals) {
    if (diagram::is_outage(interval) && interval.actor == actor.name &&
        interval.start_step <= step && step < interval.end_step.value_or(step + 1)) {
      add(std::string(name_of(interval.kind)) +
          (interval.end ? " until " + time_text(*interval.end) : ""));
    }
  }
  if (!facts.role.empty()) add(facts.role);
  for (const auto& [key, phase] : facts.beliefs) add(fmt::format("{} \"{}\"", phase, key));
  for (const auto& [key, until] : facts.leases) {
    add((until > property_.trace[step].at ? "lease until " : "lease ended at ") + time_text(until));
  }
  for (const HeldKey& key : facts.keys) {
    add(fmt::format("{} = {}{}", key.key, truncate(key.value, 60),
                    key.expires                  ? ", expires at " + time_text(*key.expires)
                    : actor.role == Role::server ? ", no TTL"
                                                 : ""));
  }
  if (lines.empty()) add(actor.role == Role::server ? "empty" : "idle");
  if (facts.clock_offset != 0) add("clock off by " + duration_text(facts.clock_offset));
  return join(lines, "\n");
}

std::vector<std::string> StatePanel::after(std::size_t step) {
  for (; applied_ <= step; ++applied_) apply(property_.trace[applied_]);
  std::vector<std::string> states;
  for (const Actor& actor : property_.actors) states.push_back(describe(actor, step));
  return states;
}

}  // namespace locksim::reports::html
