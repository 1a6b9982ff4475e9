#pragma once

#include <string>
#include <vector>

#include "models/program/action.hpp"

namespace locksim::program {

/// A client's objects, by number. Its locks follow, in the order of its keys.
inline constexpr int driver_object = 0;
inline constexpr int workload_object = 1;

/// A call of a method that has not returned. A method is deterministic, so running it again on its
/// history brings it back to where it stood.
struct Frame {
  int object = driver_object;
  std::string method;
  std::vector<Value> arguments;
  std::string kinds;  ///< A Recorded for each item of `history`.
  std::vector<Value> history;
};

struct Continuation {
  int group = 0;
  int task = 0;  ///< Zero for the main task.
  Value action;  ///< As the API's Lua code wrote it; nil before the first and after the last.
  std::vector<Frame> frames;

  static Continuation unpack(Value value);
  [[nodiscard]] Value pack() &&;
};

/// Throws InputError, with no place, for a number that is out of range.
Action read_action(const Value& fields, int group);

}  // namespace locksim::program
