#include "analysis/compare/comparison.hpp"
#include "cli/commands/options.hpp"
#include "cli/commands/task.hpp"
#include "models/errors.hpp"
#include "sim/text/text.hpp"

namespace locksim::cli {
namespace {

/// "a=1,b=2" is two overrides. A comma that no "=" follows belongs to a value.
std::vector<std::string> overrides_in(const std::string& text) {
  std::vector<std::string> overrides;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    const std::string part(trimmed(std::string_view(text).substr(start, end - start)));
    if (overrides.empty() || part.find('=') != std::string::npos) {
      overrides.push_back(part);
    } else {
      overrides.back() += "," + part;
    }
    start = end + 1;
  }
  return overrides;
}

Subject variant_of(const Subject& design, const std::string& change) {
  Subject variant{.name = design.name + " [" + change + "]", .file = design.file};
  try {
    variant.loaded = design.loaded.value().with(overrides_in(change));
  } catch (const InputError& error) {
    variant.error = "--try " + change + ": " + error.what();
  }
  return variant;
}

ExitStatus run_compare(const Arguments& arguments) {
  Task task("compare", arguments);
  const std::vector<std::string> faults = faults_from(arguments);
  std::vector<Subject> designs;
  for (const Subject& design : task.load()) {
    designs.push_back(design);
    if (!design.sound()) continue;
    for (const std::string& change : arguments.values("--try")) {
      designs.push_back(variant_of(design, change));
    }
  }
  const Columns columns = columns_for(designs, faults);
  task.keep_share(designs);
  return task.finish(compare(designs, columns, task.resources()));
}

}  // namespace

Command compare_command() {
  return {"compare",
          "Set designs against faults, in one table",
          {"locksim compare single.json redlock.json -o comparison.html",
           "locksim compare lock.json --try lock.ttl=60s --try lock.recipe=watchdog"},
          scenario_operands(),
          with_scenario_options(
              {{"--try", "FIELD=VALUE", "Add a variant of each design; a=1,b=2 changes both", true},
               fault_option()}),
          run_compare};
}

}  // namespace locksim::cli
