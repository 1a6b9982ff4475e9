#include <algorithm>

#include "models/scenario/catalog.hpp"

namespace locksim {
namespace {

constexpr unsigned any_server = redis_actors | other_servers;
constexpr unsigned any_actor = client_actors | any_server;
constexpr unsigned any_clock = client_actors | redis_actors;

Field up_to_field(std::string help) {
  return {.name = "up_to", .type = FieldType::duration, .help = std::move(help)};
}

Field during_field() {
  return {.name = "during",
          .type = FieldType::choice,
          .fallback = "any",
          .help = "The client's phase in which it strikes",
          .options = {"any", "acquire", "work", "release"}};
}

std::vector<FaultType> client_fault_types() {
  using enum FieldType;
  return {
      {FaultKind::pause,
       "pause",
       "A client's process takes no step, as in a garbage collection",
       client_actors,
       client_actors,
       {up_to_field("The longest pause"),
        during_field(),
        {.name = "task",
         .type = choice,
         .fallback = "process",
         .help = "What stops: the whole process or one kind of task",
         .options = {"process", "main", "background"}}},
       {"up_to"},
       R"({ "up_to": "10s" })"},
      {FaultKind::client_crash,
       "client-crash",
       "A client's process ends for good",
       client_actors,
       client_actors,
       {during_field()}},
      {FaultKind::thread_death,
       "thread-death",
       "One task ends on the spot, and its process lives on",
       client_actors,
       client_actors,
       {during_field(),
        {.name = "task",
         .type = choice,
         .fallback = "main",
         .help = "The task that dies",
         .options = {"main", "background"}}}},
      {FaultKind::interrupt,
       "interrupt",
       "The call that a client waits in raises an error, and its request goes on",
       client_actors,
       client_actors,
       {during_field()}},
  };
}

std::vector<FaultType> all_fault_types() {
  using enum FieldType;
  std::vector<FaultType> types = client_fault_types();
  types.insert(types.end(),
               {
                   {FaultKind::node_crash,
                    "node-crash",
                    "A Redis server stops, and may return with what it had saved",
                    redis_actors,
                    redis_actors,
                    {{.name = "downtime",
                      .type = range,
                      .if_absent = "stays down",
                      .help = "The time until it is back"},
                     {.name = "power_loss",
                      .type = flag,
                      .fallback = "false",
                      .help = "Whether writes that were not yet on disk are lost too"}},
                    {},
                    R"({ "downtime": "1s..10s" })"},
                   {FaultKind::clock_jump,
                    "clock-jump",
                    "A wall clock steps and stays off",
                    any_clock,
                    any_clock,
                    {{.name = "forward",
                      .type = duration,
                      .fallback = "0",
                      .help = "The longest step forward"},
                     {.name = "backward",
                      .type = duration,
                      .fallback = "0",
                      .help = "The longest step backward"}},
                    {"forward", "backward"},
                    R"({ "forward": "10s" })"},
                   {FaultKind::clock_skew,
                    "clock-skew",
                    "A wall clock is off by a fixed amount for the whole run",
                    any_clock,
                    any_clock,
                    {up_to_field("The largest offset, either way")},
                    {"up_to"},
                    R"({ "up_to": "1s" })"},
                   {FaultKind::clock_drift,
                    "clock-drift",
                    "One machine's clock runs fast or slow",
                    any_clock,
                    any_clock,
                    {{.name = "rate",
                      .type = rate,
                      .help = "The largest error in a measured duration",
                      .most = 99}},
                    {"rate"},
                    R"({ "rate": "1%" })"},
                   {FaultKind::partition,
                    "partition",
                    "A server is cut off from any set of the other actors",
                    any_server,
                    any_server,
                    {up_to_field("The longest time until it heals")},
                    {"up_to"},
                    R"({ "up_to": "1m" })"},
                   {FaultKind::node_stall,
                    "node-stall",
                    "A server runs nothing for a while, then works off its queue",
                    any_server,
                    any_server,
                    {up_to_field("The longest stall")},
                    {"up_to"},
                    R"({ "up_to": "10s" })"},
                   {FaultKind::message_delay,
                    "message-delay",
                    "One message takes longer than the network's latency",
                    any_actor,
                    any_actor,
                    {up_to_field("The longest extra delay")},
                    {"up_to"},
                    R"({ "up_to": "5s" })"},
                   {FaultKind::message_loss, "message-loss",
                    "One message is lost, and its connection breaks", any_actor, any_actor},
                   {FaultKind::error_reply, "error-reply",
                    "A server refuses one command without running it", any_server, any_server},
                   {FaultKind::eviction, "eviction",
                    "A Redis server that is short of memory drops a key that has a TTL",
                    redis_actors, redis_actors},
                   {FaultKind::manual_failover, "manual-failover",
                    "A replica is promoted while the old master still serves", replicated_actors,
                    replicated_actors},
               });
  return types;
}

}  // namespace

const std::vector<Field>& common_fault_fields() {
  static const std::vector<Field> fields{
      {.name = "max",
       .type = FieldType::integer,
       .fallback = "1",
       .help = "How many times it may strike in one run",
       .most = 100},
      {.name = "on",
       .type = FieldType::names,
       .if_absent = "the fault's usual targets",
       .help = "Whom it may strike: actors, groups, clients, servers, masters or replicas",
       .least = 1,
       .most = 100},
  };
  return fields;
}

const std::vector<FaultType>& fault_types() {
  static const std::vector<FaultType> types = all_fault_types();
  return types;
}

const FaultType& fault_type(FaultKind kind) {
  return *std::ranges::find(fault_types(), kind, &FaultType::kind);
}

std::vector<Field> fault_fields(const FaultType& type) {
  std::vector<Field> fields = type.fields;
  std::ranges::copy(common_fault_fields(), std::back_inserter(fields));
  return fields;
}

const FaultType* find_fault_type(std::string_view name) {
  const auto found = std::ranges::find(fault_types(), name, &FaultType::name);
  return found == fault_types().end() ? nullptr : &*found;
}

}  // namespace locksim
