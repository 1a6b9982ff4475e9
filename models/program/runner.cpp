#include "models/program/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "models/lua/library.hpp"
#include "models/program/kept_tables.hpp"

namespace locksim::program {
namespace {

constexpr int most_calls_between_actions = 5000;

/// Unwinds a method that has come to an action or a call, or whose history has been folded.
struct Suspension : std::exception {};

/// Sets a variable for as long as it lives.
template <class Type>
class Assignment {
 public:
  Assignment(Type& variable, Type value)
      : variable_(variable), old_(std::exchange(variable, value)) {}
  Assignment(const Assignment&) = delete;
  Assignment& operator=(const Assignment&) = delete;
  ~Assignment() { variable_ = old_; }

 private:
  Type& variable_;
  Type old_;
};

/// An error that a correct program can meet, as against a mistake in the program.
bool is_failure(const Value& error) {
  const Value& text = error["err"];
  if (text.kind != Value::Kind::string) return false;
  const std::string_view code = std::string_view(text.text).substr(0, text.text.find(' '));
  return code != "ERR" && code != "WRONGTYPE" && code != "CROSSSLOT";
}

std::string field_name(lua::Sandbox& lua) {
  if (lua_type(lua.state(), 2) != LUA_TSTRING) {
    lua.refuse(
        "the fields of self, shared and ledger have strings as names. Keep a list in a field");
  }
  std::string name(lua::text_argument(lua.state(), 2));
  // Fields are found by their text, in which two equal times may have different marks.
  if (has_time(name)) lua.refuse_time("naming a field of self, shared or ledger after a time");
  return name;
}

}  // namespace

Runner::Runner(Interpreter& interpreter, Counters* counters, Vet vet)
    : lua_(interpreter.lua()),
      counters_(counters),
      vet_(std::move(vet)),
      journal_(lua_),
      memory_(lua_, journal_),
      loops_(lua_, journal_, memory_) {
  define_natives(interpreter);
  lua_.on_loop = [this](int loop) {
    if (continuation_ != nullptr && loops_.on_loop(loop)) suspend();
  };
}

void Runner::define_natives(Interpreter& interpreter) {
  interpreter.define("act",
                     [this](lua_State*) { return act([this] { return lua_.to_value(1); }); });
  interpreter.define("invoke", [this](lua_State* state) { return invoke(state); });
  interpreter.define("current", [this](lua_State* state) {
    require_task();
    lua_.push_kept(objects_);
    lua_rawgeti(state, -1, current_object_);
    return 1;
  });
  interpreter.define("read", [this](lua_State* state) {
    require_task();
    memory_.push_field(luaL_checkint(state, 1), field_name(lua_));
    return 1;
  });
  interpreter.define("write", [this](lua_State* state) {
    require_task();
    memory_.set_field(luaL_checkint(state, 1), field_name(lua_));
    return 0;
  });
  interpreter.define("shuffle", [this](lua_State* state) { return shuffle(state); });
  interpreter.define("is_failure", [this](lua_State* state) {
    lua_pushboolean(state, static_cast<int>(is_failure(lua_.to_value(1))));
    return 1;
  });
}

void Runner::require_task() const {
  if (continuation_ == nullptr) {
    lua_.refuse("only a client can do this. A database's procedure runs in one step, on `self`");
  }
}

void Runner::passed(const std::string& property) {
  // A database's `holdings` runs outside any step, to draw a trace.
  if (continuation_ != nullptr) memory_.footprint().checks_passed.insert(property);
}

void Runner::advance(Continuation& continuation, const Value& answer, Memories& memories,
                     Oracle& oracle, int objects, const std::string& place) {
  objects_ = objects;
  if (!continuation.action.is_nil()) append(continuation.frames.back(), Recorded::answer, answer);
  continuation.action = {};
  memories.footprint = {};
  TaskState task{std::move(continuation), std::move(memories)};
  step_in_any_order(task, oracle,
                    [&](TaskState& tried, Oracle& asked) { run_to_action(tried, asked, place); });
  continuation = std::move(task.continuation);
  memories = std::move(task.memories);
}

void Runner::run_to_action(TaskState& task, Oracle& oracle, const std::string& place) {
  Continuation& continuation = task.continuation;
  Memories& memories = task.memories;
  std::vector<Frame>& frames = continuation.frames;
  const Assignment<Continuation*> running(continuation_, &continuation);
  action_ = {};
  lua_.run(&journal_, [&] {
    for (int calls = 0; !frames.empty() && continuation.action.is_nil(); ++calls) {
      if (calls == most_calls_between_actions) {
        lua_.refuse(fmt::format("`{}` goes round without waiting for anything. Add a sleep",
                                frames.back().method));
      }
      lua_settop(lua_.state(), 0);
      lua_.start_afresh(place);
      journal_.rewind(frames.back(), oracle);
      memory_.begin(memories);
      loops_.begin();
      run_top_frame(oracle);
    }
  });
  track_tasks(memories.client, continuation.task, action_);
  if (counters_ != nullptr) blur_fields(memories, oracle);
}

void Runner::blur_fields(Memories& memories, Oracle& oracle) {
  counters_->blur_fields(memories.process, "shared", oracle);
  for (auto& [object, memory] : memories.client.fields) {
    if (object.text != task_counts) counters_->blur_fields(memory, encode(object), oracle);
  }
}

// A frame's history fits only the arguments that it began with, so they can change only now.
Frame Runner::take_callee(Oracle& oracle) {
  Frame callee = std::move(callee_).value();
  for (std::size_t i = 0; counters_ != nullptr && i < callee.arguments.size(); ++i) {
    counters_->blur(callee.arguments[i], fmt::format("{}:{}:{}", callee.object, callee.method, i),
                    oracle);
  }
  return callee;
}

/// Pushes the function and its `self`.
void Runner::push_method(int object, const std::string& name) {
  lua_State* state = lua_.state();
  lua_.push_kept(objects_);
  lua_rawgeti(state, -1, object);
  lua_getfield(state, -1, "class");
  lua_pushlstring(state, name.data(), name.size());
  lua_rawget(state, -2);
  lua_replace(state, -4);
  lua_getfield(state, -2, "self");
  lua_replace(state, -3);
  lua_pop(state, 1);
}

void Runner::run_top_frame(Oracle& oracle) {
  std::vector<Frame>& frames = continuation_->frames;
  Frame& frame = frames.back();
  current_object_ = frame.object;
  callee_.reset();
  push_method(frame.object, frame.method);
  try {
    lua_.call(1 + push_all(frame.arguments), LUA_MULTRET);
  } catch (const Suspension&) {
    if (callee_) frames.push_back(take_callee(oracle));
    return;
  } catch (const lua::Raised& error) {
    const bool failure = is_failure(error.value);
    if (frames.size() == 1 || (!failure && frames[frames.size() - 2].object == driver_object)) {
      throw InputError(
          fmt::format("{}. Mend the cause, or catch the error with pcall", error.what()));
    }
    finish_frame(Recorded::raised,
                 Value::of_items({error.value, Value::of_string(failure ? "" : error.where)}));
    return;
  }
  if (!callee_) {
    const int caller = frames.size() > 1 ? frames[frames.size() - 2].object : driver_object;
    return finish_frame(Recorded::returned, Value::of_items(values_for(caller, 1)));
  }
  write_back();
  if (callee_->object != driver_object && callee_->method == frame.method) {
    journal_.watch_growth(Value::of_items(frame.arguments), Value::of_items(callee_->arguments));
  }
  frame = take_callee(oracle);
}

/// The values on the stack from `first` on, as they pass to a method of this object.
std::vector<Value> Runner::values_for(int object, int first) {
  KeptTables kept(lua_, memory_);
  std::vector<Value> values;
  for (int index = first; index <= lua_gettop(lua_.state()); ++index) {
    // The driver only reads what it is given.
    values.push_back(object == driver_object ? lua_.to_value(index) : kept.to_passed(index));
  }
  while (!values.empty() && values.back().is_nil()) values.pop_back();
  return values;
}

int Runner::push_all(const std::vector<Value>& values) {
  for (const Value& value : values) push_passed(lua_, memory_, value);
  return static_cast<int>(values.size());
}

void Runner::write_back() {
  memory_.write_back();
  KeptTables(lua_, memory_).require_unshared();
}

void Runner::finish_frame(Recorded kind, Value outcome) {
  if (journal_.replaying()) journal_.diverged();
  write_back();
  std::vector<Frame>& frames = continuation_->frames;
  frames.pop_back();
  if (!frames.empty()) append(frames.back(), kind, std::move(outcome));
}

void Runner::suspend() {
  journal_.require_room(continuation_->frames);
  write_back();
  throw Suspension();
}

int Runner::act(const std::function<Value()>& describe) {
  require_task();
  if (journal_.replaying()) {
    const Value answer = journal_.replay(Recorded::answer);
    memory_.refresh();
    lua_.renew_budget();
    lua_.push(answer);
    return 1;
  }
  Value fields = describe();
  lua_.with_line([&] {
    action_ = read_action(fields, continuation_->group);
    vet_(fields, action_);
  });
  continuation_->action = std::move(fields.set("source", Value::of_string(lua_.where())));
  suspend();
}

/// Returns the items of a list in any order.
int Runner::shuffle(lua_State* state) {
  std::vector<std::string> names;
  for (int place = 1; std::cmp_less_equal(place, lua_objlen(state, 1)); ++place) {
    lua_rawgeti(state, 1, place);
    names.push_back(lua_.is_length(-1) ? "a length" : encode(lua_.to_value(-1)));
    lua_pop(state, 1);
  }
  lua_newtable(state);
  int place = 0;
  for (const std::size_t index : lua_.pick_order(names)) {
    lua_rawgeti(state, 1, static_cast<int>(index) + 1);
    lua_rawseti(state, -2, ++place);
  }
  return 1;
}

int Runner::invoke(lua_State* state) {
  require_task();
  const int object = luaL_checkint(state, 1);
  const std::string method(lua::text_argument(state, 2));
  // After a tail call, the stack holds only this native and the one that began the run.
  lua_Debug level;
  const bool tail_call = lua_getstack(state, 2, &level) == 0;
  // A new frame gets copies of its tables. A caller that goes on afterwards would miss what the
  // method did to them, so such a call runs inside the caller's frame.
  const bool may_copy = tail_call || object == driver_object || current_object_ == driver_object;
  for (int index = 3; index <= lua_gettop(state); ++index) {
    const bool table = lua_istable(state, index);
    if (lua_isfunction(state, index) ||
        (table && (!may_copy || lua_getmetatable(state, index) != 0))) {
      if (table && may_copy) lua_pop(state, 1);
      return call_inline(object, method);
    }
  }
  if (journal_.replaying()) return resume_after_call();
  callee_ = Frame{object, method, values_for(object, 3)};
  if (!tail_call) suspend();
  return 0;
}

int Runner::call_inline(int object, const std::string& method) {
  lua_State* state = lua_.state();
  const Assignment<int> entered(current_object_, object);
  push_method(object, method);
  lua_replace(state, 2);
  lua_replace(state, 1);
  lua_.call(lua_gettop(state) - 1, LUA_MULTRET);
  return lua_gettop(state);
}

int Runner::resume_after_call() {
  const bool raised = journal_.comes_next(Recorded::raised);
  const Value outcome = journal_.replay(raised ? Recorded::raised : Recorded::returned);
  memory_.refresh();
  if (!lua_.searching) lua_.renew_budget();
  if (raised) throw lua::Raised(outcome.items[0], outcome.items[1].text);
  return push_all(outcome.items);
}

}  // namespace locksim::program
