#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// A result document (docs/results.md) as plain data. Once read, every index is in range, every
// actor that a step or an interval names is listed, and times never go backwards. Strings are as
// the document has them: each format makes them harmless (text.hpp).

namespace locksim::reports {

using Millis = std::int64_t;

/// The document is not a result. The text names the member.
struct BadResult : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class Verdict { holds, violated, inconclusive };
std::string_view name_of(Verdict verdict);

enum class Role { client, server, database, sentinels };

struct Actor {
  std::string name;
  Role role = Role::client;
};

struct StoredKey {
  std::string key;
  std::string value;
  std::vector<std::string> owners;
  std::optional<Millis> expires;
  bool operator==(const StoredKey&) const = default;
};

struct Step {
  Millis at = 0;
  std::string actor;  ///< Empty for a step that is nobody's, such as `quiet`.
  std::string kind;
  std::string text;
  std::string peer;
  std::string task;
  std::string key;
  std::string label;
  std::string detail;
  std::string fault;
  std::string brief;   ///< `send`, `execute`, `refuse`: the command in short.
  std::string effect;  ///< What the step did to the locks that the server holds.
  std::optional<std::int64_t> message;
  std::optional<std::int64_t> request;
  std::vector<std::string> command;
  std::optional<Millis> amount;
  std::optional<Millis> until;
  Millis clock_offset = 0;
  std::optional<std::vector<StoredKey>> keys;
  std::vector<std::size_t> causes;  ///< Earlier steps.
  bool causal = true;
};

struct Interval {
  std::string actor;
  std::string kind;
  std::string owner;
  std::string key;
  Millis start = 0;
  std::size_t start_step = 0;
  std::optional<Millis> end;  ///< May be later than the last step.
  std::optional<std::size_t> end_step;
};

struct Violation {
  std::size_t step = 0;
  std::vector<std::string> actors;
  std::string key;
  Millis start = 0;
  Millis end = 0;
  std::string label;
};

struct Fix {
  std::vector<std::string> set;
  std::string text;
};

struct Margin {
  std::string field;
  std::optional<Millis> holds;
  std::optional<Millis> violated;
  std::optional<Verdict> verdict;  ///< For a fault without a size.
  std::string text;
};

struct Property {
  std::string name;
  Verdict verdict = Verdict::inconclusive;
  Verdict expected = Verdict::holds;
  std::string summary;
  std::string headline;
  std::string cause;
  std::string reason;
  std::string replayed;
  std::vector<std::string> faults_never_struck;
  std::optional<std::uint64_t> seed;
  std::vector<Actor> actors;
  std::vector<Step> trace;
  std::vector<Interval> intervals;
  std::optional<Violation> violation;  ///< Only with a trace.
  Millis usual_delay = 0;              ///< The longest that a message takes without a fault.
  std::optional<std::vector<Fix>> fixes;
  std::vector<Margin> margins;

  [[nodiscard]] bool only_simulated() const { return reason == "only-simulated"; }
  /// Decided, and not as expected.
  [[nodiscard]] bool surprising() const {
    return verdict != Verdict::inconclusive && verdict != expected;
  }
};

struct Assumption {
  std::string field;
  std::string value;
  bool is_default = false;
};

struct Stats {
  std::uint64_t states = 0;
  std::uint64_t runs = 0;
  double seconds = 0;
};

struct Result {
  std::string name;
  std::string file;
  std::string error;  ///< If not empty, there is nothing else.
  std::string description;
  std::vector<std::string> sources;
  std::string scenario;  ///< As indented JSON.
  std::vector<Assumption> assumptions;
  std::vector<std::string> faults_not_tried;
  std::vector<Property> properties;
  Stats stats;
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
};

struct Comparison {
  std::vector<std::string> columns;
  std::vector<ComparisonRow> rows;
};

struct Document {
  std::string version;
  std::string command;
  std::vector<Result> results;
  std::optional<Comparison> comparison;
};

/// Throws BadResult.
Document read_document(const nlohmann::ordered_json& json);

}  // namespace locksim::reports
