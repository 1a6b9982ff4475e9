#pragma once

#include <doctest/doctest.h>

#include <deque>
#include <string>
#include <vector>

#include "models/errors.hpp"
#include "models/program/declaration.hpp"
#include "models/program/program.hpp"
#include "tests/unit/program/fake_oracle.hpp"

namespace locksim::test {

using Lines = std::vector<std::string>;

inline const Value ok = Value::status("OK");
inline const Value timeout = Value::error("TIMEOUT no reply");
inline Value number(double value) { return Value::of_number(value); }
inline Value text(std::string value) { return Value::of_string(std::move(value)); }

/// Runs one client against scripted replies, and writes down what it does.
struct Client {
  Scenario scenario;
  ProgramOptions options;
  std::unique_ptr<Program> program;
  FakeOracle<> oracle;
  Memories memories;
  std::deque<Value> replies;  ///< For calls, and for waits that something may end.
  double clock = 0;
  std::vector<Value> states;  ///< The continuation at each line.
  std::vector<Value> started;

  Client();
  ClientGroup& group() { return scenario.groups[0]; }
  /// Each is a built-in file's name, or else the text of a user's file.
  void load(const std::string& recipe, const std::string& workload = "workloads/exclusive.lua");
  /// Loads a recipe whose `acquire` has this body, from line 3 on.
  void load_acquire(const std::string& body, const std::string& rest = "");
  /// Runs a task until it ends or needs a reply that there is not.
  Lines run(Value continuation);
  Lines run() { return run(program->entry(0)); }
  /// The notes of the main task.
  Lines notes();
  std::string show(const Value& value) const;
};

}  // namespace locksim::test

template <>
struct doctest::StringMaker<locksim::test::Lines> {
  static String convert(const locksim::test::Lines& lines) {
    std::string all;
    for (const std::string& line : lines) all += "\n" + line;
    return all.c_str();
  }
};
