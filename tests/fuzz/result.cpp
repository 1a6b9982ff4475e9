// A saved result from anyone is refused, or else can be rendered, loaded and replayed.
// Seeds: results that `locksim check -o` wrote.
#include <cstdint>
#include <nlohmann/json.hpp>

#include "analysis/verify.hpp"
#include "cli/io/saved_result.hpp"
#include "models/errors.hpp"
#include "models/loader/load.hpp"
#include "reports/formats/render.hpp"

namespace {

void replay_traces(const nlohmann::ordered_json& result) {
  using namespace locksim;
  if (!result.contains("scenario") || !result.contains("properties")) return;
  for (const auto& property : result["properties"].items()) {
    if (!property.value().contains("schedule")) continue;
    const LoadedScenario loaded =
        load_saved_scenario(result["scenario"], "fuzz", {.properties = {property.key()}});
    analysis::replay_schedule(loaded.scenario, loaded.scenario.properties.front(),
                              property.value()["schedule"], {});
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace locksim;
  try {
    const auto document =
        cli::parse_saved_result({reinterpret_cast<const char*>(data), size}, "fuzz");
    for (const std::string& extension : reports::extensions()) reports::render(extension, document);
    for (const auto& result : document["results"]) replay_traces(result);
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
