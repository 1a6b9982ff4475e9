#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

// A generated case before it is written out as Lua and JSON. A variant is a changed plan.
// Durations are in milliseconds.

namespace locksim::test {

struct Span {
  int min = 0;
  int max = 0;
};

/// `deadline` is a hash with no TTL, which stores the wall-clock time at which the grant ends.
enum class Store { string, hash, set, sorted_set, list, deadline };
enum class Take { script, set_nx, then_expire, unawaited, look_then_put, transaction };
enum class Spread { one_server, majority, early_majority, counted, node_by_node };
/// `by_timer` removes the key from a task that starts with the grant, whenever the work ends.
enum class Release { checked, blind, look_then_remove, transaction, cut_short, by_timer, never };
enum class Renewal { none, once, periodic, loop };
enum class Lease { none, constant, from_pttl, by_wall_clock };
enum class Fence { none, counter, expiring_counter, later_counter, client_clock, server_clock };
/// `hand_over` takes a wake-up for a grant, without asking the server again.
enum class Waiting { none, back_off, poll, message, hand_over, blocking_pop };
enum class Reentry { none, silent, claims_lease, renews };
enum class TtlForm { constant, one_reading, two_readings };

struct RecipePlan {
  std::string built_in;  ///< If set, only `ttl` and `period` apply.
  int ttl = 4;
  TtlForm ttl_form = TtlForm::constant;

  Store store = Store::string;
  bool monotonic_deadline = false;
  std::string key_prefix;
  std::string value = "unique()";  ///< Lua for what is stored.
  bool admits_readers = false;     ///< Needs a set.
  Take take = Take::script;
  Spread spread = Spread::one_server;
  std::string options;  ///< For `redis.with`.
  bool awaits_replica = false;
  bool local_mutex = false;
  bool marks_queueing = false;

  Lease lease = Lease::constant;
  int lease_margin = 0;
  Fence fence = Fence::none;
  std::string fence_relabelling;  ///< Lua that follows the token where it is made, such as "+ 5".

  Waiting waiting = Waiting::none;
  int patience = 1;  ///< How long it waits; 0 is for ever, where a message can end the wait.
  bool clears_inbox = false;
  bool may_give_up = false;

  Renewal renewal = Renewal::none;
  int period = 2;
  bool renews_blindly = false;
  bool renews_from_start = false;  ///< The timer starts before the request.
  std::string rewritten_value;     ///< Lua for what a renewal stores, if it does more than re-time.

  Reentry reentry = Reentry::none;
  int reentry_delay = 0;
  bool reentry_calls_renewed = false;

  Release release = Release::checked;
  int removal = 0;  ///< Picks one of the store's equivalent commands.
  int linger = 0;   ///< A sleep that ends the release.
  bool joins_renewal = false;
  bool cleans_up = false;
  bool asserts_ownership = false;

  bool composed() const { return built_in.empty(); }
};

enum class Job {
  plain,
  fenced_write,  ///< Checks that fencing tokens reach its memory in order.
  occupy,        ///< Signs its memory, works, and checks the signature.
  increment,     ///< Reads from the database, works, and writes back.
  transfer,      ///< Sends the database two halves of a change, with no wait between them.
  stopwatch,     ///< Asserts that two readings of the wall clock agree.
  timed,         ///< Has the database check that its work did not seem too brief.
  run_once,
  downgrade,
};

struct WorkloadPlan {
  std::string built_in;
  std::string guard;  ///< For the built-in `inventory`.
  Job job = Job::plain;
  std::string memory = "ledger";
  bool verifies_grant = false;  ///< Asks the server whether it still holds the lock, after work.
  int too_brief = 1;            ///< For `timed`: the longest duration that fails.
  bool sends_duration = false;  ///< For `timed`: the database compares, and not the client.
  bool by_wall_clock = false;
  bool releases_itself = true;

  bool composed() const { return built_in.empty(); }
  bool is_cron() const { return by_wall_clock || built_in == "cron"; }
};

struct GroupPlan {
  std::string name;
  int count = 1;
  bool one_process = false;
  bool reads = false;
  bool starts_any_time = false;
  Span start;
  Span work;
  int attempts = 1;
  int rounds = 1;
};

enum class Direction { forward, backward, either };

struct FaultPlan {
  std::string kind;
  int size = 1;  ///< For drift, in tenths. For a node's crash, the downtime; 0 is for good.
  int max = 1;
  std::vector<std::string> on;
  std::string during;
  std::string task;
  Direction direction = Direction::forward;  ///< For a jump.
  bool power_loss = false;
};

struct DeploymentPlan {
  std::string kind = "single";
  int nodes = 3;
  std::string persistence = "none";
  int replicas = 1;
  bool needs_a_replica = false;  ///< min-replicas-to-write
  Span replication_lag{1, 1};
  int failover_time = 2;

  bool replicated() const { return kind == "sentinel" || kind == "cluster" || kind == "managed"; }
  bool is_redis() const { return replicated() || kind == "single" || kind == "independent"; }
};

/// Additions to the programs that mean nothing.
struct Padding {
  std::string statement;  ///< Goes beside actions, where it splits no atomic step.
  int stride = 1;         ///< Into every such place, every second one, and so on.
  bool idle_task = false;
};

struct CasePlan {
  RecipePlan recipe;
  WorkloadPlan workload;
  Padding padding;
  DeploymentPlan deployment;
  Span latency;
  std::vector<GroupPlan> groups;
  int timeout = 4;
  int resends = 0;
  int retry_delay = 1;
  bool two_keys = false;
  bool aborts_when_lost = false;
  std::vector<FaultPlan> faults;
  int recover_within = 6;
  std::string property;

  bool has_fault(std::string_view kind) const {
    return std::ranges::any_of(faults, [&](const FaultPlan& fault) { return fault.kind == kind; });
  }
};

/// The property that composed workloads declare for `check`.
inline constexpr const char* job_property = "job-is-sound";

template <class Value, class... Options>
bool is_any(const Value& value, const Options&... options) {
  return ((value == options) || ...);
}

}  // namespace locksim::test
