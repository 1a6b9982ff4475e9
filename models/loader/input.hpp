#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "models/loader/document.hpp"
#include "models/loader/load.hpp"

namespace locksim {

/// All that a scenario is resolved from. A variant changes the document and resolves it again.
struct ScenarioInput {
  std::string origin;
  Node document;
  /// Where users' Lua files are read from. Without it, no file is read.
  std::optional<std::filesystem::path> folder;
  SourceFiles user_files;   ///< Given in memory, or read before.
  SourceFiles saved_files;  ///< From a result. They take the place of the built-in ones too.
  std::vector<std::filesystem::path> files_read;
};

/// Throws InputError with the mistakes found so far and those that it finds.
LoadedScenario resolve(ScenarioInput input, Mistakes mistakes);

}  // namespace locksim
