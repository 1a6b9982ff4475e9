#include "models/lua/sandbox.hpp"

#include <fmt/format.h>

#include <numeric>
#include <utility>

#include "models/lua/library.hpp"
#include "models/lua/rewriting.hpp"
#include "models/value/any_order.hpp"

namespace locksim::lua {
namespace {

constexpr int instructions_per_charge = 100;
constexpr char library_prefix = '=';
constexpr int spare_stack = 4 * most_nesting;

std::string describe_error(const Value& value, const std::string& where) {
  const Value& text = value.kind == Value::Kind::table ? value["err"] : value;
  if (text.kind != Value::Kind::string) return where + ": an error was raised and not caught";
  return text.text.starts_with(where) ? text.text : where + ": " + text.text;
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace

Raised::Raised(Value raised, std::string place)
    : InputError(describe_error(raised, place)),
      value(std::move(raised)),
      where(std::move(place)) {}

class Sandbox::OracleWithLine : public Oracle {
 public:
  explicit OracleWithLine(Sandbox& lua) : lua_(lua) {}

  bool at_most_zero(const Sum& sum) override { return ask(&Oracle::at_most_zero, sum); }
  int choose(int options) override { return ask(&Oracle::choose, options); }
  int choose_order(int options) override { return ask(&Oracle::choose_order, options); }
  std::string fresh_token() override { return ask(&Oracle::fresh_token); }
  Sum remainder(const Sum& sum, Millis modulus) override {
    return ask(&Oracle::remainder, sum, modulus);
  }

 private:
  template <class Answer, class... Parameters, class... Arguments>
  Answer ask(Answer (Oracle::*question)(Parameters...), const Arguments&... arguments) {
    if (lua_.oracle_ == nullptr) lua_.refuse("times and choices belong inside a method");
    return lua_.with_line([&] { return (lua_.oracle_->*question)(arguments...); });
  }

  Sandbox& lua_;
};

Sandbox::Sandbox()
    : state_(lua_newstate(Budget::allocate, &budget_), lua_close),
      oracle_with_line_(std::make_unique<OracleWithLine>(*this)) {
  if (!state_) throw std::bad_alloc();
  luaJIT_setmode(state(), 0, LUAJIT_MODE_ENGINE | LUAJIT_MODE_OFF);
  run(nullptr, [this] {
    open_globals();
    open_unknowns();
    open_hooks();
  });
}

void Sandbox::open_globals() {
  struct Library {
    const char* name;
    lua_CFunction standard;
    void (*adapt)(Sandbox&);
  };
  lua_State* lua = state();
  lua_pushcfunction(lua, luaopen_base);
  lua_call(lua, 0, 0);
  lua_pushvalue(lua, LUA_GLOBALSINDEX);
  open_base(*this);
  globals_ = keep();
  for (const Library& library :
       {Library{"string", luaopen_string, open_string}, Library{"table", luaopen_table, open_table},
        Library{"math", luaopen_math, open_math}, Library{"bit", luaopen_bit, open_bit}}) {
    lua_pushcfunction(lua, library.standard);
    lua_call(lua, 0, 1);
    library.adapt(*this);
    freeze();
    set_global(library.name);
  }

  push_kept(globals_);
  lua_newtable(lua);
  set_function("__index", [this](lua_State*) -> int {
    refuse(fmt::format("there is no global called '{}'. Check the spelling, or make it `local`",
                       to_string(2).value_or("?")));
  });
  lua_setmetatable(lua, -2);
  freeze();
  environment_ = keep();
}

// The allocator's data is the only pointer that a hook can reach without a table look-up.
Sandbox& Sandbox::of(lua_State* state) {
  void* budget = nullptr;
  lua_getallocf(state, &budget);
  return *static_cast<OwnedBudget*>(static_cast<Budget*>(budget))->owner;
}

void Sandbox::run(Oracle* oracle, const std::function<void()>& body) {
  oracle_ = oracle;
  budget_.renew();
  depth_ = 0;
  within_handler_ = std::current_exception() != nullptr;
  lua_settop(state(), 0);
  // LuaJIT does not collect when an allocation fails, so one run's garbage could fail the next.
  if (lua_gc(state(), LUA_GCCOUNT, 0) > static_cast<int>(most_memory >> 12)) {
    lua_gc(state(), LUA_GCCOLLECT, 0);
  }
  lua_sethook(state(), on_hook, LUA_MASKCOUNT | LUA_MASKLINE, instructions_per_charge);
  Native native = [&](lua_State* lua) {
    luaL_checkstack(lua, spare_stack, nullptr);
    start_afresh("Lua");
    body();
    return 0;
  };
  const auto enter = [](lua_State* lua) {
    const auto* entered = static_cast<Native*>(lua_touserdata(lua, 1));
    lua_pop(lua, 1);
    return of(lua).shielded(*entered);
  };
  if (const int status = lua_cpcall(state(), enter, &native)) throw_failure(status);
}

// LuaJIT would swallow a C++ exception, so it crosses Lua's frames as a Lua error, and `call`
// throws it again on the other side.
int Sandbox::shielded(const Native& native) {
  const auto attempt = [&]() -> int {
    try {
      return native(state());
    } catch (const std::exception&) {
      passing_ = std::current_exception();
      return 0;
    }
  };
  int results = 0;
  if (within_handler_) {
    // `catch (...)` also meets Lua's own errors, and the C++ runtime cannot stack those on an
    // exception that is being handled.
    results = attempt();
  } else {
    try {
      results = attempt();
    } catch (...) {
      if (!std::current_exception()) throw;
      passing_ = std::current_exception();
    }
  }
  if (!passing_) return results;
  lua_settop(state(), 0);
  lua_pushnil(state());
  return lua_error(state());
}

int Sandbox::enter_native(lua_State* state) {
  return of(state).shielded(*static_cast<Native*>(lua_touserdata(state, lua_upvalueindex(1))));
}

void Sandbox::on_hook(lua_State* state, lua_Debug* event) {
  Sandbox& lua = of(state);
  if (event->event == LUA_HOOKLINE) {
    // The line is noted as it runs, because after a tail call it is no longer on the stack.
    lua_getinfo(state, "S", event);
    if (event->source[0] == library_prefix) return;
    lua.line_ = event->currentline;
    if (event->source != lua.chunk_) lua.file_ = event->source + 1;
    lua.chunk_ = event->source;
    return;
  }
  try {
    lua.spend(instructions_per_charge);
    return;
  } catch (const InputError&) {
    lua.passing_ = std::current_exception();
  }
  lua_pushnil(state);
  lua_error(state);
}

void Sandbox::spend(double instructions) {
  if (const auto limit = budget_.spend(instructions)) {
    refuse(fmt::format("one step takes over {}. Look for a loop that does not end", *limit));
  }
}

void Sandbox::throw_failure(int status) {
  std::string message = lua_type(state(), -1) == LUA_TSTRING ? lua_tostring(state(), -1) : "";
  lua_pop(state(), 1);
  if (passing_) std::rethrow_exception(std::exchange(passing_, nullptr));
  if (status == LUA_ERRMEM) {
    refuse(fmt::format(
        "Lua needs over {} MiB of memory, or over {} MiB for one string or table. Keep less data",
        most_memory >> 20, largest_object >> 20));
  }
  if (contains(message, "'for' ") || contains(message, "got cdata")) {
    // The message does not say which value it was, and the newest is the likeliest.
    const auto* length = unknowns_.empty() ? nullptr : std::get_if<Length>(&unknowns_.back());
    if (length != nullptr) refuse_length(*length);
    if (!unknowns_.empty() && std::holds_alternative<Fragment>(unknowns_.back())) {
      refuse_fragment(std::get<Fragment>(unknowns_.back()));
    }
    if (!unknowns_.empty() || !spelled_times_.empty()) {
      refuse_time(contains(message, "'for' ") ? "counting up to a time in a `for` loop"
                                              : "passing a time to this function");
    }
  }
  const std::string place = fmt::format(":{}: ", line_);
  if (const std::size_t end = message.find(place); end != std::string::npos) {
    message.erase(0, end + place.size());
  }
  refuse(message);
}

std::vector<std::size_t> Sandbox::pick_order(const std::vector<std::string>& names) {
  if (oracle_ != nullptr)
    return with_line([&] { return locksim::pick_order(names, *oracle_, searching); });
  std::vector<std::size_t> unchanged(names.size());
  std::iota(unchanged.begin(), unchanged.end(), 0);
  return unchanged;
}

void Sandbox::start_afresh(const std::string& file, int line) {
  forget_unknowns();
  for (int* table : {&key_orders_, &kept_for_run_}) {
    luaL_unref(state(), LUA_REGISTRYINDEX, *table);
    lua_newtable(state());
    *table = keep();
  }
  chunk_ = nullptr;
  file_ = file;
  line_ = line;
}

void Sandbox::load(const std::string& name, std::string_view source) {
  // Compiled as written first, so that a syntax error quotes the user's own text.
  load_chunk('@' + name, source);
  lua_pop(state(), 1);
  load_chunk('@' + name, with_hooks(name, source));
}

void Sandbox::load_library(const std::string& name, std::string_view source) {
  load_chunk(library_prefix + name, source);
}

void Sandbox::load_chunk(const std::string& chunk, std::string_view source) {
  const int status = luaL_loadbufferx(state(), source.data(), source.size(), chunk.c_str(), "t");
  if (status != 0) {
    const std::string name = chunk.substr(1);
    const std::string message = lua_tostring(state(), -1);
    lua_pop(state(), 1);
    throw InputError(contains(message, name + ":") ? message : name + ": " + message);
  }
  push_kept(environment_);
  lua_setfenv(state(), -2);
}

void Sandbox::call(int arguments, int results) {
  // LuaJIT does not watch the C stack.
  if (depth_ >= most_nesting) {
    lua_pop(state(), arguments + 1);
    refuse(fmt::format("calls nest over {} deep. Look for endless recursion", most_nesting));
  }
  ++depth_;
  const int status = lua_pcall(state(), arguments, results, 0);
  --depth_;
  if (status != 0) throw_failure(status);
}

void Sandbox::push_function(Native native) {
  lua_pushlightuserdata(state(), &natives_.emplace_back(std::move(native)));
  lua_pushcclosure(state(), enter_native, 1);
}

void Sandbox::set_function(const char* name, Native native) {
  push_function(std::move(native));
  lua_setfield(state(), -2, name);
}

void Sandbox::set_global(const char* name) {
  push_kept(globals_);
  lua_insert(state(), -2);
  lua_setfield(state(), -2, name);
  lua_pop(state(), 1);
}

void Sandbox::push_global(const char* name) {
  push_kept(globals_);
  lua_getfield(state(), -1, name);
  lua_remove(state(), -2);
}

void Sandbox::freeze() {
  lua_State* lua = state();
  lua_newtable(lua);
  lua_createtable(lua, 0, 3);
  lua_pushvalue(lua, -3);
  lua_setfield(lua, -2, "__index");
  lua_pushliteral(lua, "read-only");
  lua_setfield(lua, -2, "__metatable");
  lua_pushcfunction(lua, [](lua_State* caller) {
    Sandbox& sandbox = of(caller);
    return sandbox.shielded([&](lua_State*) -> int {
      sandbox.refuse(fmt::format(
          "'{}' cannot be set: globals and libraries are read-only. Declare it `local`, or keep "
          "it in `self` if a recipe must remember it",
          sandbox.to_string(2).value_or("?")));
    });
  });
  lua_setfield(lua, -2, "__newindex");
  lua_setmetatable(lua, -2);
  lua_remove(lua, -2);
}

int Sandbox::keep() { return luaL_ref(state(), LUA_REGISTRYINDEX); }
void Sandbox::push_kept(int reference) { lua_rawgeti(state(), LUA_REGISTRYINDEX, reference); }

void Sandbox::keep_for_run() {
  if (lua_topointer(state(), -1) == nullptr) return;
  push_kept(kept_for_run_);
  lua_pushvalue(state(), -2);
  lua_pushboolean(state(), 1);
  lua_rawset(state(), -3);
  lua_pop(state(), 1);
}

std::string Sandbox::where() const {
  return line_ == 0 ? file_ : fmt::format("{}:{}", file_, line_);
}

std::string Sandbox::at_line(const std::string& message) const {
  const std::string place = where() + ": ";
  return message.starts_with(place) ? message : place + message;
}

void Sandbox::raise(Value value) const { throw Raised(std::move(value), where()); }

void Sandbox::refuse(std::string_view mistake) const {
  throw InputError(fmt::format("{}: {}", where(), mistake));
}

void Sandbox::refuse_time(std::string_view use) const {
  throw NeedsPlainTime(fmt::format(
      "{}: {} cannot be checked for every timing. Add, subtract, scale and compare times only, or "
      "use `locksim simulate`, where they are plain numbers",
      where(), use));
}

void Sandbox::refuse_spelling(std::string_view text, std::string_view use) const {
  with_line([&] { locksim::refuse_spelling(text, use); });
  std::terminate();
}

void Sandbox::refuse_fragment(const Fragment& fragment) {
  std::tie(file_, line_) = fragment.place;
  refuse_spelling(fragment.within, "cutting this string here");
}

void Sandbox::refuse_length(const Length& length) const {
  std::string marks;
  for (const auto& entry : length.marks) marks += entry.first;
  refuse_spelling(marks, "this use of a string's length, or of a position in it,");
}

}  // namespace locksim::lua
