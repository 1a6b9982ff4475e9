#pragma once

#include <array>
#include <boost/container/small_vector.hpp>

#include "models/scenario/scenario.hpp"
#include "models/world/term.hpp"

// One state of the world. Its pending events are the instants that it holds. What makes two states
// differ is listed in fields.hpp; members marked "for traces" do not.

namespace locksim::world {

using sim::any_time;
using sim::no_instant;

template <class Item, std::size_t Count>
using Few = boost::container::small_vector<Item, Count>;

/// Each task has a connection of its own to each server, named by the task's lane. A connection
/// that has been closed, but still has something in flight, moves to a lane that no task uses.
using Lane = std::uint8_t;
inline constexpr Lane main_lane = 0;
inline constexpr Lane first_closed_lane = 16;

inline constexpr int nobody = -1;

struct Task {
  enum class Status : std::uint8_t {
    answered,  ///< At `due`, its program gets `answer`.
    poised,    ///< At `due`, it takes the action of its continuation.
    calling,   ///< `answer` gathers the replies.
    waiting,   ///< `due` is the time limit.
  };
  Term continuation;
  Term answer;
  Instant due = no_instant;  ///< A ready task has none while its process is paused.
  std::uint16_t name = 0;
  Lane lane = main_lane;
  Status status = Status::answered;
  std::uint8_t yes = 0;        ///< Votes so far.
  bool interruptible = false;  ///< Its answer is still on its way.
  bool paused = false;         ///< `due` ends a pause of this task alone.
};

/// A request and then its reply, or a message that goes one way.
struct Exchange {
  enum class Stage : std::uint8_t {
    request,
    close,         ///< Tells the server that the connection is gone.
    blocked,       ///< The server has not answered yet.
    replica_wait,  ///< WAIT, whose time limit is `due`.
    reply,
    push,
    failure,  ///< The client learns at `due` that the connection is broken.
    unsent,   ///< A resend that waits for a pause to end.
  };
  Term payload;
  Term request;  ///< Kept while it may be sent again.
  Term claim;
  Instant due = no_instant;  ///< None while it waits for something other than time.
  Instant deadline = no_instant;
  std::uint8_t server = 0;
  Lane lane = main_lane;
  std::uint8_t slot = 0;  ///< Its place in a pipeline.
  Stage stage = Stage::request;
  std::uint8_t resends = 0;
  std::uint8_t replicas_wanted = 0;
  bool wants_aof = false;
  bool wants_local_aof = false;
  bool awaited = false;
  bool late = false;         ///< Held up at some point, so the deadline may come first.
  bool delayed = false;      ///< A message-delay is in force.
  bool may_vanish = false;   ///< After a crash at either end, a timeout or a partition.
  bool past_cut = false;     ///< A reply that was under way when a partition began.
  bool exposed = false;      ///< A reply that was not folded, so that a fault could strike it.
  int message = -1;          ///< For traces.
  int request_message = -1;  ///< For traces.
};

/// Whom a partition cuts off is decided one link at a time, when it first matters.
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
  Term offset;             ///< From true time; nil for none.
  std::uint8_t drift = 0;  ///< 1 + the index of the fault, or 0.
};

struct Process {
  Term shared;
  Clock clock;
  Instant resume = no_instant;
  Few<int, 2> clients;
};

/// What the properties need to know about one of a client's keys.
struct Hold {
  Term claim;
  Term lease;  ///< A monotonic time, or true for a grant with no lease.
  bool granted = false;
};

enum class Access : std::uint8_t { none, read, write };

struct Client {
  Few<Task, 2> tasks;          ///< By lane.
  Few<Exchange, 5> exchanges;  ///< By lane, then oldest first.
  Term memory;
  Few<Term, 1> inbox;
  Few<Hold, 1> holds;
  int process = 0;
  bool started = false;
  Phase phase = Phase::idle;
  Access inside = Access::none;  ///< The critical section.
  std::uint8_t key = 0;          ///< That it is acquiring.
  bool queueing = false;         ///< Its next request gives it a place in the queue.
  std::uint8_t master = 0;       ///< The server that it takes for the master.
  bool connection_lost = false;  ///< That server has dropped it since its last call began.
  Cuts cuts;                     ///< From partitioned servers.
};

/// A connection that a service knows by a token.
struct Link {
  Term token;
  int client = nobody;
  Lane lane = main_lane;
};

/// A write on its way to a replica, as the data that it leaves.
struct Write {
  Term snapshot;
  Instant due = no_instant;
  int client = nobody;  ///< Who may WAIT for it.
  Lane lane = main_lane;
  bool full_sync = false;
  bool may_vanish = false;  ///< Its master has crashed.
  bool delayed = false;
  int record = -1;  ///< For traces.
};

struct Server {
  Term data;  ///< A snapshot, unless this is a master that is up.
  Few<Link, 1> links;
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
  Instant fence = no_instant;
  bool fenced = false;

  [[nodiscard]] bool serving() const { return !down && upstream == nobody; }
};

struct Waiter {
  int client = nobody;
  std::uint8_t key = 0;  ///< An index into Setup::key_names.
  bool live = true;      ///< Not since it was paused.
};

/// A number that a server gave out, which is or may become a fencing token.
struct Issue {
  int client = nobody;  ///< Nobody, once it has been handed over as a token.
  std::uint8_t key = 0;
  std::int64_t number = 0;
  int owner = nobody;  ///< For traces.
};

/// What belongs to no one actor.
struct Globals {
  std::array<std::uint8_t, 32> strikes{};  ///< For each fault.
  std::uint32_t open_faults = 0;           ///< Those that may still strike.
  Instant opening = no_instant;            ///< Until then, only clocks can be set wrong.
  Term ledger;

  std::uint8_t master = 0;
  Instant failover = no_instant;
  bool failover_overdue = false;

  Instant quiet = no_instant;
  bool probing = false;
  Few<Waiter, 1> queue;
  Few<Issue, 1> issues;

  int main_tasks = 0;
  std::uint32_t next_token = 0;
};

struct State {
  std::vector<Client> clients;
  std::vector<Process> processes;
  std::vector<Server> servers;
  Globals globals;
};

}  // namespace locksim::world
