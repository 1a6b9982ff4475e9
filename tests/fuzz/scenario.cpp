// Any text is loaded or refused. One that loads must come back unchanged from a saved result.
// Seeds: scenarios/. Each line after a form feed is an override.
#include <cstdint>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "models/errors.hpp"
#include "models/loader/load.hpp"
#include "sim/text/text.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace locksim;
  const std::vector<std::string> parts = split({reinterpret_cast<const char*>(data), size}, '\f');
  LoadOptions options;
  if (parts.size() > 1) options.overrides = split(parts[1], '\n');
  nlohmann::ordered_json saved;
  try {
    saved = load_scenario_text(parts.at(0), "fuzz.json", options).saved();
  } catch (const InputError& error) {
    for (const std::string& line : split(error.what(), '\n')) {
      if (printable(line) != line) std::abort();
    }
    return 0;
  }
  const LoadedScenario again =
      load_saved_scenario(nlohmann::ordered_json::parse(saved.dump()), "saved");
  if (again.saved() != saved) std::abort();
  return 0;
}
