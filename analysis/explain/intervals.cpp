#include "analysis/explain/intervals.hpp"

#include <algorithm>

namespace locksim::explain {
namespace {

using enum RecordKind;
using reports::IntervalKind;
using reports::TraceInterval;
using reports::TrustChange;

/// From a record to its actor's next one that passes a test, or else to `planned`.
template <class Test>
TraceInterval span(const RunLog& log, Index start, IntervalKind kind, std::optional<Millis> planned,
                   Test ends) {
  const Record& record = log[start];
  const Found end = log.first(
      start + 1, [&](Index index) { return log[index].actor == record.actor && ends(log[index]); });
  return {.actor = record.actor,
          .kind = kind,
          .start = record.at,
          .start_step = start,
          .end = end ? log[*end].at : planned,
          .end_step = end};
}

/// A renewal that comes after the lease has run out starts another.
void add_leases(const RunLog& log, Index start, std::vector<TraceInterval>& intervals) {
  const Record& grant = log[start];
  const TraceInterval belief =
      span(log, start, IntervalKind::lease, std::nullopt, [&](const Record& record) {
        const TrustChange change = reports::trust_change(record, grant.key);
        return change != TrustChange::none && change != TrustChange::renewed;
      });
  TraceInterval lease{.actor = grant.actor,
                      .kind = IntervalKind::lease,
                      .owner = grant.actor,
                      .key = grant.key,
                      .start = grant.at,
                      .start_step = start,
                      .end = grant.until};
  const auto add = [&] {
    if (lease.end) lease.end = std::max(*lease.end, lease.start);
    intervals.push_back(lease);
  };
  for (Index index = start; index < belief.end_step.value_or(log.size()); ++index) {
    const Record& record = log[index];
    if (record.actor != grant.actor ||
        reports::trust_change(record, grant.key) != TrustChange::renewed)
      continue;
    if (lease.end && *lease.end < record.at) {
      add();
      lease.start = record.at;
      lease.start_step = index;
    }
    lease.end = record.until;
  }
  if (belief.end && (!lease.end || *belief.end <= *lease.end)) {
    lease.end = belief.end;
    lease.end_step = belief.end_step;
  }
  add();
}

TraceInterval key_interval(const RunLog& log, const Tenure& tenure) {
  TraceInterval interval{tenure.server,        IntervalKind::key, tenure.owner, tenure.key,
                         log[tenure.start].at, tenure.start,      std::nullopt, tenure.end};
  if (tenure.end) {
    interval.end = log[*tenure.end].at;
    return interval;
  }
  const auto& keys = log.keys_before(tenure.server, log.size());
  const auto held = std::ranges::find(keys, tenure.key, &HeldKey::key);
  if (held != keys.end() && held->expires) interval.end = std::max(*held->expires, interval.start);
  return interval;
}

}  // namespace

std::vector<TraceInterval> find_intervals(const RunLog& log) {
  std::vector<TraceInterval> intervals;
  for (const Tenure& tenure : log.tenures()) intervals.push_back(key_interval(log, tenure));
  for (Index index = 0; index < log.size(); ++index) {
    const Record& record = log[index];
    const auto outage = [&](IntervalKind kind, RecordKind over) {
      const auto planned = record.amount && *record.amount >= 0 && *record.amount < sim::forever
                               ? std::optional(record.at + *record.amount)
                               : std::nullopt;
      intervals.push_back(span(log, index, kind, planned, [&](const Record& later) {
        return later.kind == over || (later.kind == crash && record.kind != partition);
      }));
    };
    if (record.kind == granted) add_leases(log, index, intervals);
    if (record.kind == enter) {
      intervals.push_back(
          span(log, index, IntervalKind::critical_section, std::nullopt,
               [](const Record& later) { return later.kind == leave || ends_client(later); }));
      intervals.back().owner = record.actor;
    }
    if (record.kind == pause) outage(IntervalKind::paused, resume);
    if (record.kind == crash) outage(IntervalKind::down, restart);
    if (record.kind == stall) outage(IntervalKind::stalled, wake);
    if (record.kind == partition) outage(IntervalKind::partitioned, heal);
  }
  std::ranges::stable_sort(intervals, {}, &TraceInterval::start_step);
  return intervals;
}

}  // namespace locksim::explain
