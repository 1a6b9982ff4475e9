#include "reports/json/format_1.hpp"

#include <charconv>
#include <optional>

namespace locksim::reports::json {
namespace {

constexpr int first_closed_channel = 16;

/// A phrase that ends in a space is followed by the peer.
constexpr std::pair<std::string_view, std::string_view> format_1_kinds[] = {
    {"starts", "start"},
    {"goes on", "wake"},
    {"request to ", "request"},
    {"close at ", "close"},
    {"WAIT limit at ", "wait-limit"},
    {"reply from ", "reply"},
    {"message from ", "push"},
    {"no reply from ", "failure"},
    {"end of pause", "resume"},
    {"expiry", "timer"},
    {"write", "replicate"},
    {"end of stall", "stall-end"},
    {"end of partition", "heal"},
    {"follows the new master", "follow"},
    {"stops serving", "stop-serving"},
    {"quiet", "alarm"},
};

/// Cuts off the text from `opening` on, and returns the number that follows that.
std::optional<int> take_number(std::string_view& text, std::string_view opening) {
  const std::size_t start = text.rfind(opening);
  if (start == std::string_view::npos) return std::nullopt;
  std::uint16_t number = 0;
  std::from_chars(text.data() + start + opening.size(), text.data() + text.size(), number);
  text = text.substr(0, start);
  return number;
}

/// From such as "A: request to redis (old connection 1) #2", or "r1: node-crash[1]".
sim::EventName parse_format_1(std::string_view text) {
  const std::size_t colon = text.find(": ");
  if (colon == std::string_view::npos) return {.kind = std::string(text)};
  sim::EventName name{std::string(text.substr(0, colon))};
  text.remove_prefix(colon + 2);
  name.index = take_number(text, " #").value_or(1) - 1;
  if (const auto old = take_number(text, " (old connection ")) {
    name.channel = first_closed_channel + *old - 1;
  }
  for (const char* opening : {" (task ", "["}) {
    name.channel = take_number(text, opening).value_or(name.channel);
  }
  name.kind = text;
  for (const auto& [phrase, kind] : format_1_kinds) {
    if (!text.starts_with(phrase)) continue;
    name.kind = kind;
    name.peer = text.substr(phrase.size());
  }
  return name;
}

}  // namespace

void migrate_format_1(sim::Schedule& schedule) {
  for (sim::Entry& entry : schedule) {
    entry.event = parse_format_1(std::string(entry.event.kind));
    for (sim::Choice& choice : entry.choices) {
      if (choice.topic == "early pause") choice.topic = "pause before code";
    }
  }
  if (!schedule.empty()) schedule[0].choices.push_back({std::string(sim::format_1_topic), 1});
}

}  // namespace locksim::reports::json
