#pragma once

#include <deque>
#include <exception>
#include <functional>
#include <lua.hpp>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "models/errors.hpp"
#include "models/lua/budget.hpp"
#include "models/value/spelling.hpp"

namespace locksim::lua {

/// The only kind of error that Lua's `pcall` catches: one made by `error`, `assert` or
/// Sandbox::raise. Every other exception passes through it unchanged, and a Lua runtime error
/// becomes a plain InputError, so that a mistake never passes for a failure that a program handles.
struct Raised : InputError {
  Raised(Value raised, std::string place);
  Value value;
  std::string where;
};

/// What `sub` gives if it may have cut into a mark. Code that tests for a prefix or a suffix does
/// that to other clients' tokens, so it can be told from a string that is nowhere in its place.
/// Any other use is refused.
struct Fragment {
  std::string within;
  bool from_start = false;
  bool to_end = false;
  std::pair<std::string, int> place;  ///< Of the cut.
};

/// A Lua 5.1 interpreter that reaches nothing outside itself, always stops, and gives the same
/// result for the same input. A time (a Sum that is not constant) acts as a number in it, and so
/// does the length of a string that holds marks, as far as every spelling of them agrees.
///
/// Code sees the base functions that are safe, `string`, `table`, `math` and `bit`. Globals are
/// read-only, and reading one that does not exist is an error. One object serves one thread.
class Sandbox {
 public:
  /// Takes its arguments from the stack, and returns how many results it pushed. May throw.
  using Native = std::function<int(lua_State*)>;

  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox() = default;

  /// Runs `body` on an empty stack with a fresh budget. Everything below, and any use of the Lua C
  /// API, belongs inside. `oracle` may be null while no time or choice can come up. Times last for
  /// one run. Runs do not nest.
  void run(Oracle* oracle, const std::function<void()>& body);

  [[nodiscard]] lua_State* state() const { return state_.get(); }
  /// The run's oracle. Its refusals and caps name the line.
  Oracle& oracle() { return *oracle_with_line_; }
  /// Charges a native's work to the budget, as so many instructions.
  void spend(double instructions);

  /// Starts the count of instructions and seconds again.
  void renew_budget() { budget_.renew(); }

  /// Pushes `source` as a function, with the hooks of rewriting.hpp. Messages call it `name`. A
  /// syntax error is an InputError.
  void load(const std::string& name, std::string_view source);
  /// The same for code that is part of locksim: `where` names the line that called it.
  void load_library(const std::string& name, std::string_view source);
  /// Forgets the times and the line seen so far, as a new run does, and stands at this place.
  void start_afresh(const std::string& file, int line = 0);
  /// As lua_call. Throws Raised, or what a native threw, or InputError for a runtime error or a
  /// limit; the function and its arguments are then gone from the stack.
  void call(int arguments, int results);

  /// A nil among a table's items becomes false.
  void push(const Value& value);
  void push_number(const Sum& number);
  void push_length(const Length& length);
  void push_fragment(Fragment fragment) { push_unknown(std::move(fragment)); }
  void push_length_of(std::string_view text);
  /// Points in time that the oracle finds equal get the same text, and so make the same key.
  void push_string(std::string_view text);
  /// The native lives as long as the sandbox: push it once, not in each run.
  void push_function(Native native);
  /// Sets a field of the table on top of the stack.
  void set_function(const char* name, Native native);

  /// Items run up to the first nil. Refuses functions, cycles and what is too large.
  Value to_value(int index);
  /// A number, a time or a length.
  bool is_number(int index);
  /// A time or a length. Every use of an unknown asks this first, so it refuses a fragment.
  bool is_unknown(int index);
  /// Null for any other value.
  const Fragment* to_fragment(int index);
  bool is_length(int index);
  /// A length or a plain number, which the value must be.
  Length to_length(int index);
  /// Also reads a string that spells a number or a time. Refuses a length.
  std::optional<Sum> to_number(int index);
  /// A string, or a number or a time as `..` would write it.
  std::optional<std::string> to_string(int index);

  /// Refuses a value that a table could not find again as a key.
  void require_key(int index);
  /// See pick_order. With no oracle, things stay as they are.
  std::vector<std::size_t> pick_order(const std::vector<std::string>& names);
  /// Pushes a table from each table whose keys this run has put in an order to the list of them.
  void push_key_orders() { push_kept(key_orders_); }

  /// Pops a value into a global. The code that runs cannot do this itself.
  void set_global(const char* name);
  void push_global(const char* name);
  /// Replaces the table on top of the stack by a read-only view of it.
  void freeze();
  /// Pops a value, and keeps it for later runs.
  int keep();
  void push_kept(int reference);
  /// Keeps the value on top of the stack alive, and so its address taken, until start_afresh.
  void keep_for_run();

  /// Rounds down, or throws NeedsPlainTime naming the line.
  Sum floor(const Sum& number);

  /// The line being run: "redlock.lua:12".
  [[nodiscard]] std::string where() const;
  [[nodiscard]] std::pair<std::string, int> place() const { return {file_, line_}; }
  /// Raises an error that `pcall` can catch.
  [[noreturn]] void raise(Value value) const;
  /// Throws InputError, naming the line.
  [[noreturn]] void refuse(std::string_view mistake) const;
  /// Throws NeedsPlainTime, naming the line. `use` is such as "multiplying two times".
  [[noreturn]] void refuse_time(std::string_view use) const;
  /// As locksim::refuse_spelling, naming the line.
  [[noreturn]] void refuse_spelling(std::string_view text, std::string_view use) const;
  [[noreturn]] void refuse_length(const Length& length) const;
  /// Runs code that knows nothing of Lua, and adds the line to refusals and caps that lack it.
  template <class Work>
  auto with_line(const Work& work) const {
    try {
      return work();
    } catch (const NeedsPlainTime& error) {
      throw NeedsPlainTime(at_line(error.what()));
    } catch (const InputError& error) {
      throw InputError(at_line(error.what()));
    } catch (const sim::CapReached& cap) {
      throw sim::CapReached(at_line(cap.what()));
    }
  }

  /// Whether every answer of the oracle will be tried, so that too many of them are a cap.
  bool searching = true;
  /// Called with minus a loop's number before it starts, and with its number before each turn.
  std::function<void(int)> on_loop;

 private:
  struct OwnedBudget : Budget {
    Sandbox* owner = nullptr;
  };

  class OracleWithLine;
  using Unknown = std::variant<Sum, Length, Fragment>;

  [[nodiscard]] std::string at_line(const std::string& message) const;
  static int enter_native(lua_State* state);
  static void on_hook(lua_State* state, lua_Debug* event);
  static Sandbox& of(lua_State* state);
  int shielded(const Native& native);
  [[noreturn]] void throw_failure(int status);
  void open_unknowns();
  void open_hooks();
  void push_unknown_object();
  void push_unknown(Unknown unknown);
  const Unknown& unknown_at(int index);
  /// If one operand of a comparison is the stand-in for a string, the index of the other; else 0.
  int opposite_stand_in();
  [[noreturn]] void refuse_fragment(const Fragment& fragment);
  bool fragment_equals(const Fragment& fragment, int other);
  bool operands_equal();
  bool operands_in_order(bool or_equal);
  void forget_unknowns();
  void load_chunk(const std::string& chunk, std::string_view source);
  void open_globals();
  Sum first_equal(const Sum& time);
  Value read_table(int index, int depth, int& room);
  Value read(int index, int depth, int& room);

  OwnedBudget budget_{{}, this};
  std::deque<Native> natives_;
  std::unique_ptr<lua_State, void (*)(lua_State*)> state_;
  Oracle* oracle_ = nullptr;
  std::unique_ptr<Oracle> oracle_with_line_;
  std::exception_ptr passing_;  ///< The exception that is crossing Lua frames.
  bool within_handler_ = false;
  int depth_ = 0;
  const char* chunk_ = nullptr;
  std::string file_;
  int line_ = 0;

  int globals_ = LUA_NOREF;
  int environment_ = LUA_NOREF;  ///< The read-only view of the globals.
  int new_cdata_ = LUA_NOREF;
  int cdata_type_ = LUA_NOREF;
  int unknown_objects_ = LUA_NOREF;  ///< Each unknown of this run, to its place in `unknowns_`.
  int key_orders_ = LUA_NOREF;
  int kept_for_run_ = LUA_NOREF;
  int stand_in_ = LUA_NOREF;  ///< For the string `stood_for_`, in a comparison.
  std::string stood_for_;
  std::vector<Unknown> unknowns_;
  std::vector<Sum> spelled_times_;  ///< Those that this run has seen in strings.
};

}  // namespace locksim::lua
