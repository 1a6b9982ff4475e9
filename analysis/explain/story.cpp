#include "analysis/explain/story.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/explain/causality.hpp"
#include "analysis/explain/commands.hpp"
#include "analysis/explain/explain.hpp"
#include "analysis/explain/intervals.hpp"
#include "analysis/explain/steps.hpp"

namespace locksim {
namespace {

using Json = nlohmann::ordered_json;
using enum RecordKind;
using explain::History;
using explain::Index;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

void put(Json& json, const char* name, const std::string& text) {
  if (!text.empty()) json[name] = text;
}

/// Every server, and the clients that take part.
Json actors_json(const History& history) {
  std::vector<std::string> seen;
  for (Index index = 0; index < history.size(); ++index) {
    for (const std::string& name : {history[index].actor, history[index].peer}) {
      if (std::ranges::count(seen, name) == 0) seen.push_back(name);
    }
  }
  const Scenario& scenario = history.scenario();
  std::ranges::stable_sort(seen, {}, [&](const std::string& name) {
    return std::ranges::find(scenario.clients, name, &ClientSpec::name) - scenario.clients.begin();
  });
  Json actors = Json::array();
  const auto add = [&](const std::string& name, const char* role) {
    actors.push_back({{"name", name}, {"role", role}});
  };
  for (const std::string& name : seen) {
    if (history.is_client(name)) add(name, "client");
  }
  for (const std::string& name : scenario.servers)
    add(name, history.is_database(name) ? "database" : "server");
  if (std::ranges::count(seen, "sentinels") > 0) add("sentinels", "sentinels");
  return actors;
}

Json keys_json(const std::vector<HeldKey>& keys) {
  Json json = Json::array();
  for (const HeldKey& held : keys) {
    json.push_back({{"key", held.key},
                    {"value", held.value},
                    {"owners", held.owners},
                    {"expires_ms", or_null(held.expires)}});
  }
  return json;
}

Json step_json(const Record& record, const explain::StepWords& words) {
  Json step{{"at_ms", record.at},
            {"actor", record.actor},
            {"kind", explain::kind_name(record.kind)},
            {"text", words.text}};
  put(step, "peer", record.peer);
  put(step, "task", record.task);
  put(step, "key", record.key);
  if (record.message >= 0) step["message"] = record.message;
  if (record.request >= 0) step[record.kind == replicate ? "copies" : "request"] = record.request;
  if (record.connection >= 0) step["connection"] = record.connection;
  if (!record.command.is_nil()) step["command"] = explain::command_words(record.command);
  if (record.kind == answer || record.kind == push || record.kind == receive) {
    step["reply"] = explain::reply_json(record.reply);
  }
  put(step, "label", words.label);
  put(step, "brief", words.brief);
  put(step, "effect", words.effect);
  put(step, "detail", record.text);
  if (record.wrote) step["wrote"] = true;
  put(step, "fault", record.fault);
  if (record.amount && *record.amount < sim::forever) step["amount"] = *record.amount;
  if (record.until) step["until_ms"] = *record.until;
  if (record.clock_offset != 0) step["clock_offset_ms"] = record.clock_offset;
  if (record.keys) step["keys"] = keys_json(*record.keys);
  return step;
}

Json intervals_json(const History& history) {
  Json json = Json::array();
  for (const explain::Interval& interval : explain::find_intervals(history)) {
    Json item{{"actor", interval.actor}, {"kind", interval.kind}};
    put(item, "owner", interval.owner);
    put(item, "key", interval.key);
    item.update({{"start_ms", history[interval.start].at},
                 {"start_step", interval.start},
                 {"end_ms", or_null(interval.end)},
                 {"end_step", or_null(interval.end_step)}});
    json.push_back(std::move(item));
  }
  return json;
}

Json violation_json(const History& history, const std::string& label) {
  const Index step = history.size() - 1;
  const Record& record = history[step];
  Json actors = Json::array();
  for (const std::string& name : {record.actor, record.peer}) {
    if (!name.empty()) actors.push_back(name);
  }
  const explain::Found calm = history.last(step, quiet, "");
  const Millis start =
      calm ? std::max(history[0].at, history[*calm].at - history.scenario().recover_within)
           : record.at;
  return {{"step", step},      {"actors", actors},    {"key", record.key},
          {"start_ms", start}, {"end_ms", record.at}, {"label", label}};
}

}  // namespace

Json tell_story(const Scenario& scenario, const std::string& property,
                const std::vector<Record>& records) {
  if (records.empty() || records.back().kind != violation) {
    throw std::logic_error("a story must end with its violation");
  }
  const History history(scenario, records);
  const explain::Explanation explanation = explain::explain_violation(history, property);
  const explain::Causality causality = explain::find_causality(history, explanation.cited);

  Json steps = Json::array();
  for (Index index = 0; index < history.size(); ++index) {
    const bool is_last = index + 1 == history.size();
    Json step =
        step_json(records[index], is_last ? explain::StepWords{explanation.label, explanation.label}
                                          : explain::describe(history, index));
    step["causes"] = causality.causes[index];
    step["causal"] = static_cast<bool>(causality.causal[index]);
    steps.push_back(std::move(step));
  }
  return {{"summary",
           explanation.headline + (explanation.cause.empty() ? "" : " ") + explanation.cause},
          {"headline", explanation.headline},
          {"cause", explanation.cause},
          {"actors", actors_json(history)},
          {"usual_delay_ms", scenario.latency.max},
          {"trace", std::move(steps)},
          {"intervals", intervals_json(history)},
          {"violation", violation_json(history, explanation.label)}};
}

}  // namespace locksim
