#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <regex>

#include "models/loader/schema.hpp"
#include "models/loader/setting.hpp"
#include "models/scenario/catalog.hpp"
#include "tests/unit/scenario/support.hpp"

namespace locksim::testing {
namespace {

std::string scenario_manual() { return read_input_file(LOCKSIM_SOURCE_DIR "/docs/scenarios.md"); }

std::string field_rows(const std::string& prefix, const std::vector<Field>& fields) {
  std::string rows;
  for (const Field& field : fields) {
    rows += fmt::format("| `{}{}` | {} | {} | {} |\n", prefix, field.name, accepted_values(field),
                        default_description(field), field.help);
  }
  return rows;
}

/// On failure, the message is the table to paste into the manual.
void check_table(const std::string& rows) {
  INFO("docs/scenarios.md needs these rows:\n", rows);
  CHECK(scenario_manual().find("---|\n" + rows + "\n") != std::string::npos);
}

}  // namespace

TEST_CASE("the manual's tables match the declarations") {
  std::string fields;
  for (const Section& part : sections())
    fields += field_rows(part.name.empty() ? "" : part.name + ".", part.fields);
  check_table(fields);

  std::string deployments;
  for (const DeploymentType& type : deployment_types())
    deployments += fmt::format("| `{}` | {} |\n", type.name, type.help);
  check_table(deployments);

  std::string faults;
  std::string settings = field_rows("*.", common_fault_fields());
  for (const FaultType& type : fault_types()) {
    faults += fmt::format("| `{}` | {} | {} |\n", type.name, target_description(type), type.help);
    settings += field_rows(type.name + ".", type.fields);
  }
  check_table(faults);
  check_table(settings);

  std::string properties;
  for (const PropertyType& type : property_types())
    properties += fmt::format("| `{}` | {} |\n", type.name, type.help);
  check_table(properties);
}

TEST_CASE("the manual's scenarios load") {
  const std::string manual = scenario_manual();
  const std::string fence = "```json\n";
  int examples = 0;
  for (std::size_t at = manual.find(fence); at != std::string::npos; at = manual.find(fence, at)) {
    at += fence.size();
    CHECK(refusal(manual.substr(at, manual.find("```", at) - at)) == "");
    ++examples;
  }
  CHECK(examples >= 2);
}

TEST_CASE("the schema describes what the parser takes") {
  const auto schema = nlohmann::ordered_json::parse(scenario_schema());
  CHECK(schema["required"].get<Names>() == Names{"lock", "clients"});
  CHECK(schema["properties"]["faults"]["properties"].size() == fault_types().size());
  CHECK(schema["definitions"]["lock"]["allOf"].size() ==
        builtin_programs(ProgramRole::recipe).size());
  const std::regex range(schema["definitions"]["range"]["anyOf"][0]["pattern"].get<std::string>());
  for (const char* text : {"0..5s", "0 .. 5 S", "1.5m", "1m30s"})
    CHECK(std::regex_match(text, range));
  for (const char* text : {"30", "1..5s", "1s-5s", ""}) CHECK(!std::regex_match(text, range));
}

}  // namespace locksim::testing
