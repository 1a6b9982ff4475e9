#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <string>
#include <vector>

#include "models/errors.hpp"
#include "models/loader/load.hpp"

namespace locksim::testing {

inline const std::string lease = R"({
  "lock": { "recipe": "set-nx-px" },
  "clients": { "work": "0..5s" }
})";

inline LoadedScenario load(const std::string& text,
                           const std::vector<std::string>& overrides = {}) {
  return load_scenario_text(text, "test.json", {.overrides = overrides});
}

/// The message of the InputError that `action` throws, or nothing.
inline std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

inline std::string refusal(const std::string& text,
                           const std::vector<std::string>& overrides = {}) {
  return error_of([&] { load(text, overrides); });
}

inline void check_says(const std::string& message, const std::string& part) {
  INFO("message: ", message);
  INFO("wanted: ", part);
  CHECK(message.find(part) != std::string::npos);
}

inline double lock_setting(const LoadedScenario& loaded, const std::string& name,
                           std::size_t group = 0) {
  return std::get<double>(loaded.scenario.groups.at(group).lock.settings.at(name));
}

using Names = std::vector<std::string>;
using Indices = std::vector<int>;

}  // namespace locksim::testing
