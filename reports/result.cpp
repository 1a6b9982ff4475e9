#include "reports/result.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "reports/text.hpp"

namespace locksim::reports {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array<std::string_view, 3> verdict_names{"holds", "violated", "inconclusive"};
constexpr std::array<std::string_view, 4> role_names{"client", "server", "database", "sentinels"};

/// Keeps differences of times, and JavaScript's numbers, exact.
constexpr std::int64_t largest_number = std::int64_t{1} << 52;
constexpr int deepest_nesting = 64;

/// A place in the document. A member that is absent reads as null; null reads as empty.
class Node {
 public:
  Node(const Json& json, std::string path) : json_(&json), path_(std::move(path)) {}

  void require(bool condition, std::string_view what) const {
    if (condition) return;
    throw BadResult(
        fmt::format("{} must be {}", path_.empty() ? "a result" : printable(path_), what));
  }

  explicit operator bool() const { return !json_->is_null(); }
  [[nodiscard]] const Json& json() const { return *json_; }

  Node operator[](const std::string& name) const {
    static const Json absent;
    require(json_->is_object() || json_->is_null(), "an object");
    const auto found = json_->find(name);
    return {found == json_->end() ? absent : *found, path_.empty() ? name : path_ + "." + name};
  }

  [[nodiscard]] std::vector<Node> items() const {
    require(json_->is_array() || json_->is_null(), "a list");
    std::vector<Node> nodes;
    for (const Json& item : *json_) {
      nodes.emplace_back(item, fmt::format("{}[{}]", path_, nodes.size()));
    }
    return nodes;
  }

  [[nodiscard]] std::vector<std::string> names() const {
    require(json_->is_object() || json_->is_null(), "an object");
    std::vector<std::string> found;
    for (const auto& member : json_->items()) found.push_back(member.key());
    return found;
  }

  [[nodiscard]] std::string text() const {
    require(json_->is_string() || json_->is_null(), "a string");
    return *this ? json_->get<std::string>() : "";
  }

  [[nodiscard]] std::vector<std::string> texts() const {
    std::vector<std::string> found;
    for (const Node& item : items()) found.push_back(item.text());
    return found;
  }

  [[nodiscard]] bool flag(bool otherwise) const {
    require(json_->is_boolean() || json_->is_null(), "true or false");
    return *this ? json_->get<bool>() : otherwise;
  }

  [[nodiscard]] std::int64_t integer() const {
    require(json_->is_number_integer() && std::abs(json_->get<double>()) <= largest_number,
            "a whole number of at most 15 digits");
    return json_->get<std::int64_t>();
  }

  [[nodiscard]] std::optional<std::int64_t> integer_if_any() const {
    return *this ? std::optional(integer()) : std::nullopt;
  }

  [[nodiscard]] std::uint64_t count() const {
    if (!*this) return 0;
    require(json_->is_number_integer() && json_->get<double>() >= 0, "a count");
    return json_->get<std::uint64_t>();
  }

  [[nodiscard]] std::size_t index(std::size_t size) const {
    const std::int64_t value = integer();
    require(value >= 0 && static_cast<std::size_t>(value) < size,
            fmt::format("an index below {}", size));
    return static_cast<std::size_t>(value);
  }

  template <class Enum, std::size_t size>
  [[nodiscard]] Enum one_of(const std::array<std::string_view, size>& choices) const {
    const auto found = std::ranges::find(choices, text());
    require(found != choices.end(), fmt::format("one of {}", fmt::join(choices, ", ")));
    return static_cast<Enum>(found - choices.begin());
  }

  [[nodiscard]] std::optional<Verdict> verdict_if_any() const {
    return *this ? std::optional(one_of<Verdict>(verdict_names)) : std::nullopt;
  }

 private:
  const Json* json_;
  std::string path_;
};

bool nests_within(const Json& json, int depth) {
  if (!json.is_structured()) return true;
  return depth > 0 && std::all_of(json.begin(), json.end(), [depth](const Json& part) {
           return nests_within(part, depth - 1);
         });
}

std::string read_actor(const Node& node, const Property& property) {
  std::string name = node.text();
  node.require(name.empty() || std::ranges::count(property.actors, name, &Actor::name) > 0,
               "the name of one of the actors");
  return name;
}

Step read_step(const Node& node, const Property& property) {
  Step step{.at = node["at_ms"].integer(),
            .actor = read_actor(node["actor"], property),
            .kind = node["kind"].text(),
            .text = node["text"].text(),
            .peer = read_actor(node["peer"], property),
            .task = node["task"].text(),
            .key = node["key"].text(),
            .label = node["label"].text(),
            .detail = node["detail"].text(),
            .fault = node["fault"].text(),
            .brief = node["brief"].text(),
            .effect = node["effect"].text(),
            .message = node["message"].integer_if_any(),
            .request = node["request"].integer_if_any(),
            .command = node["command"].texts(),
            .amount = node["amount"].integer_if_any(),
            .until = node["until_ms"].integer_if_any(),
            .clock_offset = node["clock_offset_ms"].integer_if_any().value_or(0),
            .causal = node["causal"].flag(true)};
  node["at_ms"].require(property.trace.empty() || property.trace.back().at <= step.at,
                        "no earlier than the step before");
  if (node["keys"]) {
    step.keys.emplace();
    for (const Node& key : node["keys"].items()) {
      step.keys->push_back({key["key"].text(), key["value"].text(), key["owners"].texts(),
                            key["expires_ms"].integer_if_any()});
    }
  }
  for (const Node& cause : node["causes"].items()) {
    step.causes.push_back(cause.index(property.trace.size()));
  }
  return step;
}

Interval read_interval(const Node& node, const Property& property) {
  const std::size_t steps = property.trace.size();
  Interval interval{.actor = read_actor(node["actor"], property),
                    .kind = node["kind"].text(),
                    .owner = node["owner"].text(),
                    .key = node["key"].text(),
                    .start = node["start_ms"].integer(),
                    .start_step = node["start_step"].index(steps),
                    .end = node["end_ms"].integer_if_any()};
  node["actor"].require(!interval.actor.empty(), "given");
  node["end_ms"].require(interval.end.value_or(interval.start) >= interval.start,
                         "no earlier than start_ms");
  if (node["end_step"]) {
    interval.end_step = node["end_step"].index(steps);
    node["end_step"].require(*interval.end_step >= interval.start_step && interval.end,
                             "no earlier than start_step, and come with end_ms");
  }
  return interval;
}

Violation read_violation(const Node& node, const Property& property) {
  Violation violation{.step = node["step"].index(property.trace.size()),
                      .key = node["key"].text(),
                      .start = node["start_ms"].integer(),
                      .end = node["end_ms"].integer(),
                      .label = node["label"].text()};
  node["end_ms"].require(violation.end >= violation.start, "no earlier than start_ms");
  for (const Node& actor : node["actors"].items()) {
    violation.actors.push_back(read_actor(actor, property));
  }
  return violation;
}

Property read_property(const std::string& name, const Node& node) {
  Property property{.name = name,
                    .verdict = node["verdict"].one_of<Verdict>(verdict_names),
                    .expected = node["expected"].verdict_if_any().value_or(Verdict::holds),
                    .summary = node["summary"].text(),
                    .headline = node["headline"].text(),
                    .cause = node["cause"].text(),
                    .reason = node["reason"].text(),
                    .replayed = node["replayed"].text(),
                    .faults_never_struck = node["faults_never_struck"].texts(),
                    .usual_delay = node["usual_delay_ms"].integer_if_any().value_or(0)};
  if (node["seed"]) property.seed = node["seed"].count();
  for (const Node& actor : node["actors"].items()) {
    const std::string actor_name = actor["name"].text();
    actor["name"].require(
        !actor_name.empty() && std::ranges::count(property.actors, actor_name, &Actor::name) == 0,
        "a name that no other actor has");
    property.actors.push_back({actor_name, actor["role"].one_of<Role>(role_names)});
  }
  for (const Node& step : node["trace"].items())
    property.trace.push_back(read_step(step, property));
  for (const Node& interval : node["intervals"].items()) {
    property.intervals.push_back(read_interval(interval, property));
  }
  if (node["violation"]) property.violation = read_violation(node["violation"], property);
  if (node["fixes"]) {
    property.fixes.emplace();
    for (const Node& fix : node["fixes"].items()) {
      property.fixes->push_back({fix["set"].texts(), fix["text"].text()});
    }
  }
  for (const std::string& field : node["margins"].names()) {
    const Node margin = node["margins"][field];
    property.margins.push_back({field, margin["holds_ms"].integer_if_any(),
                                margin["violated_ms"].integer_if_any(),
                                margin["verdict"].verdict_if_any(), margin["text"].text()});
  }
  return property;
}

Result read_result(const Node& node) {
  const Node scenario = node["scenario"];
  Result result{.name = node["name"].text(),
                .file = node["file"].text(),
                .error = node["error"].text(),
                .description = scenario["description"].text(),
                .sources = scenario["sources"].texts(),
                .faults_not_tried = node["faults_not_tried"].texts()};
  if (scenario)
    result.scenario = scenario.json().dump(2, ' ', false, Json::error_handler_t::replace);
  for (const Node& item : node["assumptions"].items()) {
    result.assumptions.push_back(
        {item["field"].text(), item["value"].text(), item["default"].flag(false)});
  }
  for (const std::string& name : node["properties"].names()) {
    result.properties.push_back(read_property(name, node["properties"][name]));
  }
  const Node stats = node["stats"];
  result.stats = {.states = stats["states"].count(), .runs = stats["runs"].count()};
  if (const Node seconds = stats["seconds"]) {
    seconds.require(seconds.json().is_number(), "a number");
    result.stats.seconds = seconds.json().get<double>();
  }
  return result;
}

Comparison read_comparison(const Node& node, std::size_t results) {
  Comparison comparison{.columns = node["columns"].texts()};
  for (const Node& item : node["rows"].items()) {
    ComparisonRow row{.design = item["design"].text(), .property = item["property"].text()};
    for (const Node& cell : item["cells"].items()) {
      row.cells.push_back({cell["verdict"].verdict_if_any(), cell["text"].text()});
      if (cell["result"]) row.cells.back().result = cell["result"].index(results);
    }
    item["cells"].require(row.cells.size() == comparison.columns.size(), "one for each column");
    comparison.rows.push_back(std::move(row));
  }
  return comparison;
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  return verdict_names.at(static_cast<std::size_t>(verdict));
}

Document read_document(const Json& json) {
  const Node root(json, "");
  root.require(nests_within(json, deepest_nesting),
               fmt::format("nested at most {} deep", deepest_nesting));
  root["format"].require(root["format"].json() == 1, "1, the format that this version reads");
  root["results"].require(root["results"].json().is_array(), "a list");
  Document document{.version = root["locksim"].text(), .command = root["command"].text()};
  for (const Node& result : root["results"].items())
    document.results.push_back(read_result(result));
  if (root["comparison"]) {
    document.comparison = read_comparison(root["comparison"], document.results.size());
  }
  return document;
}

}  // namespace locksim::reports
