#include "models/redis/script_engine.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nettle/sha1.h>

#include <array>
#include <cmath>
#include <map>

#include "models/lua/library.hpp"
#include "models/redis/command.hpp"

namespace locksim::redis {
namespace {

/// A program that pastes tokens into its scripts makes new ones without end.
constexpr std::size_t most_compiled_scripts = 500;
/// What a command costs in the sandbox's budget, which so limits both time and data.
constexpr double instructions_per_command = 200;
constexpr double instructions_per_byte = 0.25;

bool is_string(const Value& value) { return value.kind == Value::Kind::string; }

/// What `redis.error_reply` makes of its argument: an error always starts with a code.
Value coded_error(std::string text) {
  if (text.starts_with('-')) text.erase(0, 1);
  return Value::error(text.find(' ') == std::string::npos ? "ERR " + text : text);
}

}  // namespace

std::string sha1(const std::string& text) {
  sha1_ctx context{};
  std::array<std::uint8_t, SHA1_DIGEST_SIZE> digest{};
  sha1_init(&context);
  sha1_update(&context, text.size(), reinterpret_cast<const std::uint8_t*>(text.data()));
  sha1_digest(&context, digest.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

class ScriptEngine::Interpreter {
 public:
  Interpreter() {
    lua_.run(nullptr, [this] {
      open_redis();
      adapt_pcall();
      for (const char* library : {"cjson", "cmsgpack", "struct", "coroutine", "os"}) {
        lua_newtable(lua_.state());
        publish(library);
      }
    });
  }

  [[nodiscard]] bool is_full() const { return compiled_.size() >= most_compiled_scripts; }

  int compile(const std::string& source) {
    if (!compiled_.contains(source)) {
      if (source.starts_with('#')) {
        throw InputError("a script's #!lua line and its flags are not modelled. Remove that line");
      }
      try {
        lua_.run(nullptr, [&] {
          lua_.load("user_script", source);
          compiled_[source] = lua_.keep();
        });
      } catch (const InputError&) {
        if (has_time(source))
          throw NeedsPlainTime("a time is pasted into a script. Pass it in ARGV");
        throw;
      }
    }
    return compiled_.at(source);
  }

  Value evaluate(Call& call, const std::string& source, const Value& keys, const Value& arguments) {
    const int script = compile(source);
    call_ = &call;
    lua_.searching = call.options.cap_counters;
    Value reply;
    try {
      lua_.run(&call.host, [&] {
        lua_.push(keys);
        lua_.set_global("KEYS");
        lua_.push(arguments);
        lua_.set_global("ARGV");
        lua_.push_kept(script);
        lua_.call(0, 1);
        reply = to_reply(lua_.to_value(-1));
      });
    } catch (const lua::Raised& raised) {
      if (!is_string(raised.value["err"])) throw;
      reply = Value::error(raised.value["err"].text);
    }
    return reply;
  }

 private:
  /// Makes the table on top of the stack a global library that refuses any other member by name.
  void publish(const char* name) {
    lua_newtable(lua_.state());
    lua_.set_function("__index", [this, name](lua_State*) -> int {
      lua_.refuse(fmt::format("{}.{} is not modelled. docs/redis.md lists what scripts can use",
                              name, lua_.to_string(2).value_or("?")));
    });
    lua_setmetatable(lua_.state(), -2);
    lua_.freeze();
    lua_.set_global(name);
  }

  void define(const char* name, std::function<Value()> function) {
    lua_.set_function(name, [this, function = std::move(function)](lua_State*) {
      lua_.push(function());
      return 1;
    });
  }

  void open_redis() {
    lua_State* state = lua_.state();
    lua_newtable(state);
    define("pcall", [this] { return send(); });
    define("call", [this] {
      Value reply = send();
      if (reply.is_error()) lua_.raise(std::move(reply));
      return reply;
    });
    define("status_reply", [this] { return Value::status(only_argument()); });
    define("error_reply", [this] { return coded_error(only_argument()); });
    define("sha1hex", [this] {
      const std::string text = only_argument();
      if (has_marks(text)) lua_.refuse_spelling(text, "redis.sha1hex");
      lua_.spend(static_cast<double>(text.size()));
      return Value::of_string(sha1(text));
    });
    define("replicate_commands", [] { return Value::of_bool(true); });
    define("log", [] { return Value(); });
    int level = 0;
    for (const char* name : {"LOG_DEBUG", "LOG_VERBOSE", "LOG_NOTICE", "LOG_WARNING"}) {
      lua_pushinteger(state, level++);
      lua_setfield(state, -2, name);
    }
    lua_pushvalue(state, -1);
    publish("server");
    publish("redis");
  }

  /// Redis's `pcall` gives the text of an error reply, not its table.
  void adapt_pcall() {
    lua_.push_global("pcall");
    lua_.push_function([this, standard = lua_.keep()](lua_State* state) {
      lua::call_kept(lua_, standard);
      if (lua_toboolean(state, 1) == 0 && lua_istable(state, 2)) {
        const Value error = lua_.to_value(2);
        if (is_string(error["err"])) {
          lua_.push(error["err"]);
          lua_replace(state, 2);
        }
      }
      return lua_gettop(state);
    });
    lua_.set_global("pcall");
  }

  std::string only_argument() {
    const Value argument = lua_.to_value(1);
    if (lua_gettop(lua_.state()) != 1 || !is_string(argument)) {
      lua_.refuse("this function takes one string");
    }
    return argument.text;
  }

  Words read_words() {
    Words words;
    for (int index = 1; index <= lua_gettop(lua_.state()); ++index) {
      const Value word = lua_.to_value(index);
      if (!is_string(word) && word.kind != Value::Kind::number) {
        lua_.refuse(fmt::format("argument {} of a Redis command is {}, not a string or a number",
                                index, luaL_typename(lua_.state(), index)));
      }
      words.push_back(is_string(word) ? word.text : to_text(word.number));
      lua_.spend(instructions_per_byte * static_cast<double>(encode(word).size()));
    }
    return words;
  }

  Value run_command(const Words& words) {
    const Command& command = look_up(words);
    if ((command.flags & no_script) != 0) {
      throw InputError(fmt::format("Redis does not allow {} in a script", command.name));
    }
    if ((command.flags & writes) != 0 && call_->write_refusal()) {
      return Value::error(*call_->write_refusal());
    }
    return run(*call_, command, words);
  }

  Value send() {
    const Words words = read_words();
    const Value reply = lua_.with_line([&] { return run_command(words); });
    lua_.spend(instructions_per_command +
               instructions_per_byte * static_cast<double>(encode(reply).size()));
    return reply.is_nil() ? Value::of_bool(false) : reply;
  }

  Sum truncate(const Sum& number) {
    if (std::abs(number.constant) >= 0x1p63) lua_.refuse("the number returned is too large");
    if (number.whole) return number + 0;
    return lua_.oracle().at_most(0, number) ? lua_.floor(number) : lua_.floor(number * -1) * -1;
  }

  Value to_reply(Value value) {
    if (value.kind == Value::Kind::boolean) return value.flag ? count_reply(1) : Value();
    if (value.kind == Value::Kind::number) return Value::of_number(truncate(value.number));
    if (value.kind != Value::Kind::table) return value;
    if (is_string(value["err"])) return Value::error(value["err"].text);
    if (is_string(value["ok"])) return Value::status(value["ok"].text);
    for (const char* wrapper : {"double", "big_number", "verbatim_string", "map", "set"}) {
      if (value[wrapper].is_nil()) continue;
      lua_.refuse(fmt::format("the RESP3 reply {{{} = ...}} is not modelled", wrapper));
    }
    for (Value& item : value.items) item = to_reply(std::move(item));
    return Value::of_items(std::move(value.items));
  }

  lua::Sandbox lua_;
  std::map<std::string, int> compiled_;
  Call* call_ = nullptr;
};

ScriptEngine::ScriptEngine() = default;
ScriptEngine::~ScriptEngine() = default;

void ScriptEngine::compile(const std::string& source) {
  if (!interpreter_ || interpreter_->is_full()) interpreter_ = std::make_unique<Interpreter>();
  interpreter_->compile(source);
}

Value ScriptEngine::evaluate(Call& call, const std::string& source,
                             std::span<const std::string> keys,
                             std::span<const std::string> arguments) {
  compile(source);
  return interpreter_->evaluate(call, source, strings_reply(keys), strings_reply(arguments));
}

}  // namespace locksim::redis
