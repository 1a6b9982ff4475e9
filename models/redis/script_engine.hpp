#pragma once

#include <memory>

#include "models/redis/call.hpp"

namespace locksim::redis {

/// The name by which EVALSHA knows a script.
std::string sha1(const std::string& text);

/// Redis's Lua environment. The interpreter is made when the first script arrives.
class ScriptEngine {
 public:
  ScriptEngine();
  ScriptEngine(const ScriptEngine&) = delete;
  ScriptEngine& operator=(const ScriptEngine&) = delete;
  ~ScriptEngine();

  /// Throws InputError for a syntax error.
  void compile(const std::string& source);
  /// The script's reply. An error reply that it does not catch becomes its own, and undoes nothing.
  Value evaluate(Call& call, const std::string& source, std::span<const std::string> keys,
                 std::span<const std::string> arguments);

 private:
  class Interpreter;
  std::unique_ptr<Interpreter> interpreter_;
};

}  // namespace locksim::redis
