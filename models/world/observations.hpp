#pragma once

#include <functional>
#include <tuple>

#include "models/service/service.hpp"
#include "models/world/action_pattern.hpp"
#include "models/world/state.hpp"

// All that the rules tell of a run. They do not know who listens: a property's monitor, the trace
// recorder or a reduction. Each observation comes once the state has changed.

namespace locksim::world {

struct ClientChanged {
  enum class Kind : std::uint8_t {
    started,
    paused,
    resumed,
    crashed,
    task_died,
    interrupted,
    main_finished,
    main_died,
    clock_stepped,
    clock_drifts,
  };
  Kind kind;
  int client = nobody;
  std::optional<ConnectionId> task;  ///< Unless it is the whole process.
  const Fault* fault = nullptr;
  Instant until = no_instant;
  const Sum* size = nullptr;  ///< Of a clock's step.
};

/// The Lua between two actions has run.
struct CodeRan {
  const Task& task;
  Term before;  ///< Its continuation.
};

/// A program says how far it has come.
struct Reported {
  int client = nobody;
  const Task& task;
  const ActionPattern& action;
};

/// A program or a database's procedure has run `check` or `assert`.
struct Checked {
  int client = nobody;
  std::string property;
  std::optional<Term> failure;  ///< The sentence.
};

/// A call is about to be sent, as copies of `message`.
struct Calling {
  int client = nobody;
  Message& message;
};

/// A reply has been counted, and the call still waits for `outstanding` more.
struct VoteCounted {
  Task& task;
  int outstanding = 0;
};

/// Why a message never arrives, or a call fails.
enum class Loss : std::uint8_t {
  none,
  fault,
  vanished,
  server_down,
  not_a_master,
  connection_gone,
  timed_out,
  connection_broke,
};

struct MessageChanged {
  enum class Kind : std::uint8_t { sent, received, refused, held, delayed, lost, given_up };
  Kind kind;
  int client = nobody;
  Message& message;
  const Fault* fault = nullptr;
  Loss loss = Loss::none;
};

/// A message's time has come, and nothing has happened to it yet.
struct ArrivalBegan {
  int client = nobody;
  const Message& message;
};

struct ArrivalEnded {
  int client = nobody;
  ConnectionId connection = main_connection;
};

/// A connection gets another number, or with none is gone. The next under the old one is new.
struct ConnectionMoved {
  int client = nobody;
  int server = 0;
  ConnectionId from = main_connection;
  std::optional<ConnectionId> to;
};

/// A request has changed what a key stores of the grant with this claim.
struct GrantChange {
  Term key;
  Ref claim{};
  GrantEffect effect;
  int by = nobody;  ///< Whose request it was: a blocked one runs during another's.
};

/// A Reach, in the run's own terms.
struct Reached {
  Term named;
  Term changed;
  bool changed_unsigned = false;
  Few<Term, 1> published;
};

/// A server has run a request, or seen its connection close.
struct RequestRan {
  int client = nobody;
  const Message& message;
  std::optional<Term> reply;
  bool wrote = false;
  std::span<const GrantChange> grant_changes;
  const Reached& reached;
};

struct ServerChanged {
  enum class Kind : std::uint8_t {
    timer_fired,
    evicted,
    disk_fell_behind,
    crashed,
    restarted,
    stalled,
    woke,
    partitioned,
    cut_from_client,
    cut_from_server,
    cut_from_sentinels,
    healed,
    clock_stepped,
    clock_drifts,
    failover_ordered,
    promoted,
    followed,
    demoted,
    stopped_serving,
  };
  Kind kind;
  int server = 0;
  int peer = nobody;  ///< The other end of a cut, or the old or the new master.
  const Fault* fault = nullptr;
  Instant until = no_instant;
  const Sum* size = nullptr;  ///< Of a clock's step.
  bool wrote = false;
};

/// In the stream to a replica.
struct WriteChanged {
  enum class Kind : std::uint8_t { sent, delayed, applied, lost };
  Kind kind;
  int replica = 0;
  Write& write;
  const Fault* fault = nullptr;
};

struct TokenMade {
  Ref token{};
  int client = nobody;  ///< Or, with none, the server.
  int server = nobody;
};

struct FaultStruck {
  int fault = 0;
};

struct AlarmRang {};
struct EventEnded {};

// Monitors tell these two.

/// The lock has had the time to recover.
struct QuietPassed {};

struct Violated {
  using Speller = std::function<std::string(Term)>;
  int client = nobody;
  int against = nobody;
  Term key;
  /// How, if the property's name does not say it all.
  std::function<std::string(const Speller&)> describe;
};

template <class... Kinds>
class Observers {
 public:
  /// Observers are told in the order in which they were added.
  template <class Observation>
  void add(std::function<void(const Observation&)> observer) {
    std::get<List<Observation>>(lists_).push_back(std::move(observer));
  }

  template <class Observation>
  void tell(const Observation& observation) const {
    for (const auto& observer : std::get<List<Observation>>(lists_)) observer(observation);
  }

 private:
  template <class Observation>
  using List = std::vector<std::function<void(const Observation&)>>;
  std::tuple<List<Kinds>...> lists_;
};

using AllObservers =
    Observers<ClientChanged, CodeRan, Reported, Checked, Calling, VoteCounted, MessageChanged,
              ArrivalBegan, ArrivalEnded, ConnectionMoved, RequestRan, ServerChanged, WriteChanged,
              TokenMade, FaultStruck, AlarmRang, EventEnded, QuietPassed, Violated>;

}  // namespace locksim::world
