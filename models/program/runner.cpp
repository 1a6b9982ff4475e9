#include "models/program/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "models/lua/library.hpp"

namespace locksim::program {
namespace {

constexpr int most_answers = 200;
constexpr std::size_t most_frames = 32;
constexpr int most_calls_between_actions = 5000;

/// Unwinds a method that has come to an action or a call.
struct Stop : std::exception {};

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

std::vector<Value> values_from(lua::Sandbox& lua, int first) {
  std::vector<Value> values;
  for (int index = first; index <= lua_gettop(lua.state()); ++index)
    values.push_back(lua.to_value(index));
  while (!values.empty() && values.back().is_nil()) values.pop_back();
  return values;
}

int push_all(lua::Sandbox& lua, const std::vector<Value>& values) {
  for (const Value& value : values) lua.push(value);
  return static_cast<int>(values.size());
}

std::string field_name(lua::Sandbox& lua) {
  if (lua_type(lua.state(), 2) != LUA_TSTRING) {
    lua.refuse(
        "the fields of self, shared and ledger have strings as names. Keep a list in a field");
  }
  return std::string(lua::text_argument(lua.state(), 2));
}

}  // namespace

Runner::Runner(Interpreter& interpreter, Vet vet)
    : lua_(interpreter.lua()), vet_(std::move(vet)), history_(lua_), memory_(lua_, history_) {
  define_natives(interpreter);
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

void Runner::advance(Continuation& continuation, const Value& answer, Memories& memories,
                     Oracle& oracle, int objects, const std::string& place) {
  const Assignment<Continuation*> running(continuation_, &continuation);
  objects_ = objects;
  std::vector<Frame>& frames = continuation.frames;
  if (!continuation.action.is_nil()) append(frames.back(), Entry::answer, answer);
  continuation.action = {};
  action_ = {};
  lua_.run(&history_, [&] {
    for (int calls = 0; !frames.empty() && continuation.action.is_nil(); ++calls) {
      if (calls == most_calls_between_actions) {
        lua_.refuse(fmt::format("`{}` goes round without waiting for anything. Add a sleep",
                                frames.back().method));
      }
      lua_settop(lua_.state(), 0);
      lua_.start_afresh(place);
      history_.rewind(frames.back(), oracle);
      memory_.begin(memories);
      run_top_frame();
    }
  });
  track_tasks(memories.client, continuation.task, action_);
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

void Runner::run_top_frame() {
  std::vector<Frame>& frames = continuation_->frames;
  Frame& frame = frames.back();
  current_object_ = frame.object;
  callee_.reset();
  push_method(frame.object, frame.method);
  try {
    lua_.call(1 + push_all(lua_, frame.arguments), LUA_MULTRET);
  } catch (const Stop&) {
    if (callee_) frames.push_back(std::move(*callee_));
    return;
  } catch (const lua::Raised& error) {
    const bool failure = is_failure(error.value);
    if (frames.size() == 1 || (!failure && frames[frames.size() - 2].object == driver_object)) {
      throw InputError(
          fmt::format("{}. Mend the cause, or catch the error with pcall", error.what()));
    }
    finish_frame(Entry::raised,
                 Value::of_items({error.value, Value::of_string(failure ? "" : error.where)}));
    return;
  }
  if (!callee_) return finish_frame(Entry::returned, Value::of_items(values_from(lua_, 1)));
  memory_.write_back();
  if (callee_->object != driver_object && callee_->method == frame.method) {
    watch_growth(Value::of_items(frame.arguments), Value::of_items(callee_->arguments),
                 lua_.where());
  }
  frame = std::move(*callee_);
}

void Runner::finish_frame(Entry kind, Value outcome) {
  if (history_.replaying()) history_.diverged();
  memory_.write_back();
  std::vector<Frame>& frames = continuation_->frames;
  frames.pop_back();
  if (!frames.empty()) append(frames.back(), kind, std::move(outcome));
}

void Runner::stop() {
  const Frame& frame = continuation_->frames.back();
  const auto answers = std::ranges::count(frame.kinds, static_cast<char>(Entry::answer)) +
                       std::ranges::count(frame.kinds, static_cast<char>(Entry::returned));
  if (answers >= most_answers || continuation_->frames.size() >= most_frames) {
    throw sim::CapReached(fmt::format(
        "{0}: `{1}` goes on for over {2} steps, or its calls nest over {3} deep. Write an endless "
        "loop as a tail call, `return self:{1}()`, or with task.every",
        lua_.where(), frame.method, most_answers, most_frames));
  }
  memory_.write_back();
  throw Stop();
}

int Runner::act(const std::function<Value()>& describe) {
  require_task();
  if (history_.replaying()) {
    const Value answer = history_.replay(Entry::answer);
    memory_.refresh();
    lua_.push(answer);
    return 1;
  }
  Value fields = describe();
  try {
    action_ = read_action(fields, continuation_->group);
    vet_(fields, action_);
  } catch (const NeedsPlainTime& error) {
    throw NeedsPlainTime(lua_.where() + ": " + error.what());
  } catch (const InputError& error) {
    lua_.refuse(error.what());
  }
  continuation_->action = std::move(fields.set("source", Value::of_string(lua_.where())));
  stop();
}

int Runner::invoke(lua_State* state) {
  require_task();
  const int object = luaL_checkint(state, 1);
  const std::string method(lua::text_argument(state, 2));
  // Level 0 is this native and level 1 is `advance`, unless Lua code waits between them.
  lua_Debug level;
  const bool tail_call = lua_getstack(state, 2, &level) == 0;
  // A frame takes copies, which its caller could tell from the tables that it passed.
  const bool may_copy = tail_call || object == driver_object || current_object_ == driver_object;
  for (int index = 3; index <= lua_gettop(state); ++index) {
    const bool table = lua_istable(state, index);
    if (lua_isfunction(state, index) ||
        (table && (!may_copy || lua_getmetatable(state, index) != 0))) {
      if (table && may_copy) lua_pop(state, 1);
      return call_inline(object, method);
    }
  }
  if (history_.replaying()) return resume_after_call();
  callee_ = Frame{object, method, values_from(lua_, 3)};
  if (!tail_call) stop();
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
  const bool raised = history_.comes_next(Entry::raised);
  const Value outcome = history_.replay(raised ? Entry::raised : Entry::returned);
  memory_.refresh();
  if (raised) throw lua::Raised(outcome.items[0], outcome.items[1].text);
  return push_all(lua_, outcome.items);
}

}  // namespace locksim::program
