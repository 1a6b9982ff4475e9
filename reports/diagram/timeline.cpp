#include "reports/diagram/timeline.hpp"

#include <algorithm>
#include <set>
#include <tuple>

namespace locksim::reports::diagram {
namespace {

enum class Fold { shown, repeat, excess };

bool is_any(const Step& step, std::initializer_list<std::string_view> kinds) {
  return std::ranges::find(kinds, step.kind) != kinds.end();
}

auto likeness(const Step& step) { return std::tie(step.actor, step.kind, step.peer, step.label); }

/// Steps at which the picture changes. Leases are left out, as each renewal moves one.
std::vector<bool> find_landmarks(const Property& property) {
  std::vector<bool> landmarks;
  for (const Step& step : property.trace) landmarks.push_back(!step.fault.empty());
  for (const Interval& interval : property.intervals) {
    if (interval.kind == "lease") continue;
    landmarks[interval.start_step] = true;
    if (interval.end_step) landmarks[*interval.end_step] = true;
  }
  if (property.violation) landmarks[property.violation->step] = true;
  return landmarks;
}

/// Hides whole turns of a loop in [begin, end), from one request up to its last repetition.
void fold_turns(const std::vector<Step>& trace, std::size_t begin, std::size_t end,
                std::vector<Fold>& folds) {
  constexpr std::size_t fewest_worth_hiding = 8;
  while (begin < end && trace[begin].kind != "send") ++begin;
  if (begin == end) return;
  std::size_t last = end - 1;
  while (likeness(trace[last]) != likeness(trace[begin])) --last;
  if (last - begin < fewest_worth_hiding) return;
  for (std::size_t step = begin; step < last; ++step) folds[step] = Fold::repeat;
}

/// Loops that interleave have no period, so a loop is any stretch in which nothing is new.
std::vector<Fold> fold_loops(const Property& property) {
  const std::vector<Step>& trace = property.trace;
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
void fold_excess(const std::vector<Step>& trace, std::vector<Fold>& folds) {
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

/// Whether a step is drawn at the same place as those of the same millisecond just before it.
bool joins(const Step& step, const std::vector<const Step*>& column) {
  const auto silent = [](const Step* other) {
    return is_any(*other, {"start", "attempt", "releasing", "finish", "close", "violation"});
  };
  const auto lead = std::ranges::find_if_not(column, silent);
  if (silent(&step) || lead == column.end()) return true;
  if (is_any(step, {"answer", "push", "granted", "enter", "renewed", "failed", "gave-up", "cut"})) {
    return column.back()->actor == step.actor;
  }
  // A broadcast, its replies, or the same thing on several machines.
  const bool fans = is_any(step, {"send", "receive"});
  return step.kind == (*lead)->kind && std::ranges::none_of(column, [&](const Step* other) {
           return fans ? !silent(other) && (other->actor != step.actor || other->peer == step.peer)
                       : other->actor == step.actor;
         });
}

/// Times that the picture must show although no step may have them.
std::set<Millis> stepless_times(const Property& property) {
  std::set<Millis> times;
  Millis horizon = property.trace.back().at;
  if (property.violation) {
    times = {property.violation->start, property.violation->end};
    horizon = std::max(horizon, property.violation->end);
  }
  for (const Interval& interval : property.intervals) {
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
  const std::vector<Step>& trace = property.trace;
  std::vector<Fold> folds = fold_loops(property);
  fold_excess(trace, folds);

  Timeline timeline;
  std::vector<Column>& columns = timeline.columns;
  const std::set<Millis> times = stepless_times(property);
  auto time = times.begin();
  std::vector<const Step*> together;
  for (std::size_t index = 0; index < trace.size(); ++index) {
    const Step& step = trace[index];
    const bool hidden = folds[index] != Fold::shown;
    const bool continues = index > 0 && folds[index] == folds[index - 1] &&
                           (hidden || (step.at == trace[index - 1].at && joins(step, together)));
    for (; time != times.end() && *time <= step.at; ++time) {
      if (*time < step.at && !continues) columns.push_back({*time, *time});
    }
    if (!continues) {
      columns.push_back({.at = step.at, .repeats = folds[index] == Fold::repeat});
      together.clear();
    }
    together.push_back(&step);
    columns.back().until = step.at;
    columns.back().folded += hidden ? 1 : 0;
    timeline.column_of.push_back(columns.size() - 1);
  }
  for (; time != times.end(); ++time) columns.push_back({*time, *time});
  const Millis horizon = columns.back().until;
  columns.push_back({horizon, horizon});
  return timeline;
}

}  // namespace locksim::reports::diagram
