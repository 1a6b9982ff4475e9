#pragma once

#include <optional>

#include "models/program/interpreter.hpp"
#include "models/program/loop_folder.hpp"
#include "models/program/open_orders.hpp"

namespace locksim::program {

/// Runs a task from one action to the next. Each method call is run on its own, from its start: a
/// Lua stack cannot be copied, but a frame's history can.
class Runner {
 public:
  /// `vet` sees each action before it is taken, and may throw InputError.
  using Vet = std::function<void(const Value& fields, const Action& action)>;

  /// Belongs inside Sandbox::run.
  Runner(Interpreter& interpreter, Counters* counters, Vet vet);

  /// `objects` is the kept table of the group's objects; `place` stands in for a line while only
  /// locksim's own code has run.
  void advance(Continuation& continuation, const Value& answer, Memories& memories, Oracle& oracle,
               int objects, const std::string& place);
  /// Takes an action for a native, and pushes the answer.
  int act(const std::function<Value()>& describe);
  /// Notes in the step's footprint that a check of this property has passed.
  void passed(const std::string& property);

 private:
  void define_natives(Interpreter& interpreter);
  void require_task() const;
  void run_to_action(TaskState& task, Oracle& oracle, const std::string& place);
  int shuffle(lua_State* state);
  void push_method(int object, const std::string& name);
  void run_top_frame(Oracle& oracle);
  Frame take_callee(Oracle& oracle);
  void blur_fields(Memories& memories, Oracle& oracle);
  std::vector<Value> values_for(int object, int first);
  int push_all(const std::vector<Value>& values);
  void write_back();
  void finish_frame(Recorded kind, Value outcome);
  int invoke(lua_State* state);
  int call_inline(int object, const std::string& method);
  int resume_after_call();
  [[noreturn]] void suspend();

  lua::Sandbox& lua_;
  Counters* counters_;
  Vet vet_;
  Journal journal_;
  MemoryView memory_;
  LoopFolder loops_;

  Continuation* continuation_ = nullptr;  ///< Null outside `advance`.
  int objects_ = LUA_NOREF;
  int current_object_ = driver_object;
  std::optional<Frame> callee_;
  Action action_;
};

}  // namespace locksim::program
