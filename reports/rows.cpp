#include "reports/rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "reports/ownership.hpp"
#include "reports/row_text.hpp"
#include "reports/text.hpp"

namespace locksim::reports {
namespace {

/// Past this many rows, a trace is folded harder.
constexpr std::size_t comfortable_rows = 30;
constexpr std::size_t longest_loop = 12;
/// How far back a row looks for its twin on another server.
constexpr std::size_t twin_reach = 16;
constexpr int widest_keys = 24;

class RowFolder {
 public:
  explicit RowFolder(const Property& property)
      : property_(property), trace_(property.trace), journeys_(property.trace) {}

  std::vector<Row> fold(bool verbose) && {
    gather(verbose);
    if (!verbose) {
      join_replies();
      for (Row& row : rows_) row.text = steps_text(property_, row.steps);
      absorb_last_replies();
      join_twins();
      fold_loops();
      if (rows_.size() > comfortable_rows)
        fold_runs("that do not lead to the violation",
                  [&](std::size_t index) { return !rows_[index].causal; });
      if (rows_.size() > comfortable_rows) absorb_sends();
      if (rows_.size() > 2 * comfortable_rows) fold_opening();
    }
    annotate(verbose);
    return std::move(rows_);
  }

 private:
  [[nodiscard]] bool only(const Row& row, std::initializer_list<RecordKind> kinds) const {
    return std::ranges::all_of(row.steps, [&](std::size_t index) {
      return std::ranges::count(kinds, trace_[index].kind) > 0;
    });
  }

  [[nodiscard]] bool continues(const Row& row, const TraceStep& step) const {
    const TraceStep& last = trace_[row.steps.back()];
    if (last.actor != step.actor || last.at != step.at || step.kind == RecordKind::violation)
      return false;
    if (step.kind == RecordKind::cut)
      return last.kind == RecordKind::cut || last.kind == RecordKind::partition;
    if (!step.fault.empty()) return false;
    if (step.kind == RecordKind::answer || step.kind == RecordKind::push) return true;
    const auto actor = std::ranges::find(property_.actors, step.actor, &Actor::name);
    return row.mark == Mark::none && actor != property_.actors.end() &&
           actor->role == Role::client && last.kind != RecordKind::drop &&
           last.kind != RecordKind::hold && step.kind != RecordKind::drop &&
           step.kind != RecordKind::hold;
  }

  /// One row for all that an actor does in one go.
  void gather(bool verbose) {
    for (std::size_t index = 0; index < trace_.size(); ++index) {
      const TraceStep& step = trace_[index];
      if (verbose || rows_.empty() || !continues(rows_.back(), step)) {
        rows_.push_back({.anchor = index,
                         .at = step.at,
                         .who = step.actor,
                         .text = step.text,
                         .causal = false});
      }
      Row& row = rows_.back();
      row.steps.push_back(index);
      row.causal = row.causal || step.causal;
      if (!step.fault.empty()) row.mark = Mark::fault;
      if (property_.violation && property_.violation->step == index) row.mark = Mark::violation;
    }
  }

  static void move_steps(Row& from, Row& into) {
    const auto middle = into.steps.insert(into.steps.end(), from.steps.begin(), from.steps.end());
    std::inplace_merge(into.steps.begin(), middle, into.steps.end());
    into.causal = into.causal || from.causal;
    from.steps.clear();
  }

  void drop_empty_rows() {
    std::erase_if(rows_, [](const Row& row) { return row.steps.empty(); });
  }

  /// The replies to a broadcast show together, where the client acts on them.
  void join_replies() {
    std::map<std::size_t, Row*> waiting;
    for (Row& row : rows_) {
      const std::size_t first = row.steps.front();
      const auto broadcast = journeys_.broadcast(first);
      if (!settles_request(trace_[first]) || !broadcast || row.mark != Mark::none) continue;
      if (Row* earlier = waiting[*broadcast]) move_steps(*earlier, row);
      waiting[*broadcast] = only(row, {RecordKind::receive, RecordKind::timeout}) ? &row : nullptr;
    }
    drop_empty_rows();
  }

  /// A client that hears a reply and is done adds nothing to what the server's row said.
  void absorb_last_replies() {
    for (std::size_t index = 1; index < rows_.size(); ++index) {
      Row& row = rows_[index];
      if (row.mark == Mark::none && only(row, {RecordKind::receive, RecordKind::finish}) &&
          !only(row, {RecordKind::receive}) && !only(row, {RecordKind::finish}) &&
          !rows_[index - 1].steps.empty() && !row.causal) {
        move_steps(row, rows_[index - 1]);
      }
    }
    drop_empty_rows();
  }

  [[nodiscard]] bool depends(const Row& row, const Row& earlier) const {
    return std::ranges::any_of(row.steps, [&](std::size_t index) {
      return std::ranges::any_of(earlier.steps, [&](std::size_t other) {
        return trace_[other].actor == trace_[index].actor ||
               std::ranges::count(trace_[index].causes, other) > 0;
      });
    });
  }

  /// The same thing in the same millisecond on several actors is one row.
  void join_twins() {
    std::vector<Row> kept;
    for (Row& row : rows_) {
      for (std::size_t back = 1; back <= std::min(kept.size(), twin_reach); ++back) {
        Row& earlier = kept[kept.size() - back];
        if (earlier.at != row.at || depends(row, earlier)) break;
        if (earlier.text != row.text || earlier.mark != row.mark) continue;
        std::vector<std::string> names{row.who};
        for (const std::size_t index : earlier.steps) {
          if (trace_[index].kind == trace_[row.anchor].kind) names.push_back(trace_[index].actor);
        }
        earlier.who = actor_list(property_, names);
        move_steps(row, earlier);
        break;
      }
      if (!row.steps.empty()) kept.push_back(std::move(row));
    }
    rows_ = std::move(kept);
  }

  /// Puts rows [first, last) into the last of them, under a new text.
  void collapse(std::size_t first, std::size_t last, std::string text) {
    Row& into = rows_[last - 1];
    std::vector<std::size_t> steps;
    for (std::size_t index = first; index < last; ++index) {
      if (rows_[index].who != into.who) into.who.clear();
      into.causal = into.causal || rows_[index].causal;
      steps.insert(steps.end(), rows_[index].steps.begin(), rows_[index].steps.end());
      rows_[index].steps.clear();
    }
    std::ranges::sort(steps);
    into.steps = std::move(steps);
    into.text = std::move(text);
    into.summary = true;
  }

  /// What a row has in common with the same row in another turn of a loop. Empty if it must show.
  [[nodiscard]] std::string shape(const Row& row) const {
    if (row.mark != Mark::none) return "";
    std::string shape;
    for (const std::size_t index : row.steps) {
      const TraceStep& step = trace_[index];
      if (step.kind == RecordKind::enter) return "";
      // Numbers in replies, such as a TTL that runs down, differ from turn to turn.
      const bool counts =
          step.label.size() > 1 && step.label.find_first_not_of("0123456789") == std::string::npos;
      shape += fmt::format("{}\n{}\n{}\n{}\n", step.actor, name_of(step.kind), step.peer,
                           counts ? "" : step.label);
    }
    return shape;
  }

  /// Keeps the first and the last turn of a loop.
  void fold_loops() {
    std::vector<std::string> shapes;
    shapes.reserve(rows_.size());
    for (const Row& row : rows_) shapes.push_back(shape(row));
    for (std::size_t start = 0; start < rows_.size(); ++start) {
      for (std::size_t period = 1; period <= longest_loop; ++period) {
        std::size_t end = start + period;
        while (end < shapes.size() && !shapes[end].empty() && shapes[end] == shapes[end - period])
          ++end;
        const std::size_t turns = (end - start) / period;
        if (turns < 3 || (turns - 2) * period < 2) continue;
        const std::size_t last_turn = start + (turns - 1) * period;
        collapse(start + period, last_turn,
                 fmt::format("({} {})",
                             period == 1 ? "the row above repeats"
                                         : fmt::format("the {} rows above repeat", period),
                             turns == 3 ? "once more" : fmt::format("{} more times", turns - 2)));
        start = last_turn + period - 1;
        break;
      }
    }
    drop_empty_rows();
  }

  template <class Predicate>
  void fold_runs(std::string_view which, Predicate foldable) {
    for (std::size_t first = 0; first < rows_.size(); ++first) {
      std::size_t last = first;
      std::size_t steps = 0;
      while (last < rows_.size() && rows_[last].mark == Mark::none && foldable(last)) {
        steps += rows_[last++].steps.size();
      }
      if (last - first >= 2)
        collapse(first, last, fmt::format("({} {})", count_text(steps, "step"), which));
      first = last;
    }
    drop_empty_rows();
  }

  /// A request that runs before anything else happens needs no row for its sending.
  void absorb_sends() {
    for (std::size_t index = 0; index + 1 < rows_.size(); ++index) {
      Row& row = rows_[index];
      Row& next = rows_[index + 1];
      const auto sent = journeys_.origin(next.anchor);
      if (row.mark == Mark::none && !row.summary && !next.summary &&
          only(row, {RecordKind::start, RecordKind::attempt, RecordKind::send}) &&
          trace_[next.anchor].kind == RecordKind::execute && sent &&
          std::ranges::count(row.steps, *sent) > 0 && next.at - row.at <= property_.usual_delay) {
        move_steps(row, next);
      }
    }
    drop_empty_rows();
  }

  /// Of a very long trace, keeps the end, the faults, and what the cause speaks of.
  void fold_opening() {
    std::set<std::size_t> cited;
    if (property_.violation) {
      const auto& causes = trace_[property_.violation->step].causes;
      cited.insert(causes.begin(), causes.end());
    }
    fold_runs("left out", [&](std::size_t index) {
      return index + comfortable_rows < rows_.size() &&
             std::ranges::none_of(rows_[index].steps,
                                  [&](std::size_t step) { return cited.contains(step); });
    });
  }

  void annotate(bool verbose) {
    Ownership ownership(property_);
    std::vector<std::vector<std::string>> cells;
    std::vector<int> widths(ownership.servers().size(), 1);
    const Millis threshold = gap_threshold(property_);
    for (std::size_t index = 0; index < rows_.size(); ++index) {
      Row& row = rows_[index];
      const Millis before = index == 0 ? row.at : rows_[index - 1].at;
      if (row.at - before > threshold && !row.summary) {
        std::vector<std::string> parts = ownership.leases_ending(before, row.at);
        parts.insert(parts.begin(), duration_text(row.at - before) + " pass");
        row.gap = join(parts, "; ");
      }
      const TraceStep& anchor = trace_[row.anchor];
      if (verbose && anchor.clock_offset != 0) {
        row.text += fmt::format(" (its clock reads {})", time_text(row.at + anchor.clock_offset));
      }
      for (const std::size_t step : row.steps) ownership.apply(trace_[step]);
      row.trusts = ownership.trusts(row.at);
      cells.push_back(ownership.keys());
      for (std::size_t server = 0; server < widths.size(); ++server) {
        widths[server] =
            std::clamp(display_width(cells.back()[server]), widths[server], widest_keys);
      }
    }
    for (std::size_t index = 0; index < rows_.size(); ++index) {
      for (std::size_t server = 0; server < widths.size(); ++server) {
        std::string& cell = cells[index][server];
        cell = pad(truncate(cell, widest_keys), server + 1 < widths.size() ? widths[server] : 0);
      }
      rows_[index].keys = join(cells[index], " ");
    }
  }

  const Property& property_;
  const std::vector<TraceStep>& trace_;
  Journeys journeys_;
  std::vector<Row> rows_;
};

}  // namespace

std::vector<Row> fold_trace(const Property& property, bool verbose) {
  return RowFolder(property).fold(verbose);
}

Millis gap_threshold(const Property& property) {
  return 20 * std::max<Millis>(property.usual_delay, 1);
}

}  // namespace locksim::reports
