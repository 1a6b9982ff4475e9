#include "models/loader/starter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "models/loader/load.hpp"
#include "models/loader/parameters.hpp"
#include "models/loader/setting.hpp"
#include "models/scenario/catalog.hpp"
#include "sim/text/text.hpp"

namespace locksim {
namespace {

struct StarterLine {
  std::string key;
  std::string value;  ///< JSON.
  std::string help;
  bool active = true;  ///< Otherwise it is commented out.
};

std::string starter_object(std::vector<StarterLine> lines, const std::string& indent) {
  // The last line is not commented out, so uncommenting any other keeps the commas right.
  const auto last_active = std::ranges::find_if(lines.rbegin(), lines.rend(), &StarterLine::active);
  if (last_active != lines.rend())
    std::rotate(last_active.base() - 1, last_active.base(), lines.end());
  std::string text = "{\n";
  for (const StarterLine& line : lines) {
    if (!line.help.empty()) text += fmt::format("{}  // {}\n", indent, printable(line.help));
    text += fmt::format("{}  {}\"{}\": {}{}\n", indent, line.active ? "" : "// ", line.key,
                        line.value, &line == &lines.back() ? "" : ",");
  }
  return text + indent + "}";
}

/// A line for each field that has a value. Defaults that follow another field stay commented out.
std::vector<StarterLine> field_lines(const std::vector<Field>& fields,
                                     const nlohmann::ordered_json& values) {
  std::vector<StarterLine> lines;
  for (const Field& field : fields) {
    if (!values.contains(field.name)) continue;
    const nlohmann::ordered_json& value = values[field.name];
    const std::string spelling = value.is_string() ? value.get<std::string>() : value.dump();
    const bool is_derived = !field.if_absent.empty() && field.if_absent != spelling;
    std::string help = field.help;
    if (field.type == FieldType::choice) help += ": " + accepted_values(field);
    if (is_derived) help += " (default: " + field.if_absent + ")";
    lines.push_back({field.name, value.dump(), help, !is_derived});
  }
  return lines;
}

std::vector<Field> program_fields(ProgramRole role, const ProgramUse& use, SourceFiles files) {
  const Declaration declaration =
      declare(role, use.file, {}, files, [](const std::string& /*name*/) { return std::nullopt; });
  std::vector<Field> fields = section(role == ProgramRole::recipe ? "lock" : "workload").fields;
  if (!declaration.help.empty()) fields.front().help = split(declaration.help, '\n').front();
  for (const Parameter& parameter : declaration.parameters) fields.push_back(field_of(parameter));
  return fields;
}

std::vector<Field> usual_client_fields() {
  std::vector<Field> fields;
  for (const char* name : {"count", "work", "attempts", "retry_delay", "timeout"}) {
    fields.push_back(*find_field(section("clients").fields, name));
  }
  return fields;
}

std::vector<StarterLine> fault_lines(const LoadedScenario& loaded) {
  std::vector<StarterLine> lines;
  for (const std::string& name : loaded.applicable_faults) {
    const FaultType& type = *find_fault_type(name);
    // Those that every production system meets.
    const bool active = type.kind == FaultKind::pause || type.kind == FaultKind::client_crash ||
                        type.kind == FaultKind::node_crash || type.kind == FaultKind::message_loss;
    lines.push_back({name, type.example, type.help, active});
  }
  return lines;
}

}  // namespace

std::string starter_scenario(const std::string& recipe, const std::string& workload,
                             const SourceFiles& files) {
  const auto json_text = [](const std::string& text) {
    return nlohmann::ordered_json(text).dump();
  };
  const LoadedScenario loaded = load_scenario_text(
      fmt::format(
          R"({{"lock": {{"recipe": {}}}, "workload": {{"kind": {}}}, "clients": {{"work": "0..5s"}}}})",
          json_text(recipe), json_text(workload)),
      "starter", {}, files);
  const Scenario& scenario = loaded.scenario;
  const auto part = [&](const std::string& name, const std::vector<Field>& fields) {
    return StarterLine{name, starter_object(field_lines(fields, loaded.resolved->at(name)), "  ")};
  };
  const std::vector<StarterLine> lines{
      {"name", json_text("Is " + recipe + " safe for us?")},
      part("lock",
           program_fields(ProgramRole::recipe, scenario.groups.front().lock, scenario.files)),
      part("deployment", section("deployment").fields),
      part("network", section("network").fields),
      part("clients", usual_client_fields()),
      part("workload", program_fields(ProgramRole::workload, scenario.workload, scenario.files)),
      {"faults", starter_object(fault_lines(loaded), "  "),
       "A verdict covers only the faults listed here. Switch on each that can happen to you."},
      {"max_faults", "1", find_field(section("").fields, "max_faults")->help},
  };
  return "// Put in your own figures, above all clients.work, and run `locksim check` on this "
         "file.\n"
         "// `locksim list` shows every recipe, field, fault and property.\n" +
         starter_object(lines, "") + "\n";
}

}  // namespace locksim
