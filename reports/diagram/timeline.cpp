#include "reports/diagram/timeline.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <tuple>

#include "reports/step_kinds.hpp"

namespace locksim::reports::diagram {
namespace {

enum class Fold { shown, repeat, excess };

bool is_any(const TraceStep& step, std::initializer_list<RecordKind> kinds) {
  return std::ranges::find(kinds, step.kind) != kinds.end();
}

auto likeness(const TraceStep& step) {
  return std::tie(step.actor, step.kind, step.peer, step.label);
}

/// Steps at which the picture changes. Leases are left out, as each renewal moves one.
std::vector<bool> find_landmarks(const Property& property) {
  std::vector<bool> landmarks;
  for (const TraceStep& step : property.trace) landmarks.push_back(!step.fault.empty());
  for (const TraceInterval& interval : property.intervals) {
    if (interval.kind == IntervalKind::lease) continue;
    landmarks[interval.start_step] = true;
    if (interval.end_step) landmarks[*interval.end_step] = true;
  }
  if (property.violation) landmarks[property.violation->step] = true;
  return landmarks;
}

/// Hides whole turns of a loop in [begin, end), from one request up to its last repetition.
void fold_turns(const std::vector<TraceStep>& trace, std::size_t begin, std::size_t end,
                std::vector<Fold>& folds) {
  constexpr std::size_t fewest_worth_hiding = 8;
  while (begin < end && trace[begin].kind != RecordKind::send) ++begin;
  if (begin == end) return;
  std::size_t last = end - 1;
  while (likeness(trace[last]) != likeness(trace[begin])) --last;
  if (last - begin < fewest_worth_hiding) return;
  for (std::size_t step = begin; step < last; ++step) folds[step] = Fold::repeat;
}

/// Loops that interleave have no period, so a loop is any stretch in which nothing is new.
std::vector<Fold> fold_loops(const Property& property) {
  const std::vector<TraceStep>& trace = property.trace;
  const std::vector<bool> landmarks = find_landmarks(property);
  std::vector<Fold> folds(trace.size(), Fold::shown);
  std::set<decltype(likeness(trace.front()))> seen;
  std::size_t begin = 0;
  for (std::size_t step = 0; step < trace.size(); ++step) {
    if (landmarks[step]) seen.clear();
    if (!seen.insert(likeness(trace[step])).second) continue;
    fold_turns(trace, begin, step, folds);
    begin = step + 1;
  }
  fold_turns(trace, begin, trace.size(), folds);
  return folds;
}

/// Keeps the end of a trace that is still too long, and the latest faults before that.
void fold_excess(const std::vector<TraceStep>& trace, std::vector<Fold>& folds) {
  constexpr std::size_t ending = most_steps_shown / 2;
  constexpr std::size_t faults = 20;
  if (std::ranges::count(folds, Fold::shown) <= std::ptrdiff_t{most_steps_shown}) return;
  std::size_t kept = 0;
  for (std::size_t step = trace.size(); step-- > 0;) {
    if (kept < ending || (kept < ending + faults && !trace[step].fault.empty())) {
      kept += folds[step] == Fold::shown ? 1 : 0;
    } else {
      folds[step] = Fold::excess;
    }
  }
}

/// Whether a step is drawn at the same place as its actor's step before, in the same millisecond.
bool joins(const TraceStep& step, const TraceStep& before) {
  if (is_any(before, {RecordKind::start, RecordKind::attempt, RecordKind::close})) return true;
  if (is_any(step, {RecordKind::send, RecordKind::receive}))
    return step.kind == before.kind && step.peer != before.peer;
  return has_flag(step.kind, shares_column);
}

/// How many columns into their millisecond the steps in [begin, end) go. Each is as early as its
/// causes allow, so that what happens side by side on several machines lines up.
std::vector<std::size_t> depths_of(const std::vector<TraceStep>& trace, std::size_t begin,
                                   std::size_t end) {
  std::vector<std::size_t> depths;
  std::map<std::string_view, std::size_t> latest;
  std::optional<std::size_t> last_entry_or_exit;
  for (std::size_t index = begin; index < end; ++index) {
    const TraceStep& step = trace[index];
    std::size_t depth = 0;
    const auto follow = [&](std::size_t other, bool apart) {
      if (other >= begin) depth = std::max(depth, depths[other - begin] + (apart ? 1 : 0));
    };
    if (const auto own = latest.find(step.actor); own != latest.end()) {
      follow(own->second, !joins(step, trace[own->second]));
    }
    for (const std::size_t cause : step.causes) {
      follow(cause, trace[cause].actor != step.actor && step.kind != RecordKind::violation);
    }
    // Entries and exits keep their order, causes or not: it shows whether critical sections
    // overlap.
    if (is_any(step, {RecordKind::enter, RecordKind::leave, RecordKind::crash,
                      RecordKind::thread_death})) {
      if (last_entry_or_exit)
        follow(*last_entry_or_exit, trace[*last_entry_or_exit].kind != step.kind);
      last_entry_or_exit = index;
    }
    if (step.kind == RecordKind::violation && index > begin) follow(index - 1, false);
    depths.push_back(depth);
    latest[step.actor] = index;
  }
  return depths;
}

/// A client that starts in a busy millisecond, and affects nobody in it, starts at its end. Else
/// its first request would run across all that happens there.
void start_late(const std::vector<TraceStep>& trace, std::size_t begin,
                std::vector<std::size_t>& depths) {
  const std::span steps(&trace[begin], depths.size());
  const std::size_t deepest = std::ranges::max(depths);
  for (const TraceStep& start : steps) {
    if (start.kind != RecordKind::start) continue;
    const bool involved = std::ranges::any_of(steps, [&](const TraceStep& step) {
      if (step.actor == start.actor)
        return !is_any(step, {RecordKind::start, RecordKind::attempt, RecordKind::send});
      return std::ranges::any_of(step.causes, [&](std::size_t cause) {
        return cause >= begin && trace[cause].actor == start.actor;
      });
    });
    for (std::size_t index = 0; !involved && index < steps.size(); ++index) {
      if (steps[index].actor == start.actor) depths[index] = deepest;
    }
  }
}

/// Times that the picture must show although no step may have them.
std::set<Millis> stepless_times(const Property& property) {
  std::set<Millis> times;
  Millis horizon = property.trace.back().at;
  if (property.violation) {
    times = {property.violation->start, property.violation->end};
    horizon = std::max(horizon, property.violation->end);
  }
  for (const TraceInterval& interval : property.intervals) {
    if (!interval.end_step && interval.end && *interval.end <= horizon) times.insert(*interval.end);
  }
  return times;
}

}  // namespace

std::size_t Timeline::column_at(Millis time) const {
  const auto found = std::ranges::lower_bound(columns, time, {}, &Column::until);
  return std::min(static_cast<std::size_t>(found - columns.begin()), edge());
}

Timeline make_timeline(const Property& property) {
  const std::vector<TraceStep>& trace = property.trace;
  std::vector<Fold> folds = fold_loops(property);
  fold_excess(trace, folds);

  Timeline timeline;
  std::vector<Column>& columns = timeline.columns;
  const std::set<Millis> times = stepless_times(property);
  auto time = times.begin();
  for (std::size_t begin = 0, end = 0; begin < trace.size(); begin = end) {
    const Millis at = trace[begin].at;
    const bool hidden = folds[begin] != Fold::shown;
    while (end < trace.size() && folds[end] == folds[begin] && (hidden || trace[end].at == at))
      ++end;
    for (; time != times.end() && *time <= trace[end - 1].at; ++time) {
      if (*time < at) columns.push_back({*time, *time});
    }
    const std::size_t first = columns.size();
    if (hidden) {
      columns.push_back({at, trace[end - 1].at, end - begin, folds[begin] == Fold::repeat});
      timeline.column_of.resize(end, first);
      continue;
    }
    std::vector<std::size_t> depths = depths_of(trace, begin, end);
    start_late(trace, begin, depths);
    for (const std::size_t depth : depths) {
      columns.resize(std::max(columns.size(), first + depth + 1), {at, at});
      timeline.column_of.push_back(first + depth);
    }
  }
  for (; time != times.end(); ++time) columns.push_back({*time, *time});
  const Millis horizon = columns.back().until;
  columns.push_back({horizon, horizon});
  return timeline;
}

}  // namespace locksim::reports::diagram
