#include "analysis/explain/intervals.hpp"

#include <algorithm>

namespace locksim::explain {
namespace {

using enum RecordKind;

/// From a record to its actor's next one that passes a test, or else to `planned`.
template <class Test>
Interval span(const History& history, Index start, const char* kind, std::optional<Millis> planned,
              Test ends) {
  const Record& record = history[start];
  const Found end = history.first(start + 1, [&](Index index) {
    return history[index].actor == record.actor && ends(history[index]);
  });
  return {.actor = record.actor,
          .kind = kind,
          .start = start,
          .end_step = end,
          .end = end ? history[*end].at : planned};
}

/// A renewal that comes after the lease has run out starts another.
void add_leases(const History& history, Index start, std::vector<Interval>& intervals) {
  const Record& grant = history[start];
  const Interval belief = span(history, start, "lease", std::nullopt, [&](const Record& record) {
    return ends_client(record) || record.kind == finish ||
           (record.key == grant.key &&
            (record.kind == releasing || record.kind == lost || record.kind == granted));
  });
  Interval lease{.actor = grant.actor,
                 .kind = "lease",
                 .owner = grant.actor,
                 .key = grant.key,
                 .start = start,
                 .end = grant.until};
  const auto add = [&] {
    if (lease.end) lease.end = std::max(*lease.end, history[lease.start].at);
    intervals.push_back(lease);
  };
  for (Index index = start; index < belief.end_step.value_or(history.size()); ++index) {
    const Record& record = history[index];
    if (record.kind != renewed || record.actor != grant.actor || record.key != grant.key) continue;
    if (lease.end && *lease.end < record.at) {
      add();
      lease.start = index;
    }
    lease.end = record.until;
  }
  if (belief.end && (!lease.end || *belief.end <= *lease.end)) {
    lease.end = belief.end;
    lease.end_step = belief.end_step;
  }
  add();
}

Interval key_interval(const History& history, const Tenure& tenure) {
  Interval interval{tenure.server, "key", tenure.owner, tenure.key, tenure.start, tenure.end};
  if (tenure.end) {
    interval.end = history[*tenure.end].at;
    return interval;
  }
  const auto& keys = history.keys_before(tenure.server, history.size());
  const auto held = std::ranges::find(keys, tenure.key, &HeldKey::key);
  if (held != keys.end() && held->expires)
    interval.end = std::max(*held->expires, history[tenure.start].at);
  return interval;
}

}  // namespace

std::vector<Interval> find_intervals(const History& history) {
  std::vector<Interval> intervals;
  for (const Tenure& tenure : history.tenures()) intervals.push_back(key_interval(history, tenure));
  for (Index index = 0; index < history.size(); ++index) {
    const Record& record = history[index];
    const auto outage = [&](const char* kind, RecordKind over) {
      const auto planned = record.amount && *record.amount >= 0 && *record.amount < sim::forever
                               ? std::optional(record.at + *record.amount)
                               : std::nullopt;
      intervals.push_back(span(history, index, kind, planned, [&](const Record& later) {
        return later.kind == over || (later.kind == crash && record.kind != partition);
      }));
    };
    if (record.kind == granted) add_leases(history, index, intervals);
    if (record.kind == enter) {
      intervals.push_back(
          span(history, index, "critical-section", std::nullopt,
               [](const Record& later) { return later.kind == leave || ends_client(later); }));
      intervals.back().owner = record.actor;
    }
    if (record.kind == pause) outage("paused", resume);
    if (record.kind == crash) outage("down", restart);
    if (record.kind == stall) outage("stalled", wake);
    if (record.kind == partition) outage("partitioned", heal);
  }
  std::ranges::stable_sort(intervals, {}, &Interval::start);
  return intervals;
}

}  // namespace locksim::explain
