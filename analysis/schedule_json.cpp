#include "analysis/schedule_json.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "models/errors.hpp"

namespace locksim::analysis {

using Json = nlohmann::ordered_json;

Json schedule_to_json(const sim::Schedule& schedule) {
  Json json = Json::array();
  for (const sim::Entry& entry : schedule) {
    Json& item = json.emplace_back(Json{{"at_ms", entry.at}, {"event", entry.event}});
    for (const sim::Choice& choice : entry.choices) {
      item["choices"].push_back(Json::array({choice.topic, choice.value}));
    }
  }
  return json;
}

sim::Schedule schedule_from_json(const Json& json) {
  sim::Schedule schedule;
  const auto refuse = [&] {
    return InputError(fmt::format(
        "entry {} of the saved schedule is malformed. Make the result again with `locksim check`",
        schedule.size()));
  };
  const auto whole = [&](const Json& number) {
    if (!number.is_number_integer()) throw refuse();
    return number.get<sim::Millis>();
  };
  if (!json.is_array() || json.empty()) throw refuse();
  try {
    for (const Json& item : json) {
      sim::Entry entry{whole(item.at("at_ms")), item.at("event").get<std::string>(), {}};
      for (const Json& choice : item.value("choices", Json::array())) {
        entry.choices.push_back({choice.at(0).get<std::string>(), whole(choice.at(1))});
      }
      schedule.push_back(std::move(entry));
    }
  } catch (const Json::exception&) {
    throw refuse();
  }
  return schedule;
}

}  // namespace locksim::analysis
