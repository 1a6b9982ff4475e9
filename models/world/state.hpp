#pragma once

#include <array>
#include <boost/container/small_vector.hpp>

#include "models/scenario/scenario.hpp"
#include "models/world/terms/term.hpp"

// One state of the world. Its pending events are the instants that it holds. A search compares the
// members that encoding/fields.hpp lists, which leaves out those marked "for traces". The reference
// explorer finds the instants by their type, so no other member may be a std::uint32_t.

namespace locksim::world {

using sim::any_time;
using sim::no_instant;

template <class Item, std::size_t Count>
using Few = boost::container::small_vector<Item, Count>;

template <class Items, class Test>
void remove_where(Items& items, const Test& test) {
  items.erase(std::remove_if(items.begin(), items.end(), test), items.end());
}

/// Each task has one connection to each server, and this number names them all, and so the task.
/// A connection that is closed with something still in flight gets a number that no task has.
using ConnectionId = std::uint8_t;
inline constexpr ConnectionId main_connection = 0;
inline constexpr ConnectionId first_closed_connection = 16;

inline constexpr int nobody = -1;

/// A set of the scenario's faults, by index.
using FaultSet = std::uint64_t;

/// Something that an observer remembers. The rules keep it with the state, and never read it.
struct Fact {
  std::uint8_t kind = 0;  ///< The observer's own.
  std::uint8_t key = 0;
  Term value;
  std::int64_t number = 0;
  int client = nobody;
  int witness = nobody;  ///< For traces: a client that no longer tells states apart.
};

struct Task {
  enum class Status : std::uint8_t {
    answered,  ///< At `due`, its program gets `answer`.
    poised,    ///< At `due`, it takes the action of its continuation.
    calling,   ///< `answer` gathers the replies.
    waiting,   ///< `due` is the time limit.
  };
  Term continuation;
  Term answer;
  Instant due = no_instant;
  Instant resume = no_instant;  ///< The end of a pause that began while it was not acting.
  std::uint16_t name = 0;
  ConnectionId connection = main_connection;
  Status status = Status::answered;
  std::uint8_t yes = 0;        ///< Votes so far.
  bool interruptible = false;  ///< Its answer is still on its way.
  bool paused = false;         ///< `due` ends a pause of this task alone.

  [[nodiscard]] bool is_main() const { return connection == main_connection; }
  [[nodiscard]] bool is_blocked() const {
    return status == Status::calling || status == Status::waiting;
  }
  [[nodiscard]] bool is_paused() const { return paused || resume != no_instant; }
  /// Only a pause of its process keeps it from running.
  [[nodiscard]] bool is_ready() const {
    return due == no_instant && resume == no_instant && !is_blocked();
  }
};

/// A request and then its reply, or a message that goes one way.
struct Message {
  enum class Stage : std::uint8_t {
    request,
    close,         ///< Tells the server that the connection is gone.
    blocked,       ///< The server has not answered yet.
    replica_wait,  ///< WAIT, whose time limit is `due`.
    reply,
    push,
    failure,  ///< The client learns at `due` that the connection is broken.
    unsent,   ///< A request that is to be sent again.
  };
  Term payload;
  Term request;              ///< Kept while it may be sent again.
  Term claim;                ///< Set by an observer: a Claimant.
  Instant due = no_instant;  ///< None while it waits for something other than time.
  Instant deadline = no_instant;
  std::uint8_t server = 0;
  ConnectionId connection = main_connection;
  std::uint8_t slot = 0;  ///< Its place in a pipeline.
  Stage stage = Stage::request;
  std::uint8_t resends = 0;
  std::uint8_t replicas_wanted = 0;
  bool wants_aof = false;
  bool wants_local_aof = false;
  bool awaited = false;
  bool late = false;        ///< Held up at some point, so the deadline may come first.
  bool delayed = false;     ///< A message-delay is in force.
  bool may_vanish = false;  ///< After a crash at either end, a timeout or a partition.
  bool past_cut = false;    ///< A reply that was under way when a partition began.
  bool marked = false;      ///< Set and read by a shortcut, never by the rules.
  bool repeats = false;     ///< Likewise.
  int number = -1;          ///< For traces.
  int request_number = -1;  ///< For traces.

  [[nodiscard]] bool is_inbound() const { return stage == Stage::request || stage == Stage::close; }
  [[nodiscard]] bool is_at_server() const {
    return stage == Stage::blocked || stage == Stage::replica_wait;
  }
  [[nodiscard]] bool is_travelling() const {
    return is_inbound() || stage == Stage::reply || stage == Stage::push;
  }
  [[nodiscard]] bool shares_connection(const Message& other) const {
    return server == other.server && connection == other.connection;
  }
};

/// Whom a partition cuts off.
struct Cuts {
  std::uint16_t decided = 0;  ///< A bit for each server.
  std::uint16_t cut = 0;
  [[nodiscard]] bool is_decided(int peer) const { return (decided >> peer & 1U) != 0; }
  [[nodiscard]] bool is_cut(int peer) const { return (cut >> peer & 1U) != 0; }
  void decide(int peer, bool cut_off) {
    decided |= 1U << peer;
    if (cut_off) cut |= 1U << peer;
  }
  void forget(int peer) {
    decided &= ~(1U << peer);
    cut &= ~(1U << peer);
  }
};

struct Clock {
  Term offset;             ///< Of the wall clock from true time; nil for none.
  std::uint8_t drift = 0;  ///< 1 + the index of the fault, or 0.
};

struct Process {
  Term shared;
  Clock clock;
  Term origin;  ///< Of its monotonic clock, once that has been read.
  Instant resume = no_instant;
  Few<int, 2> clients;
};

enum class Access : std::uint8_t { none, read, write };

struct Client {
  Few<Task, 2> tasks;        ///< By connection.
  Few<Message, 5> messages;  ///< By connection, then oldest first.
  Term memory;
  Few<Term, 1> inbox;
  Few<Fact, 1> facts;
  int process = 0;
  bool started = false;
  Phase phase = Phase::idle;
  Access inside = Access::none;  ///< The critical section.
  std::uint8_t key = 0;          ///< Which of its keys it is acquiring.
  std::uint8_t master = 0;       ///< The server that it takes for the master.
  bool connection_lost = false;  ///< That server has dropped it since its last call began.
  Cuts cuts;                     ///< From partitioned servers.

  [[nodiscard]] const Task* task(ConnectionId connection) const {
    for (const Task& other : tasks) {
      if (other.connection == connection) return &other;
    }
    return nullptr;
  }
  Task* task(ConnectionId connection) {
    return const_cast<Task*>(std::as_const(*this).task(connection));
  }
};

/// A connection for which a service keeps something, under a token.
struct KnownConnection {
  Term token;
  int client = nobody;
  ConnectionId connection = main_connection;
};

/// A write on its way to a replica, as the data that it leaves.
struct Write {
  Term snapshot;
  Instant due = no_instant;
  int client = nobody;  ///< Who may WAIT for it.
  ConnectionId connection = main_connection;
  bool full_sync = false;
  bool may_vanish = false;  ///< Its master has crashed.
  bool delayed = false;
  int record = -1;  ///< For traces.
};

/// As Server::missed: a replica that needs all its master's data.
inline constexpr std::uint8_t missed_everything = UINT8_MAX;

struct Server {
  Term data;  ///< A snapshot, unless this is a master that is up.
  Few<KnownConnection, 1> known_connections;
  Clock clock;

  bool down = false;
  Instant restart = no_instant;
  Instant stall_end = no_instant;
  Instant heal = no_instant;

  bool disk_behind = false;  ///< A crash goes back to `disk`.
  bool lost_writes = false;  ///< For traces: the last crash did.
  Term disk;
  Instant fsync = no_instant;

  int upstream = nobody;  ///< The master that a replica follows.
  Few<Write, 1> stream;
  std::uint8_t missed = 0;  ///< Writes that it will never get.
  Cuts cuts;                ///< By its own partition, from other servers and from the Sentinels.
  Instant silent_since = no_instant;  ///< Kept only for min-replicas-to-write.
  Instant follow = no_instant;
  Instant demotion = no_instant;
  Instant stop_serving = no_instant;
  bool stopped_serving = false;  ///< A cluster master that has been cut off for too long.

  [[nodiscard]] bool is_running() const { return !down && stall_end == no_instant; }
  [[nodiscard]] bool is_live_master() const { return !down && upstream == nobody; }
};

/// What belongs to no one actor.
struct Globals {
  std::array<std::uint8_t, 32> strikes{};  ///< For each fault.
  bool faults_over = false;                ///< None may strike any more.
  FaultSet open_faults = 0;                ///< Those that may still strike.
  Instant opening = no_instant;            ///< Until then, only clocks can be set wrong.
  Term ledger;

  std::uint8_t master = 0;
  Instant failover = no_instant;
  bool failover_overdue = false;

  Instant alarm = no_instant;  ///< Set by an observer, which is told when it rings.
  Few<Fact, 1> facts;

  int main_tasks = 0;
  int next_token = 0;
};

struct State {
  std::vector<Client> clients;
  std::vector<Process> processes;
  std::vector<Server> servers;
  Globals globals;
};

}  // namespace locksim::world
