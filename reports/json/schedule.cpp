#include "reports/json/schedule.hpp"

#include <nlohmann/json.hpp>

#include "reports/json/format_1.hpp"

namespace locksim::reports::json {

using Json = nlohmann::ordered_json;

Json write_schedule(const sim::Schedule& schedule) {
  Json json = Json::array();
  for (const sim::Entry& entry : schedule) {
    Json& item = json.emplace_back(Json{{"at_ms", entry.at}});
    const sim::EventName& event = entry.event;
    if (!event.kind.empty()) item.update({{"actor", event.actor}, {"event", event.kind}});
    if (!event.peer.empty()) item["peer"] = event.peer;
    if (event.channel != 0) item["channel"] = event.channel;
    if (event.index != 0) item["index"] = event.index;
    for (const sim::Choice& choice : entry.choices) {
      item["choices"].push_back(Json::array({choice.topic, choice.value}));
    }
  }
  return json;
}

sim::Schedule read_schedule(const Json& json, int format, const Place& place) {
  place.require(json.is_array(), "a list");
  sim::Schedule schedule;
  const auto require_entry = [&](bool condition) {
    place.item(schedule.size()).require(condition, "an entry as `locksim check` writes it");
  };
  const auto whole = [&](const Json& number) {
    require_entry(number.is_number_integer());
    return number.get<Millis>();
  };
  try {
    for (const Json& item : json) {
      sim::Entry entry{whole(item.at("at_ms")),
                       {item.value("actor", ""), item.value("event", ""), item.value("peer", ""),
                        item.value("channel", 0), item.value("index", 0)}};
      for (const Json& choice : item.value("choices", Json::array())) {
        entry.choices.push_back({choice.at(0).get<std::string>(), whole(choice.at(1))});
      }
      schedule.push_back(std::move(entry));
    }
  } catch (const Json::exception&) {
    require_entry(false);
  }
  if (format == 1) migrate_format_1(schedule);
  return schedule;
}

}  // namespace locksim::reports::json
