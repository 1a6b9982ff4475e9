// A saved result from anyone is refused, or else can be rendered, loaded and replayed.
// Seeds: results that `locksim check -o` wrote.
#include <cstdint>

#include "analysis/scenario_run.hpp"
#include "analysis/verify.hpp"
#include "models/errors.hpp"
#include "reports/formats/render.hpp"
#include "reports/json/json.hpp"

namespace {

using namespace locksim;

void replay_traces(const reports::Result& result) {
  for (const reports::Property& property : result.properties) {
    if (property.schedule.empty()) continue;
    const LoadedScenario loaded =
        analysis::scenario_of(result, "fuzz", {.properties = {property.name}});
    analysis::replay_schedule(loaded.scenario, loaded.scenario.properties.front(),
                              property.schedule);
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    const auto document =
        reports::parse_result({reinterpret_cast<const char*>(data), size}, "fuzz");
    for (const std::string& extension : reports::extensions()) reports::render(extension, document);
    for (const reports::Result& result : document.results) replay_traces(result);
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
