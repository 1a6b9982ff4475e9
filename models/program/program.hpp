#pragma once

#include <memory>
#include <set>

#include "models/program/action.hpp"
#include "models/program/counters.hpp"
#include "models/scenario/scenario.hpp"
#include "models/service/service.hpp"

namespace locksim {

/// What the Lua between two actions did, besides computing.
struct Footprint {
  bool uses_memory = false;  ///< It read or wrote `self` or `shared`.
  bool uses_ledger = false;
  std::set<std::string> checks_passed;  ///< By their properties. One that fails is an action.
};

/// What a task can read and write besides its own locals. Each starts as nil, and is nil when
/// empty.
struct Memories {
  Value client;         ///< `self` of each of the client's locks and of its workload.
  Value process;        ///< `shared`
  Value ledger;         ///< One table for the whole run, in which workloads keep score.
  Footprint footprint;  ///< Filled in by Program::advance.
};

/// The Lua programs of one scenario, as pure functions. One object serves one thread.
///
/// A continuation is a plain value that says where a task stands: its group, the methods that it is
/// in with the answers that each has had, and the action that it is about to take or is taking.
/// Continuations mean the same to every Program of the same scenario.
class Program {
 public:
  virtual ~Program() = default;

  /// The continuation of a client's main task. Like that of a started task, it has no action yet:
  /// advance it with nil.
  virtual Value entry(int group) = 0;
  /// Gives a task the answer to its action, and runs it up to its next one.
  /// Throws InputError for a mistake, and sim::CapReached for a method that goes on too long.
  virtual void advance(Value& continuation, const Value& answer, Memories& memories,
                       Oracle& oracle) = 0;
  virtual Action action_of(const Value& continuation) = 0;

  /// Where a task stands, without its values: the methods that it is in, and its action's line.
  virtual std::string place_of(const Value& continuation) = 0;
  /// The method's name, for traces.
  [[nodiscard]] virtual std::string task_name(int task) const = 0;
  /// False only if no program can touch the ledger.
  [[nodiscard]] virtual bool uses_ledger() const = 0;
  /// False only if no program can send EVALSHA or SCRIPT.
  [[nodiscard]] virtual bool uses_script_cache() const = 0;

  /// The lock server of a deployment that is not Redis.
  virtual Service& lock_service() = 0;
  /// The workload's database.
  virtual Service& database() = 0;
};

struct ProgramOptions {
  bool searching = true;  ///< Long methods and growing counters meet caps, so that a search ends.
  Counters* counters = nullptr;  ///< If they are to be forgotten.
};

std::unique_ptr<Program> make_program(const Scenario& scenario, ProgramOptions options = {});

}  // namespace locksim
