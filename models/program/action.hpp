#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/value/value.hpp"

// The things that a client's task asks the world to do, and the answer that each gets.

namespace locksim {

/// How the replies of one call become its answer. A request that got no reply counts as
/// {err = "TIMEOUT ..."}: it may have run, may never run, or may run later.
enum class Gather : std::uint8_t {
  one,             ///< The reply.
  in_order,        ///< A pipeline: a table of the replies.
  unordered,       ///< A broadcast: a table of the replies, in an order that hides the nodes.
  majority,        ///< Waits for all. True if most are yes: not nil, 0 or an error.
  early_majority,  ///< The same, as soon as it is decided. The rest stay in flight.
  discard,         ///< Waits for all; nil.
  no_wait,         ///< Does not wait; nil.
};

enum class Target : std::uint8_t { lock_server, one_node, all_nodes, database };

/// What a client says about its progress. All are answered with nil.
enum class Report : std::uint8_t {
  queueing,   ///< `key`: the next request fixes the client's place in the queue.
  attempt,    ///< `key`: an attempt begins.
  failed,     ///< `key`: the attempt failed.
  gave_up,    ///< `key`: there will be no more attempts.
  granted,    ///< `key`; `value` is {lease = time, token = number}, each optional.
  reentered,  ///< The same for a nested acquisition.
  renewed,    ///< `key`; `value` is {lease = time}.
  lost,       ///< `key`
  enter,      ///< The critical section of every key begins; `reads` if as a reader.
  downgrade,  ///< A writer in the critical section becomes a reader.
  leave,
  releasing,  ///< `key`: its outermost release begins.
  released,   ///< Every key has been released.
  note,       ///< `value` is text for the trace.
  broke,      ///< The property called `property` is violated; `value` is a sentence that says how.
};

struct Action {
  enum class Kind : std::uint8_t {
    finish,       ///< The task is over.
    read_clock,   ///< Answer: the monotonic time, or the wall time if `wall`.
    call,         ///< Answer: see Gather.
    wait,         ///< Answer: false once `duration` is over; else true, or the message.
    signal,       ///< Ends the waits for `value` of all tasks in this process. Answer: nil.
    start_task,   ///< `task` starts from the continuation `value` after `duration`. Answer: nil.
    repeat_task,  ///< The same, in place of this task, whose connections it keeps.
    stop_task,    ///< Ends every task of this client called `task`. Answer: nil.
    has_task,     ///< Answer: whether one is running.
    clear_inbox,  ///< Drops the pushed messages that wait for this client. Answer: nil.
    report,
  };
  /// What ends a wait, besides its duration.
  enum class Until : std::uint8_t { nothing, signal, message, task_ends };

  Kind kind = Kind::finish;
  std::string source;  ///< "redlock.lua:12", for messages.
  Value value;

  bool wall = false;

  Target target = Target::lock_server;
  int node = 0;                 ///< From 0, for Target::one_node.
  std::vector<Value> requests;  ///< Several only for a pipeline. For Redis, every item is a string.
  Gather gather = Gather::one;
  std::optional<Millis> timeout;  ///< In place of `clients.timeout`; may be sim::forever.
  std::optional<int> resends;     ///< In place of `clients.resends`.
  bool same_server = false;       ///< Never move to a new master for this call.

  Until until = Until::nothing;  ///< For a signal, `value` is its name.
  std::optional<Sum> duration;   ///< The shortest; without one, the wait has no time limit.
  Millis spread = 0;             ///< How much longer it may be.
  bool measured = true;          ///< By the client's clock, so drift applies. False for work.

  int task = 0;  ///< A small number above 0 that stands for one method of one object.

  Report report = Report::note;
  int key = 0;  ///< An index into the group's keys.
  bool reads = false;
  std::string property;
};

/// The answer with which an interrupt ends a call or a wait of the main task.
inline Value interrupted_answer() { return Value().set("interrupted", Value::of_bool(true)); }

}  // namespace locksim
