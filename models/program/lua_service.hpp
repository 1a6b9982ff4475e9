#pragma once

#include <memory>

#include "models/program/interpreter.hpp"
#include "models/service/service.hpp"

namespace locksim::program {

/// Makes services whose data is a Lua table and whose requests are calls of its methods.
/// Nothing here belongs inside Sandbox::run.
class LuaServices {
 public:
  explicit LuaServices(Interpreter& interpreter);

  /// From a built-in file that returns the methods.
  std::unique_ptr<Service> of_file(const std::string& file);
  using AfterCall = std::function<void(Value& data, Host* host)>;
  /// The workload's database.
  std::unique_ptr<Service> of_workload(const ProgramUse& workload, AfterCall after_call);

  /// Null unless a service is running.
  [[nodiscard]] Host* host() const { return host_; }

 private:
  class Bound;

  Interpreter& interpreter_;
  Host* host_ = nullptr;
  int bind_ = LUA_NOREF;
};

}  // namespace locksim::program
