#include "models/program/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/lua/library.hpp"
#include "models/program/lua_service.hpp"
#include "models/program/purity.hpp"
#include "models/program/runner.hpp"
#include "models/scenario/catalog.hpp"
#include "sim/text/text.hpp"

namespace locksim {
namespace program {
namespace {

Value describe_client(const ClientGroup& group, int nodes) {
  Value keys = Value::of_items();
  for (const std::string& key : group.keys) keys.items.push_back(Value::of_string(key));
  return Value()
      .set("keys", std::move(keys))
      .set("mode", Value::of_string(group.reads ? "read" : "write"))
      .set("nodes", Value::of_number(nodes))
      .set("rounds", Value::of_number(group.rounds))
      .set("depth", Value::of_number(group.depth))
      .set("attempts", Value::of_number(group.attempts == unlimited ? HUGE_VAL : group.attempts))
      .set("retry_delay", value_of(group.retry_delay))
      .set("work", value_of(group.work))
      .set("abort_on_lost", Value::of_bool(group.abort_on_lost));
}

class LuaProgram : public Program {
 public:
  LuaProgram(const Scenario& scenario, ProgramOptions options)
      : scenario_(scenario),
        counters_(options.counters),
        interpreter_(scenario_.files, nullptr),
        lua_(interpreter_.lua()) {
    lua_.searching = options.searching;
    lua_.run(nullptr, [&] {
      const LoadedProgram& workload = adopt(ProgramRole::workload, scenario_.workload.file);
      for (const ClientGroup& group : scenario_.groups) adopt(ProgramRole::recipe, group.lock.file);
      runner_.emplace(interpreter_, counters_, [this](const Value& fields, const Action& action) {
        if (action.kind == Action::Kind::call) vet_call(fields["speaks"].text == "redis", action);
      });
      define_natives();
      make_objects(workload);
      purity_.remember();
    });
    for (const std::string& file : interpreter_.files_used()) {
      const std::string text = lowered(scenario_.files.at(file));
      const auto mentions = [&](const char* word) { return text.find(word) != std::string::npos; };
      has_user_files_ = has_user_files_ || !is_builtin(file);
      uses_ledger_ = uses_ledger_ || mentions("ledger");
      uses_script_cache_ = uses_script_cache_ || mentions("evalsha") || mentions("\"script\"") ||
                           mentions("'script'");
    }
  }

  Value entry(int group) override {
    return Continuation{group, 0, {}, {{.method = "main"}}}.pack();
  }

  void advance(Value& continuation, const Value& answer, Memories& memories,
               Oracle& oracle) override {
    step(continuation, answer, memories, oracle);
    require_purity();
  }

  Action action_of(const Value& continuation) override {
    return read_action(continuation.items.at(2),
                       static_cast<int>(continuation.items[0].number.constant));
  }

  std::string place_of(const Value& packed) override {
    const Continuation continuation = Continuation::unpack(packed);
    const Value& action = continuation.action;
    std::string place = fmt::format("{} {} {} {}", continuation.group, action["kind"].text,
                                    action["report"].text, action["source"].text);
    for (const Frame& frame : continuation.frames)
      place += fmt::format(" {}:{}", frame.object, frame.method);
    return place;
  }

  [[nodiscard]] std::string task_name(int task) const override {
    if (task == 0) return "main";
    return *std::next(methods_.begin(), (task - 1) % std::ssize(methods_));
  }
  [[nodiscard]] bool uses_ledger() const override { return uses_ledger_; }
  [[nodiscard]] bool uses_script_cache() const override { return uses_script_cache_; }

  Service& lock_service() override {
    if (!lock_service_) {
      const auto file = fmt::format("service/{}.lua", deployment_name(scenario_.deployment.kind));
      lock_service_ = services().of_file(file);
    }
    return *lock_service_;
  }

  Service& database() override {
    const auto after_call = [this](Value& data, Host* host) {
      require_purity();
      if (counters_ != nullptr && counters_->includes_database && host != nullptr)
        counters_->blur_fields(data, "db", *host);
    };
    if (!database_) database_ = services().of_workload(scenario_.workload, after_call);
    return *database_;
  }

 private:
  const LoadedProgram& adopt(ProgramRole role, const std::string& file) {
    lua_.start_afresh(file);
    const LoadedProgram& program = interpreter_.load(role, file);
    methods_.insert(program.methods.begin(), program.methods.end());
    for (const Value& property : program.about["properties"].items)
      properties_.insert(property.text);
    if (program.asserts) properties_.insert(assertions_property);
    if (!is_builtin(file)) purity_.watch(file, program.reference);
    return program;
  }

  void make_objects(const LoadedProgram& workload) {
    interpreter_.run_library("program/driver.lua");
    for (const ClientGroup& group : scenario_.groups) {
      const LoadedProgram& recipe = interpreter_.load(ProgramRole::recipe, group.lock.file);
      lua_pushvalue(lua_.state(), -1);
      lua_.push(describe_client(group, scenario_.deployment.nodes));
      lua_.push_kept(recipe.reference);
      interpreter_.push_settings(recipe, group.lock.settings);
      lua_.push_kept(workload.reference);
      interpreter_.push_settings(workload, scenario_.workload.settings);
      lua_.call(5, 1);
      objects_.push_back(lua_.keep());
    }
  }

  void define_natives() {
    interpreter_.define("unique", [this](lua_State*) {
      lua_.push_string(lua_.oracle().fresh_token());
      return 1;
    });
    interpreter_.define("task_number", [this](lua_State* state) {
      const auto method = methods_.find(std::string(lua::text_argument(state, 2)));
      const lua_Integer object = luaL_checkint(state, 1) - workload_object;
      lua_pushinteger(state,
                      1 + object * std::ssize(methods_) + std::distance(methods_.begin(), method));
      return 1;
    });
    interpreter_.define("check", [this](lua_State* state) { return check(state); });
  }

  int check(lua_State* state) {
    const std::string property(lua::text_argument(state, 1));
    if (!properties_.contains(property)) {
      lua_.refuse(
          fmt::format("{0} is not declared. Add it: properties = {{ {0} }}", in_quotes(property)));
    }
    Host* host = services_ ? services_->host() : nullptr;
    if (lua_toboolean(state, 2) != 0) {
      host != nullptr ? host->passed(property) : runner_->passed(property);
      return 0;
    }
    const std::string sentence(lua::text_argument(state, 3));
    if (host != nullptr) {
      host->broke(property, sentence);
      return 0;
    }
    return runner_->act([&] {
      return Value()
          .set("kind", Value::of_string("report"))
          .set("report", Value::of_string("broke"))
          .set("property", Value::of_string(property))
          .set("value", Value::of_string(sentence));
    });
  }

  void vet_call(bool speaks_redis, const Action& action) const {
    if (action.target == Target::database) {
      if (scenario_.has_database) return;
      throw InputError("the workload has no database. Declare one in its file with database()");
    }
    if (speaks_redis != scenario_.deployment.is_redis()) {
      throw InputError(fmt::format("the deployment is {}. Use `{}.call`, or change deployment.kind",
                                   deployment_name(scenario_.deployment.kind),
                                   speaks_redis ? "server" : "redis"));
    }
    for (const Value& request : action.requests) {
      const std::string command = lowered(request.items.at(0).text);
      if (speaks_redis && !uses_script_cache_ &&
          (command == "script" || command.starts_with("evalsha"))) {
        throw InputError("write this command's name as one plain string");
      }
    }
  }

  void step(Value& packed, const Value& answer, Memories& memories, Oracle& oracle) {
    Continuation continuation = Continuation::unpack(std::move(packed));
    const auto group = static_cast<std::size_t>(continuation.group);
    runner_->advance(continuation, answer, memories, oracle, objects_.at(group),
                     scenario_.groups[group].lock.file);
    // Every finished task is the same.
    if (continuation.frames.empty()) continuation = {};
    packed = std::move(continuation).pack();
  }

  void require_purity() {
    if (has_user_files_) lua_.run(nullptr, [this] { purity_.verify(); });
  }

  LuaServices& services() {
    if (!services_) services_.emplace(interpreter_);
    return *services_;
  }

  Scenario scenario_;
  Counters* counters_;
  Interpreter interpreter_;
  lua::Sandbox& lua_;
  Purity purity_{lua_};
  std::optional<Runner> runner_;
  std::vector<int> objects_;  ///< For each group, a kept table.
  std::set<std::string> methods_;
  std::set<std::string> properties_;
  bool has_user_files_ = false;
  bool uses_ledger_ = false;
  bool uses_script_cache_ = false;

  std::optional<LuaServices> services_;
  std::unique_ptr<Service> lock_service_;
  std::unique_ptr<Service> database_;
};

}  // namespace
}  // namespace program

std::unique_ptr<Program> make_program(const Scenario& scenario, ProgramOptions options) {
  return std::make_unique<program::LuaProgram>(scenario, options);
}

}  // namespace locksim
