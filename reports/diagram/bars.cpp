#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "reports/diagram/scene.hpp"
#include "reports/text.hpp"

namespace locksim::reports::diagram {
namespace {

std::string brief(const std::string& name) { return truncate(name, 14); }

BarKind kind_of(const TraceInterval& interval) {
  switch (interval.kind) {
    case IntervalKind::key:
      return BarKind::key;
    case IntervalKind::lease:
      return BarKind::lease;
    case IntervalKind::critical_section:
      return BarKind::work;
    case IntervalKind::paused:
    case IntervalKind::down:
    case IntervalKind::stalled:
    case IntervalKind::partitioned:
      break;
  }
  return BarKind::outage;
}

/// "A, sentinels": whom the partition that starts here cuts off.
std::string far_side(const Property& property, const TraceInterval& partition) {
  std::vector<std::string> peers;
  const std::size_t end = partition.end_step.value_or(property.trace.size());
  for (std::size_t index = partition.start_step; index < end; ++index) {
    const TraceStep& step = property.trace[index];
    if (step.kind == RecordKind::cut && step.actor == partition.actor) peers.push_back(step.peer);
  }
  return truncate(join(peers, ", "), 40);
}

std::vector<std::string> outage_labels(const Property& property, const TraceInterval& interval,
                                       const std::string& length) {
  const TraceStep& start = property.trace[interval.start_step];
  if (interval.kind == IntervalKind::down) {
    const std::string what = start.detail.empty() ? "crashed" : brief(start.detail);
    if (length.empty()) return {what + ", stays down", what};
    return {what + ", down" + length, what};
  }
  if (interval.kind == IntervalKind::partitioned) {
    const std::string peers = far_side(property, interval);
    if (peers.empty()) return {"cut off" + length};
    return {"cut off from " + peers + (length.empty() ? "" : " for" + length)};
  }
  const std::string task = start.task.empty() ? "" : brief(start.task) + " task ";
  return {task + std::string(name_of(interval.kind)) + length};
}

std::vector<std::string> key_labels(const Property& property, const TraceInterval& interval,
                                    const std::string& prefix) {
  if (interval.owner.empty()) return {brief(interval.key)};
  const std::string owner = prefix + brief(interval.owner);
  const std::string whose = owner + "'s key";
  if (!interval.end) return {whose + " has no TTL", whose + ", no TTL"};
  const std::vector<HeldKey> keys =
      property.trace[interval.start_step].keys.value_or(std::vector<HeldKey>{});
  const auto stored = std::ranges::find(keys, interval.key, &HeldKey::key);
  if (stored == keys.end() || !stored->expires) return {whose, owner};
  return {whose + ", TTL " + duration_text(*stored->expires - interval.start), whose, owner};
}

std::vector<std::string> labels_of(const Property& property, const TraceInterval& interval,
                                   bool name_key) {
  const std::string length =
      interval.end ? " " + duration_text(*interval.end - interval.start) : "";
  const std::string key = name_key && !interval.key.empty() ? brief(interval.key) + ": " : "";
  const BarKind kind = kind_of(interval);
  if (kind == BarKind::outage) return outage_labels(property, interval, length);
  if (kind == BarKind::key) return key_labels(property, interval, key);
  if (kind == BarKind::work) {
    return {"critical section" + (length.empty() ? "" : "," + length), "critical section", "works"};
  }
  if (!property.trace[interval.start_step].until) return {key + "trusts its lock", key + "trusts"};
  const bool runs_out = interval.end && !interval.end_step;
  return {key + "trusts its lease" + (runs_out ? " until " + time_text(*interval.end) : ""),
          key + "trusts its lease", key + "lease"};
}

/// The part of a critical section that comes after the last lease in it has run out.
std::optional<Bar> find_overrun(const Bar& work, const std::vector<Bar>& bars,
                                const Timeline& timeline) {
  const Bar* last = nullptr;
  for (const Bar& lease : bars) {
    if (lease.kind != BarKind::lease || lease.lane != work.lane) continue;
    if (lease.to < work.from || lease.from >= work.to) continue;
    if (last == nullptr || lease.to > last->to) last = &lease;
  }
  if (last == nullptr || last->open || last->to >= work.to) return std::nullopt;
  if (!work.open && timeline.columns[last->to].at == timeline.columns[work.to].at) {
    return std::nullopt;
  }
  Bar overrun = work;
  overrun.kind = BarKind::overrun;
  overrun.from = last->to;
  overrun.clashes = false;
  overrun.labels = {"still inside, but its lease is over", "lease is over", "no lease"};
  return overrun;
}

bool is_party(const Property& property, const Scene& scene, const TraceInterval& interval,
              const Bar& bar) {
  if (!scene.clash) return false;
  const Violation& violation = *property.violation;
  if (!violation.key.empty() && !interval.key.empty() && interval.key != violation.key) {
    return false;
  }
  if (bar.from >= scene.clash->to || bar.to <= scene.clash->from) return false;
  const PropertyKind kind = kind_of_property(property.name);
  if (kind == PropertyKind::availability) return bar.kind == BarKind::key;
  return is_exclusion(kind) && bar.kind == BarKind::work &&
         std::ranges::count(violation.actors, interval.actor) > 0;
}

void assign_rows(Scene& scene) {
  std::vector<Bar>& bars = scene.bars;
  std::ranges::stable_sort(bars, {}, &Bar::kind);
  for (auto bar = bars.begin(); bar != bars.end(); ++bar) {
    const auto in_the_way = [&](const Bar& other) {
      if (other.lane != bar->lane) return false;
      // What a client believes stays under what it does.
      if (bar->kind >= BarKind::lease && other.kind == BarKind::work && other.row >= bar->row) {
        return true;
      }
      return other.row == bar->row && other.from < bar->to && bar->from < other.to;
    };
    while (std::any_of(bars.begin(), bar, in_the_way)) ++bar->row;
    scene.lanes[bar->lane].rows = std::max(scene.lanes[bar->lane].rows, bar->row + 1);
  }
}

}  // namespace

bool is_outage(const TraceInterval& interval) { return kind_of(interval) == BarKind::outage; }

void add_bars(const Property& property, Scene& scene) {
  const Timeline& timeline = scene.timeline;
  std::set<std::string> keys;
  for (const TraceInterval& interval : property.intervals) {
    if (interval.kind == IntervalKind::key) keys.insert(interval.key);
  }
  for (const TraceInterval& interval : property.intervals) {
    const std::optional<std::size_t> lane = scene.lane_of(interval.actor);
    if (!lane || scene.lanes[*lane].actors.front() != interval.actor) continue;
    Bar bar{{{interval.start_step}}, kind_of(interval), *lane};
    bar.from = timeline.column_of[interval.start_step];
    bar.to = timeline.edge();
    if (interval.end_step) {
      bar.to = timeline.column_of[*interval.end_step];
    } else if (interval.end &&
               (bar.kind == BarKind::lease || *interval.end < timeline.columns.back().at)) {
      bar.to = timeline.column_at(*interval.end);
    }
    if (bar.to <= bar.from) continue;
    bar.open = bar.to == timeline.edge();
    if (bar.kind != BarKind::outage) {
      bar.colour = scene.colour_of(bar.kind == BarKind::key ? interval.owner : interval.actor);
    }
    bar.clashes = is_party(property, scene, interval, bar);
    bar.labels = labels_of(property, interval, keys.size() > 1);
    scene.bars.push_back(std::move(bar));
  }
  for (std::size_t index = 0; index < scene.bars.size(); ++index) {
    if (scene.bars[index].kind != BarKind::work) continue;
    if (auto overrun = find_overrun(scene.bars[index], scene.bars, timeline)) {
      scene.bars.push_back(std::move(*overrun));
    }
  }
  assign_rows(scene);
}

}  // namespace locksim::reports::diagram
