#pragma once

#include <optional>
#include <vector>

#include "models/loader/load.hpp"
#include "models/loader/programs.hpp"
#include "models/loader/reader.hpp"

// The steps of resolving a scenario, in their order. Each takes the reader of the top level, and
// adds its section to that reader's resolved form.

namespace locksim {

/// Fills in the deployment and the lock's servers. False if the kind could not be settled.
bool read_deployment(Reader& top, const std::optional<ResolvedProgram>& recipe, Scenario& scenario);

/// Fills in the groups and the clients. Returns each group's recipe.
std::vector<ResolvedProgram> read_clients(Reader& top, ProgramResolver& programs,
                                          const std::optional<ResolvedProgram>& recipe,
                                          Scenario& scenario);

/// Targets are judged only if `actors_known`, so that one mistake does not show as many.
void read_faults(Reader& top, bool actors_known, LoadedScenario& loaded);

/// `programs` is empty if one of them could not be read; then only names are checked.
void read_properties(Reader& top, const std::vector<ResolvedProgram>& programs,
                     LoadedScenario& loaded);

/// Logs a mistake if the recipe needs another kind of server.
void check_recipe_fits(const Reader& reader, std::string_view field, const ResolvedProgram& recipe,
                       const Deployment& deployment);

/// Moves a section's resolved form into its parent's.
inline void adopt(Reader& parent, const std::string& name, Node section) {
  section.key = name;
  parent.resolved().member(name) = std::move(section);
}

}  // namespace locksim
