#include "models/program/lua_service.hpp"

#include <cmath>

#include "models/lua/library.hpp"
#include "models/program/kept_tables.hpp"

namespace locksim::program {

class LuaServices::Bound : public Service {
 public:
  /// Takes the function that service.lua made from the top of the stack.
  Bound(LuaServices& owner, std::string place, AfterCall after_call)
      : owner_(owner),
        lua_(owner.interpreter_.lua()),
        place_(std::move(place)),
        after_call_(std::move(after_call)),
        entry_(lua_.keep()) {}

  void serve(Value& data, const Value& request, Host& host) override {
    const Value outcome = run(data, "serve", request, &host);
    if (!outcome["later"].truthy()) host.reply(outcome["reply"]);
  }
  void timer_fired(Value& data, const std::string& timer, Host& host) override {
    run(data, "on_timer", Value::of_string(timer), &host);
  }
  void disconnect(Value& data, Host& host) override { run(data, "on_disconnect", {}, &host); }

  std::vector<Holding> holdings(const Value& data) override {
    Value copy = data;
    const Value outcome = run(copy, "holdings", {}, nullptr);
    std::vector<Holding> result;
    for (const Value& entry : outcome["reply"].items) {
      Holding& holding = result.emplace_back(Holding{
          .key = entry["key"].text, .value = entry["value"].text, .timer = entry["timer"].text});
      if (!entry["claim"].text.empty()) holding.claims.push_back(entry["claim"].text);
    }
    return result;
  }

 private:
  Value run(Value& data, const char* event, const Value& argument, Host* host) {
    const auto leave = [](LuaServices* services) { services->host_ = nullptr; };
    const std::unique_ptr<LuaServices, decltype(leave)> serving(&owner_, leave);
    owner_.host_ = host;
    Value outcome;
    lua_.run(host, [&] {
      lua_.start_afresh(place_);
      lua_.push_kept(entry_);
      lua_.push(data);
      lua_pushstring(lua_.state(), event);
      lua_.push(argument);
      lua_.call(3, 3);
      outcome = lua_.to_value(1);
      data = lua_.to_value(2);
      KeptTables(lua_, 2).require_unshared();
      // Data that has come back to how it began must be the same state as at the start.
      if (data == lua_.to_value(3)) data = {};
    });
    if (after_call_) after_call_(data, host);
    return outcome;
  }

  LuaServices& owner_;
  lua::Sandbox& lua_;
  std::string place_;
  AfterCall after_call_;
  int entry_;
};

LuaServices::LuaServices(Interpreter& interpreter) : interpreter_(interpreter) {
  lua::Sandbox& lua = interpreter.lua();
  const auto offer = [&](const char* name, Value (*call)(lua::Sandbox&, Host&)) {
    interpreter.define(name, [this, &lua, call](lua_State*) {
      if (host_ == nullptr) lua.refuse("only a server's procedure can do this");
      lua.push(call(lua, *host_));
      return 1;
    });
  };
  static constexpr auto atom = [](lua::Sandbox& box, AtomKind kind) {
    std::string text = box.to_string(1).value_or("");
    const auto found = as_atom(text);
    if (!found || found->kind != kind) box.refuse("this takes a value that `host` gave");
    return text;
  };
  lua.run(nullptr, [&] {
    offer("now", [](lua::Sandbox&, Host& host) { return Value::of_number(host.now()); });
    offer("connection",
          [](lua::Sandbox&, Host& host) { return Value::of_string(host.connection()); });
    offer("claim", [](lua::Sandbox&, Host& host) { return Value::of_string(host.claim()); });
    offer("timer", [](lua::Sandbox& box, Host& host) {
      const double delay = luaL_checknumber(box.state(), 1);
      if (!(delay >= 0 && delay <= sim::longest_duration))
        box.refuse("a timer's delay is out of range");
      return Value::of_string(host.timer(host.now() + std::floor(delay)));
    });
    offer("reply_to", [](lua::Sandbox& box, Host& host) {
      host.reply_to(atom(box, AtomKind::token), box.to_value(2));
      return Value();
    });
    offer("push", [](lua::Sandbox& box, Host& host) {
      host.push(atom(box, AtomKind::token), box.to_value(2));
      return Value();
    });
    interpreter.run_library("program/service.lua");
    bind_ = lua.keep();
  });
}

std::unique_ptr<Service> LuaServices::of_file(const std::string& file) {
  lua::Sandbox& lua = interpreter_.lua();
  std::unique_ptr<Service> service;
  lua.run(nullptr, [&] {
    lua.push_kept(bind_);
    interpreter_.run_library(file);
    lua_newtable(lua.state());
    lua.call(2, 1);
    service = std::make_unique<Bound>(*this, file, nullptr);
  });
  return service;
}

std::unique_ptr<Service> LuaServices::of_workload(const ProgramUse& workload,
                                                  AfterCall after_call) {
  lua::Sandbox& lua = interpreter_.lua();
  std::unique_ptr<Service> service;
  lua.run(nullptr, [&] {
    const LoadedProgram& program = interpreter_.load(ProgramRole::workload, workload.file);
    lua.push_kept(bind_);
    lua.push_kept(program.reference);
    lua_getfield(lua.state(), -1, "database");
    lua_remove(lua.state(), -2);
    interpreter_.push_settings(program, workload.settings);
    lua.call(2, 1);
    service = std::make_unique<Bound>(*this, workload.file, std::move(after_call));
  });
  return service;
}

}  // namespace locksim::program
