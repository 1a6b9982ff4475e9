#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "sim/time.hpp"

// A scenario after checking: every default filled in, every name resolved.

namespace locksim {

using sim::Millis;
using sim::Range;

enum class DeploymentKind { single, sentinel, cluster, managed, independent, zookeeper, etcd, sql };
enum class Persistence { none, rdb, aof_everysec, aof_always };

struct Deployment {
  DeploymentKind kind = DeploymentKind::single;
  int nodes = 1;     ///< Masters. Above 1 only for `independent`.
  int replicas = 0;  ///< Above 0 only for `sentinel`, `cluster` and `managed`.
  Range replication_lag;
  Millis down_after = 0;
  Range failover_time;
  int min_replicas_to_write = 0;
  Millis min_replicas_max_lag = 0;
  Persistence persistence = Persistence::none;

  [[nodiscard]] bool is_redis() const { return kind <= DeploymentKind::independent; }
};

/// A value for a parameter that a program declares. Durations are doubles, in milliseconds.
using Setting = std::variant<bool, double, std::string, Range>;
using Settings = std::map<std::string, Setting>;

/// Lua files by name: a built-in one as "locks/redlock.lua", a user's as its path from the
/// scenario.
using SourceFiles = std::map<std::string, std::string>;

enum class ProgramRole { recipe, workload };

struct ProgramUse {
  std::string file;   ///< A key of Scenario::files.
  Settings settings;  ///< Every declared parameter that has a value.
};

inline constexpr int unlimited = -1;

/// Unless it is given, Scenario::clients has two of the group, and client_counts.hpp adds more.
enum class Count : std::uint8_t { given, any, left_out };

struct ClientGroup {
  std::string name;
  Count count = Count::given;
  int processes = unlimited;
  ProgramUse lock;
  bool reads = false;
  std::optional<Range> start;  ///< Any time, if empty.
  Range work;
  std::vector<std::string> keys;
  bool abort_on_lost = false;
  int attempts = 1;  ///< Or `unlimited`.
  Range retry_delay;
  int rounds = 1;
  int depth = 1;
  Millis timeout = 0;
  int resends = 0;
};

struct ClientSpec {
  std::string name;  ///< "A", "B", ...
  int group = 0;
  int process = 0;  ///< Numbered from 0 across all groups.
};

enum class FaultKind {
  pause,
  client_crash,
  thread_death,
  interrupt,
  node_crash,
  clock_jump,
  clock_skew,
  clock_drift,
  partition,
  node_stall,
  message_delay,
  message_loss,
  error_reply,
  eviction,
  manual_failover,
};

enum class Phase : std::uint8_t { idle, acquire, work, release };
enum class TaskFilter { whole_process, main, background };

struct Fault {
  FaultKind kind = FaultKind::pause;
  std::string name;  ///< As in a scenario: "clock-jump".
  int max = 1;
  /// Whom it may strike, as indices. A message fault strikes a link with a listed actor at either
  /// end.
  std::vector<int> clients;
  std::vector<int> servers;
  std::vector<int> groups;  ///< Those of which it may strike every client, however many there are.
  std::optional<Phase> during;
  TaskFilter task = TaskFilter::whole_process;
  Millis up_to = 0;
  std::optional<Range> downtime;  ///< Stays down, if empty.
  bool power_loss = false;
  Millis forward = 0;
  Millis backward = 0;
  double rate = 0;  ///< 0.01 for "1%".
};

/// `declared` is a property that a program tests itself, with `check` or `assert`.
enum class PropertyKind {
  mutual_exclusion,
  lease_exclusion,
  owner_release,
  availability,
  fencing_order,
  fifo_order,
  declared
};

PropertyKind kind_of_property(std::string_view name);

inline bool is_exclusion(PropertyKind kind) {
  return kind == PropertyKind::mutual_exclusion || kind == PropertyKind::lease_exclusion;
}

struct Scenario {
  std::string name;
  Deployment deployment;
  Range latency;
  std::vector<ClientGroup> groups;
  std::vector<ClientSpec> clients;
  /// Names: the masters, then the replicas, then "db" if the workload has a database.
  std::vector<std::string> servers;
  bool has_database = false;
  ProgramUse workload;
  bool starts_by_wall_clock = false;  ///< Every client starts at one reading of its own wall clock.
  SourceFiles files;                  ///< The recipes, the workload and every file that they load.
  std::vector<Fault> faults;
  int max_faults = unlimited;
  Millis recover_within = 0;
  std::vector<std::string> properties;
  std::map<std::string, bool> expect_violation;  ///< For each of `properties`.
};

/// A field in force, and its value as a user would write it.
struct Assumption {
  std::string field;  ///< A path that an override takes.
  std::string value;
  bool is_default = false;
};

}  // namespace locksim
