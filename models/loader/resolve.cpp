#include <algorithm>
#include <nlohmann/json.hpp>

#include "models/loader/input.hpp"
#include "models/loader/parts.hpp"
#include "sim/text/text.hpp"

namespace locksim {
namespace {

Millis usual_recovery_time(const Scenario& scenario) {
  constexpr Millis without_ttl = 60'000;
  Millis longest_ttl = 0;
  for (const ClientGroup& group : scenario.groups) {
    const auto ttl = group.lock.settings.find("ttl");
    if (ttl == group.lock.settings.end()) continue;
    if (const double* length = std::get_if<double>(&ttl->second)) {
      longest_ttl = std::max(
          longest_ttl, static_cast<Millis>(std::clamp<double>(*length, 0, sim::longest_duration)));
    }
  }
  return longest_ttl > 0 ? std::min(2 * longest_ttl, sim::longest_duration) : without_ttl;
}

bool is_description(const Reading& reading) {
  const std::string& field = reading.assumption.field;
  return field == "name" || field == "description" || field == "sources" || field == "properties" ||
         field.starts_with("expect.") || (field.starts_with("clients.") && reading.name == "name");
}

/// Whether a field that was left at its default can still change a verdict.
bool default_matters(const Reading& reading, const Scenario& scenario) {
  const std::string& field = reading.assumption.field;
  if (field == "max_faults") return !scenario.faults.empty();
  if (field == "recover_within") return std::ranges::count(scenario.properties, "availability") > 0;
  if (field == "deployment.min_replicas_max_lag")
    return scenario.deployment.min_replicas_to_write > 0;
  if (field == "deployment.down_after") return scenario.deployment.kind != DeploymentKind::managed;
  if (!field.starts_with("clients.")) return true;
  if (reading.name == "mode") return std::ranges::any_of(scenario.groups, &ClientGroup::reads);
  if (reading.name == "retry_delay") {
    return std::ranges::any_of(scenario.groups,
                               [](const ClientGroup& group) { return group.attempts != 1; });
  }
  return true;
}

void summarize_readings(const std::vector<Reading>& readings, LoadedScenario& loaded) {
  for (const Reading& reading : readings) {
    const bool is_default = reading.assumption.is_default;
    if (is_default) loaded.defaults.push_back(reading.assumption.field);
    if (reading.time) loaded.time_fields.push_back(*reading.time);
    if (!is_description(reading) && (!is_default || default_matters(reading, loaded.scenario))) {
      loaded.assumptions.push_back(reading.assumption);
    }
  }
}

std::vector<std::string> other_top_level_keys() {
  std::vector<std::string> keys = names_of(sections());
  std::erase(keys, "");
  keys.emplace_back("$schema");
  return keys;
}

std::optional<ResolvedProgram> read_program(Reader& top, const std::string& name, ProgramRole role,
                                            ProgramResolver& programs) {
  Reader reader = top.open(name);
  std::optional<ResolvedProgram> program = programs.read(role, reader);
  adopt(top, name, std::move(reader.resolved()));
  return program;
}

void read_sections(Reader& top, ProgramResolver& resolver, LoadedScenario& loaded) {
  Scenario& scenario = loaded.scenario;
  const std::optional<ResolvedProgram> recipe =
      read_program(top, "lock", ProgramRole::recipe, resolver);
  const bool deployment_known = read_deployment(top, recipe, scenario);

  Reader network = top.open("network");
  network.reject_unknown();
  scenario.latency = network.range("latency").value_or(Range{});
  adopt(top, "network", std::move(network.resolved()));

  std::vector<ResolvedProgram> programs = read_clients(top, resolver, recipe, scenario);
  const std::optional<ResolvedProgram> workload =
      read_program(top, "workload", ProgramRole::workload, resolver);
  if (workload && programs.size() == scenario.groups.size()) {
    programs.push_back(*workload);
  } else {
    programs.clear();
  }
  if (workload) {
    scenario.workload = workload->use;
    scenario.has_database = workload->declaration.has_database;
    scenario.starts_by_wall_clock = workload->declaration.starts_by_wall_clock;
    if (scenario.has_database) scenario.servers.emplace_back("db");
  }

  read_faults(top, deployment_known && workload && !scenario.clients.empty(), loaded);
  scenario.max_faults =
      static_cast<int>(std::get<double>(top.read("max_faults").value_or(double{unlimited})));
  scenario.recover_within =
      top.duration("recover_within", static_cast<double>(usual_recovery_time(scenario)));
  read_properties(top, programs, loaded);
}

}  // namespace

LoadedScenario resolve(ScenarioInput input, Mistakes mistakes) {
  ReadLog log{std::move(mistakes)};
  LoadedScenario loaded;
  Reader top(log, &input.document, "", section("").fields);
  top.reject_unknown(other_top_level_keys());
  const std::string stem = printable(std::filesystem::path(input.origin).stem().string());
  loaded.scenario.name = top.text("name", stem);
  if (loaded.scenario.name.empty())
    top.resolved().member("name").text = loaded.scenario.name = stem;
  top.text("description");
  top.names("sources");

  loaded.scenario.files = input.saved_files;
  ProgramResolver programs(input, loaded.scenario.files);
  read_sections(top, programs, loaded);
  if (log.mistakes.count() > 0) log.mistakes.raise();

  summarize_readings(log.readings, loaded);
  loaded.resolved = std::make_shared<nlohmann::ordered_json>(to_json_value(top.resolved()));
  loaded.files_read = input.files_read;
  loaded.input = std::make_shared<ScenarioInput>(std::move(input));
  return loaded;
}

}  // namespace locksim
