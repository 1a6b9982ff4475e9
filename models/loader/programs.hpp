#pragma once

#include <optional>
#include <string>

#include "models/loader/input.hpp"
#include "models/loader/reader.hpp"
#include "models/program/declaration.hpp"

namespace locksim {

struct ResolvedProgram {
  std::string name;  ///< As a scenario spells it.
  ProgramUse use;
  Declaration declaration;
  Settings given;
};

/// Finds the recipes and the workload that a scenario names, and reads their parameters.
class ProgramResolver {
 public:
  ProgramResolver(ScenarioInput& input, SourceFiles& files) : input_(input), files_(files) {}

  /// Empty if a mistake was logged. A client group's own `lock` adds to `base`.
  std::optional<ResolvedProgram> read(ProgramRole role, Reader& reader,
                                      const ResolvedProgram* base = nullptr);

 private:
  struct Located {
    std::string name;
    std::string file;
  };

  Located locate(ProgramRole role, const std::string& name);
  std::string user_file(const std::string& name, const std::string& program);
  Declaration run_top_level(ProgramRole role, const std::string& file, const Settings& given);

  ScenarioInput& input_;
  SourceFiles& files_;
};

}  // namespace locksim
