#include "models/scenario/catalog.hpp"

#include <algorithm>
#include <stdexcept>

#include "models/builtin_files.hpp"

namespace locksim {
namespace {

constexpr std::int64_t most_lock_servers = 15;
constexpr std::string_view lua_extension = ".lua";

// The options of a choice are in the order of its enum in scenario.hpp.

Section top_level_section() {
  using enum FieldType;
  return {
      "",
      "The scenario as a whole",
      {
          {.name = "name",
           .type = text,
           .if_absent = "the file's name",
           .help = "The title of reports"},
          {.name = "description", .type = text, .if_absent = "none", .help = "Text for reports"},
          {.name = "sources",
           .type = names,
           .if_absent = "none",
           .help = "Links for reports",
           .most = 100},
          {.name = "max_faults",
           .type = integer,
           .if_absent = "no cap",
           .help = "Faults in one run, all kinds together",
           .most = 1000},
          {.name = "recover_within",
           .type = duration,
           .if_absent = "twice lock.ttl, else 1m",
           .help = "The quiet time after which availability needs the lock to be free",
           .least = 1},
          {.name = "properties",
           .type = names,
           .if_absent = "those in expect, else all that apply",
           .help = "The properties to check",
           .least = 1,
           .most = 100},
      }};
}

Section deployment_section() {
  using enum FieldType;
  using enum DeploymentKind;
  const std::vector replicated{sentinel, cluster, managed};
  return {"deployment",
          "The servers that hold the lock",
          {
              {.name = "kind",
               .type = choice,
               .if_absent = "what the recipe needs, else single",
               .help = "How the servers are arranged",
               .options = names_of(deployment_types())},
              {.name = "nodes",
               .type = integer,
               .fallback = "5",
               .help = "Masters that share nothing",
               .least = 1,
               .most = most_lock_servers,
               .only_for = {independent}},
              {.name = "replicas",
               .type = integer,
               .fallback = "1",
               .help = "Replicas of the master",
               .least = 1,
               .most = most_lock_servers - 1,
               .only_for = replicated},
              {.name = "replication_lag",
               .type = range,
               .fallback = "0..100ms",
               .help = "From a write on the master to that write on a replica",
               .only_for = replicated},
              {.name = "down_after",
               .type = duration,
               .fallback = "30s",
               .help = "Sentinel's down-after-milliseconds, or the cluster's node timeout",
               .only_for = replicated},
              {.name = "failover_time",
               .type = range,
               .if_absent = "from 1s under down_after to 2s over it; required for managed",
               .help = "From losing the master to promoting a replica",
               .only_for = replicated},
              {.name = "min_replicas_to_write",
               .type = integer,
               .fallback = "0",
               .help = "A master with fewer good replicas refuses writes",
               .most = most_lock_servers - 1,
               .only_for = replicated},
              {.name = "min_replicas_max_lag",
               .type = duration,
               .fallback = "10s",
               .help = "How long a silent replica still counts as good",
               .only_for = replicated},
              {.name = "persistence",
               .type = choice,
               .fallback = "none",
               .help = "What a server has kept when it restarts",
               .options = {"none", "rdb", "aof-everysec", "aof-always"},
               .only_for = {single, sentinel, cluster, managed, independent}},
          }};
}

Section clients_section() {
  using enum FieldType;
  return {
      "clients",
      "One group of clients, or a list of groups that differ",
      {
          {.name = "name",
           .type = text,
           .if_absent = "none",
           .help = "A name for the group, for a fault's on and for --set"},
          {.name = "count",
           .type = integer,
           .if_absent = "as many as can be covered",
           .help = "Clients in the group",
           .options = {"any"},
           .least = 1,
           .most = most_clients},
          {.name = "processes",
           .type = integer,
           .if_absent = "one for each client",
           .help = "Clients in one process share its pauses, its crash and its local mutex",
           .least = 1,
           .most = most_clients},
          {.name = "mode",
           .type = choice,
           .fallback = "write",
           .help = "Readers may share the critical section with readers",
           .options = {"write", "read"}},
          {.name = "start",
           .type = range,
           .if_absent = "any time",
           .help = "When a client starts, counted from time zero"},
          {.name = "work", .type = range, .help = "Time in the critical section"},
          {.name = "keys",
           .type = names,
           .fallback = "lock",
           .help = "The locks that a client takes, in this order",
           .least = 1,
           .most = most_keys},
          {.name = "on_lost",
           .type = choice,
           .fallback = "continue",
           .help = "What the work does when the recipe reports the lock lost",
           .options = {"continue", "abort"}},
          {.name = "attempts",
           .type = integer,
           .fallback = "1",
           .help = "Tries to acquire the lock",
           .options = {"forever"},
           .least = 1,
           .most = 10'000},
          {.name = "retry_delay",
           .type = range,
           .fallback = "100ms..300ms",
           .help = "From the end of one try to the next"},
          {.name = "rounds",
           .type = integer,
           .fallback = "1",
           .help = "Times that a client takes the lock",
           .least = 1,
           .most = 10'000},
          {.name = "depth",
           .type = integer,
           .fallback = "1",
           .help = "Nested acquisitions in each round",
           .least = 1,
           .most = 16},
          {.name = "timeout",
           .type = duration,
           .fallback = "2s",
           .help = "How long a client waits for each reply",
           .least = 1},
          {.name = "resends",
           .type = integer,
           .fallback = "0",
           .help =
               "How often the driver sends a request again after a timeout or a broken connection",
           .most = 100},
      }};
}

std::string_view builtin_folder(ProgramRole role) {
  return role == ProgramRole::recipe ? "locks/" : "workloads/";
}

}  // namespace

const std::vector<DeploymentType>& deployment_types() {
  static const std::vector<DeploymentType> types{
      {"single", "One Redis server"},
      {"sentinel", "A Redis master and its replicas, with failover by Sentinel"},
      {"cluster", "One shard of a Redis Cluster"},
      {"managed", "A hosted Redis master and its replicas, with the provider's failover time"},
      {"independent", "Redis masters that share nothing, as Redlock needs"},
      {"zookeeper", "ZooKeeper, as one server that loses nothing"},
      {"etcd", "etcd, as one server that loses nothing"},
      {"sql", "A SQL database, as one server that loses nothing"},
  };
  return types;
}

const std::vector<Section>& sections() {
  static const std::vector<Section> all{
      top_level_section(),
      deployment_section(),
      {"network",
       "The links between clients and servers",
       {{.name = "latency",
         .type = FieldType::range,
         .fallback = "1ms..50ms",
         .help = "One way, for each message"}}},
      {"lock",
       "The lock recipe, and the parameters that it declares",
       {{.name = "recipe",
         .help = "A built-in recipe, or the path of a .lua file from the scenario"}}},
      clients_section(),
      {"workload",
       "What clients do under the lock, and the parameters that it declares",
       {{.name = "kind",
         .fallback = "exclusive",
         .help = "A built-in workload, or the path of a .lua file from the scenario"}}},
      {"faults", "A fault's name to its settings, or to a list of settings", {}},
      {"expect", "A property's name to its verdict: holds, unless violated is given", {}},
  };
  return all;
}

const Section& section(std::string_view name) {
  const auto found = std::ranges::find(sections(), name, &Section::name);
  if (found == sections().end()) throw std::logic_error("no such section");
  return *found;
}

const Field* find_field(const std::vector<Field>& fields, std::string_view name) {
  const auto found = std::ranges::find(fields, name, &Field::name);
  return found == fields.end() ? nullptr : &*found;
}

const std::string& deployment_name(DeploymentKind kind) {
  return deployment_types().at(static_cast<std::size_t>(kind)).name;
}

std::vector<std::string> builtin_programs(ProgramRole role) {
  std::vector<std::string> names;
  for (const auto& file : builtin_lua_files()) {
    std::string_view name = file.first;
    if (!name.starts_with(builtin_folder(role))) continue;
    name.remove_prefix(builtin_folder(role).size());
    name.remove_suffix(lua_extension.size());
    // Files in subfolders are parts that programs share.
    if (name.find('/') == std::string_view::npos) names.emplace_back(name);
  }
  std::ranges::sort(names);
  return names;
}

std::string builtin_program_file(ProgramRole role, std::string_view name) {
  return std::string(builtin_folder(role)).append(name).append(lua_extension);
}

}  // namespace locksim
