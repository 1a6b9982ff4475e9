#include "models/program/continuation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/errors.hpp"
#include "models/value/oracle.hpp"
#include "sim/text/duration.hpp"

namespace locksim::program {
namespace {

constexpr std::size_t header_items = 3;
constexpr std::size_t frame_items = 5;
constexpr int most_resends = 100;

int whole(const Value& value) {
  if (!value.number.is_constant()) {
    throw NeedsPlainTime("a node or a number of resends must not depend on a clock in `check`");
  }
  return static_cast<int>(value.number.constant);
}

template <class Enumeration>
void read_name(const Value& value, Enumeration& result,
               std::initializer_list<std::pair<std::string_view, Enumeration>> names) {
  if (value.is_nil()) return;
  const auto* known =
      std::ranges::find(names, value.text, [](const auto& name) { return name.first; });
  if (known == names.end()) throw std::logic_error("an action has an unknown name: " + value.text);
  result = known->second;
}

Millis plain_duration(const Value& value, std::string_view what) {
  if (!value.number.is_constant()) {
    throw NeedsPlainTime(fmt::format(
        "{} must not depend on a clock in `check`. Use a constant, or `locksim simulate`", what));
  }
  if (value.number.constant < 0 || value.number.constant > sim::longest_duration) {
    throw InputError(fmt::format("{} is {} ms. It must be from 0 to {}", what,
                                 value.number.constant, format_duration(sim::longest_duration)));
  }
  return static_cast<Millis>(value.number.constant);
}

void read_call(const Value& fields, Action& action) {
  read_name(fields["target"], action.target,
            {{"lock_server", Target::lock_server},
             {"one_node", Target::one_node},
             {"all_nodes", Target::all_nodes},
             {"database", Target::database}});
  read_name(fields["gather"], action.gather,
            {{"one", Gather::one},
             {"in_order", Gather::in_order},
             {"unordered", Gather::unordered},
             {"majority", Gather::majority},
             {"early_majority", Gather::early_majority},
             {"discard", Gather::discard},
             {"no_wait", Gather::no_wait}});
  action.node = whole(fields["node"]);
  action.same_server = fields["same_server"].truthy();
  if (const Value& timeout = fields["timeout"]; !timeout.is_nil()) {
    action.timeout =
        std::isinf(timeout.number.constant) ? sim::forever : plain_duration(timeout, "a timeout");
  }
  if (const Value& resends = fields["resends"]; !resends.is_nil()) {
    if (resends.kind != Value::Kind::number || resends.number.constant < 0 ||
        resends.number.constant > most_resends) {
      throw InputError(fmt::format("resends must be a number from 0 to {}", most_resends));
    }
    action.resends = whole(resends);
  }
  action.requests = fields["requests"].items;
  if (fields["speaks"].text != "redis") return;
  for (Value& request : action.requests) {
    for (Value& word : request.items) {
      if (word.kind == Value::Kind::number) word = Value::of_string(to_text(word.number));
      if (word.kind == Value::Kind::string) continue;
      throw InputError("a Redis command takes only strings and numbers. Use unpack() on a list");
    }
  }
}

void read_duration(const Value& fields, Action& action) {
  const Value& duration = fields["duration"];
  if (duration.is_nil()) return;
  if (duration.number.is_constant()) plain_duration(duration, "a wait");
  if (std::abs(duration.number.instant_weight()) >= 1) {
    throw InputError("a wait takes a duration, not a point in time. Subtract now() from it");
  }
  action.duration = duration.number;
  action.spread = plain_duration(fields["spread"], "the longest wait less the shortest");
}

/// A duration would be read as a time long past, and lease-exclusion would hold for any lock.
void vet_lease(const Value& lease) {
  if (lease.is_nil() || lease.number.instant_weight() >= 1 ||
      lease.number.constant >= static_cast<double>(monotonic_epoch) / 2)
    return;
  throw InputError(
      "a lease is the time at which it ends, not a duration. Add the now() from before the "
      "request");
}

}  // namespace

Continuation Continuation::unpack(Value value) {
  std::vector<Value>& items = value.items;
  Continuation result{whole(items.at(0)), whole(items.at(1)), std::move(items.at(2)), {}};
  for (std::size_t i = header_items; i < items.size(); i += frame_items) {
    result.frames.push_back({whole(items[i]), std::move(items[i + 1].text),
                             std::move(items[i + 2].items), std::move(items[i + 3].text),
                             std::move(items[i + 4].items)});
  }
  return result;
}

Value Continuation::pack() && {
  std::vector<Value> items;
  items.reserve(header_items + frame_items * frames.size());
  items.push_back(Value::of_number(group));
  items.push_back(Value::of_number(task));
  items.push_back(std::move(action));
  for (Frame& frame : frames) {
    items.push_back(Value::of_number(frame.object));
    items.push_back(Value::of_string(std::move(frame.method)));
    items.push_back(Value::of_items(std::move(frame.arguments)));
    items.push_back(Value::of_string(std::move(frame.kinds)));
    items.push_back(Value::of_items(std::move(frame.history)));
  }
  return Value::of_items(std::move(items));
}

Action read_action(const Value& fields, int group) {
  Action action;
  read_name(fields["kind"], action.kind,
            {{"finish", Action::Kind::finish},
             {"read_clock", Action::Kind::read_clock},
             {"call", Action::Kind::call},
             {"wait", Action::Kind::wait},
             {"signal", Action::Kind::signal},
             {"start_task", Action::Kind::start_task},
             {"repeat_task", Action::Kind::repeat_task},
             {"stop_task", Action::Kind::stop_task},
             {"has_task", Action::Kind::has_task},
             {"clear_inbox", Action::Kind::clear_inbox},
             {"report", Action::Kind::report}});
  read_name(fields["ends"], action.until,
            {{"nothing", Action::Until::nothing},
             {"signal", Action::Until::signal},
             {"message", Action::Until::message},
             {"task_ends", Action::Until::task_ends}});
  read_name(fields["report"], action.report,
            {{"queueing", Report::queueing},
             {"attempt", Report::attempt},
             {"failed", Report::failed},
             {"gave_up", Report::gave_up},
             {"granted", Report::granted},
             {"reentered", Report::reentered},
             {"renewed", Report::renewed},
             {"lost", Report::lost},
             {"enter", Report::enter},
             {"downgrade", Report::downgrade},
             {"leave", Report::leave},
             {"releasing", Report::releasing},
             {"released", Report::released},
             {"note", Report::note},
             {"broke", Report::broke}});
  action.source = fields["source"].text;
  action.value = fields["value"];
  action.wall = fields["wall"].truthy();
  action.measured = fields["measured"].is_nil();
  action.task = whole(fields["task"]);
  action.key = whole(fields["key"]);
  action.reads = fields["reads"].truthy();
  action.property = fields["property"].text;
  read_duration(fields, action);
  if (action.report == Report::granted || action.report == Report::reentered ||
      action.report == Report::renewed)
    vet_lease(action.value["lease"]);
  if (action.kind == Action::Kind::call) read_call(fields, action);
  if (action.kind == Action::Kind::start_task || action.kind == Action::Kind::repeat_task) {
    if (!action.duration) throw InputError("a task cannot start after an endless delay");
    const Frame frame{.method = "background", .arguments = {action.value}};
    action.value = Continuation{group, action.task, {}, {frame}}.pack();
  }
  return action;
}

}  // namespace locksim::program
