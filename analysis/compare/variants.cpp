#include "analysis/compare/variants.hpp"

#include "models/errors.hpp"
#include "sim/text/text.hpp"

namespace locksim::analysis {
namespace {

/// "a=1,b=2" is two overrides. A comma that no "=" follows belongs to a value.
std::vector<std::string> overrides_in(const std::string& text) {
  std::vector<std::string> overrides;
  for (const std::string& piece : split(text, ',')) {
    const std::string part(trimmed(piece));
    if (overrides.empty() || part.find('=') != std::string::npos) {
      overrides.push_back(part);
    } else {
      overrides.back() += "," + part;
    }
  }
  return overrides;
}

ScenarioRun variant_of(const ScenarioRun& design, const std::string& change) {
  ScenarioRun variant{.name = design.name + " [" + change + "]", .file = design.file};
  try {
    variant.loaded = design.loaded.value().with(overrides_in(change));
  } catch (const InputError& error) {
    variant.error = "--try " + change + ": " + error.what();
  }
  return variant;
}

}  // namespace

std::vector<ScenarioRun> with_variants(const std::vector<ScenarioRun>& designs,
                                       const std::vector<std::string>& changes) {
  std::vector<ScenarioRun> all;
  for (const ScenarioRun& design : designs) {
    all.push_back(design);
    if (!design.ok()) continue;
    for (const std::string& change : changes) all.push_back(variant_of(design, change));
  }
  return all;
}

}  // namespace locksim::analysis
