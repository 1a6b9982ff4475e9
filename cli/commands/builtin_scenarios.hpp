#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace locksim {

/// Every scenario and Lua file below scenarios/, by its path there.
const std::map<std::string_view, std::string_view>& builtin_scenario_files();

namespace cli {

/// The known races and their safe twins, such as "release/get-then-del".
inline std::vector<std::string> known_races() {
  constexpr std::string_view extension = ".json";
  std::vector<std::string> names;
  for (const auto& file : builtin_scenario_files()) {
    const std::string_view path = file.first;
    if (path.ends_with(extension) && !path.starts_with("starters/")) {
      names.emplace_back(path.substr(0, path.size() - extension.size()));
    }
  }
  return names;
}

}  // namespace cli
}  // namespace locksim
