#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/scenario/scenario.hpp"
#include "models/trace/record.hpp"
#include "sim/schedule.hpp"

// A result document (docs/results.md) as plain data: what analyses build and reports draw. Every
// index is in range, every actor that a step or an interval names is listed, and times never go
// backwards. Strings may hold anything: each format makes them harmless (text.hpp).

namespace locksim::reports {

enum class AnalysisKind { check, simulate, replay, margins, compare };
enum class Verdict { holds, violated, inconclusive };
enum class Role { client, server, database, sentinels };
enum class IntervalKind { key, lease, critical_section, paused, down, stalled, partitioned };
enum class ReplayOutcome { as_saved, differently, in_part };

enum class InconclusiveReason {
  time_limit,
  memory_limit,
  state_limit,
  interrupted,
  cap,            ///< A counter or a loop grew past its cap.
  approximation,  ///< A counterexample did not replay.
  nothing_tested,
  only_simulated,
  no_proof,  ///< For a count of "any": neither a proof nor a violation was found.
  diverged,  ///< A saved trace did not come out as saved.
};

// As JSON spells them. Empty for a number that is no enumerator.
std::string_view name_of(AnalysisKind kind);
std::string_view name_of(Verdict verdict);
std::string_view name_of(Role role);
std::string_view name_of(IntervalKind kind);
std::string_view name_of(ReplayOutcome outcome);
std::string_view name_of(InconclusiveReason reason);
std::string_view name_of(RecordKind kind);

struct Actor {
  std::string name;
  Role role = Role::client;
  bool operator==(const Actor&) const = default;
};

struct TraceStep {
  Millis at = 0;
  std::string actor;  ///< Empty for a step that is nobody's, such as `quiet`.
  RecordKind kind = RecordKind::note;
  std::string text;
  std::string peer;
  std::string task;
  std::string key;
  std::string label;
  std::string detail;
  std::string fault;
  std::string brief;   ///< The command or the reply in short.
  std::string effect;  ///< What the step did to the locks that the server holds.
  std::optional<std::int64_t> message;
  std::optional<std::int64_t> request;
  std::optional<std::size_t> copies;  ///< `replicate`: the step whose data the replica now has.
  std::optional<std::int64_t> connection;
  std::vector<std::string> command;
  Value reply;  ///< A table has either items, or fields with strings for names.
  bool wrote = false;
  std::optional<Millis> amount;
  std::optional<double> token;  ///< `granted`: the fencing token.
  std::optional<Millis> until;
  Millis clock_offset = 0;
  std::optional<std::vector<HeldKey>> keys;
  std::vector<std::size_t> causes;  ///< Earlier steps.
  bool causal = true;
  bool operator==(const TraceStep&) const = default;
};

struct TraceInterval {
  std::string actor;
  IntervalKind kind = IntervalKind::key;
  std::string owner;
  std::string key;
  Millis start = 0;
  std::size_t start_step = 0;
  std::optional<Millis> end;  ///< May be later than the last step.
  std::optional<std::size_t> end_step;
  bool operator==(const TraceInterval&) const = default;
};

struct Violation {
  std::size_t step = 0;
  std::vector<std::string> actors;
  std::string key;
  Millis start = 0;
  Millis end = 0;
  std::string label;
  bool operator==(const Violation&) const = default;
};

/// The run that breaks a property, and its explanation.
struct Evidence {
  std::string headline;
  std::string cause;
  std::vector<Actor> actors;
  Millis usual_delay = 0;  ///< The longest that a message takes without a fault.
  std::vector<TraceStep> trace;
  std::vector<TraceInterval> intervals;
  std::optional<Violation> violation;  ///< Only with a trace.
  sim::Schedule schedule;
  bool operator==(const Evidence&) const = default;

  [[nodiscard]] std::string headline_and_cause() const {
    return headline + (cause.empty() ? "" : " ") + cause;
  }
};

struct Fix {
  std::vector<std::string> set;
  std::string text;
};

/// The two sides of a margin whose size is a rate.
struct Percentages {
  std::optional<double> holds;
  std::optional<double> violated;
};

struct Margin {
  std::string field;
  std::optional<Millis> holds;
  std::optional<Millis> violated;
  std::optional<Verdict> verdict;  ///< If the fault has no size, or the sides do not tell it.
  std::string text;
  std::optional<Percentages> percentages;
  std::vector<std::string> faults;  ///< For a set of faults that strike together.
};

inline constexpr int any_number = -1;

/// The evidence is empty unless the property is violated.
struct Property : Evidence {
  std::string name;
  Verdict verdict = Verdict::inconclusive;
  Verdict expected = Verdict::holds;
  /// How many clients the verdict is for, or `any_number`. If it is inconclusive: how many were
  /// covered or simulated. Zero for none, and in results that were saved without it.
  int clients = 0;
  std::string summary;
  std::vector<std::string> faults_never_struck;
  std::optional<InconclusiveReason> reason;
  std::uint64_t runs = 0;  ///< Of a simulation that found nothing.
  std::optional<std::uint64_t> seed;
  std::optional<ReplayOutcome> replayed;
  std::optional<std::vector<Fix>> fixes;       ///< Nothing if none were looked for.
  std::optional<std::vector<Margin>> margins;  ///< Likewise.

  [[nodiscard]] std::span<const Margin> margins_found() const {
    return margins ? std::span(*margins) : std::span<const Margin>();
  }
  [[nodiscard]] bool only_simulated() const { return reason == InconclusiveReason::only_simulated; }
  /// Decided, and not as expected.
  [[nodiscard]] bool surprising() const {
    return verdict != Verdict::inconclusive && verdict != expected;
  }
};

struct Stats {
  std::uint64_t states = 0;
  std::uint64_t runs = 0;
  std::uint64_t events = 0;
  double seconds = 0;

  Stats& operator+=(const Stats& more) {
    return *this = {states + more.states, runs + more.runs, events + more.events,
                    seconds + more.seconds};
  }
};

struct SavedScenario {
  std::string text;  ///< Every field and Lua source, as JSON. Only the loader interprets it.
  std::string description;
  std::vector<std::string> sources;
};

struct Result {
  std::string name;
  std::string file;
  std::string error;  ///< If not empty, there is no scenario and no property.
  bool error_is_internal = false;
  SavedScenario scenario;
  std::vector<std::string> defaults;  ///< The fields whose values were not given.
  std::vector<Assumption> assumptions;
  std::vector<std::string> faults_not_tried;
  std::vector<Property> properties;
  Stats stats;
  bool is_cell = false;  ///< It only holds the trace for a cell of the comparison.
};

struct Cell {
  std::optional<Verdict> verdict;  ///< Empty if the fault does not apply.
  std::string text;
  std::optional<std::size_t> result;
};

struct ComparisonRow {
  std::string design;
  std::string property;
  std::vector<Cell> cells;  ///< One for each column.
  std::size_t result = 0;   ///< The design's own. Those of its cells follow it.
};

struct Comparison {
  std::vector<std::string> columns;
  std::vector<ComparisonRow> rows;
};

/// The consecutive seeds of a simulation.
struct Seeds {
  std::uint64_t first = 0;
  std::uint64_t runs = 0;
};

struct Shard {
  std::uint64_t index = 1;  ///< From 1.
  std::uint64_t count = 1;
  std::string invocation;   ///< The command line of the whole work.
  std::string fingerprint;  ///< The same for all shards of one piece of work.
};

struct Document {
  std::string version;
  AnalysisKind command = AnalysisKind::check;
  std::vector<Result> results;
  std::optional<Seeds> seeds;
  std::optional<Comparison> comparison;
  std::optional<Shard> shard;
};

}  // namespace locksim::reports
