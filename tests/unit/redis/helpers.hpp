#pragma once

#include <doctest/doctest.h>

#include "models/errors.hpp"
#include "tests/redis/model_server.hpp"

// What a real server can show is left to the differential test. These tests cover the rest: marks,
// claims, snapshots, the shape of states, and refusals.

namespace locksim::testing {

inline Value ask(ModelServer& server, const redis::Words& words, const std::string& from = "own") {
  return server.send(words, from).value();
}

inline std::string error_code(const Value& reply) {
  return reply["err"].text.substr(0, reply["err"].text.find(' '));
}

/// The message of the InputError that a command throws.
inline doctest::String complaint(const redis::Words& words) {
  try {
    ModelServer().send(words);
  } catch (const InputError& error) {
    return error.what();
  }
  return "none";
}

}  // namespace locksim::testing
