#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "cli/commands/builtin_scenarios.hpp"
#include "cli/commands/command.hpp"
#include "cli/io/console.hpp"
#include "models/errors.hpp"
#include "models/loader/document.hpp"
#include "models/loader/parameters.hpp"
#include "models/loader/setting.hpp"
#include "models/scenario/catalog.hpp"
#include "reports/text.hpp"
#include "sim/text/text.hpp"

namespace locksim::cli {
namespace {

struct ListEntry {
  std::string name;
  std::string help;
  std::vector<std::string> notes;
  std::vector<Field> fields;
};

using ListEntries = std::vector<ListEntry>;

ListEntries program_entries(ProgramRole role) {
  ListEntries entries;
  for (const std::string& name : builtin_programs(role)) {
    const Declaration declaration = builtin_declaration(role, name);
    ListEntry& entry = entries.emplace_back(ListEntry{name, declaration.help});
    const auto note = [&entry](const std::string& label, const std::string& text) {
      if (!text.empty()) entry.notes.push_back(label + ": " + text);
    };
    note("Follows", declaration.follows);
    note("Leaves out", declaration.leaves_out);
    note("Deployment", declaration.deployment);
    note("Adds properties", join(declaration.properties, ", "));
    for (const Field& field : section("clients").fields) {
      const auto usual = declaration.client_defaults.find(field.name);
      if (usual == declaration.client_defaults.end()) continue;
      note("Default for clients." + field.name, format_setting(field, usual->second));
    }
    for (const Parameter& parameter : declaration.parameters)
      entry.fields.push_back(field_of(parameter));
  }
  return entries;
}

ListEntries deployment_entries() {
  ListEntries entries;
  for (const DeploymentType& type : deployment_types()) entries.push_back({type.name, type.help});
  return entries;
}

ListEntries field_entries() {
  ListEntries entries;
  for (const Section& part : sections()) {
    entries.push_back({part.name.empty() ? "(top level)" : part.name, part.help, {}, part.fields});
  }
  return entries;
}

ListEntries fault_entries() {
  ListEntries entries{
      {"(every fault)", "Settings that each fault takes", {}, common_fault_fields()}};
  for (const FaultType& type : fault_types()) {
    entries.push_back(
        {type.name, type.help, {"Strikes: " + target_description(type)}, type.fields});
  }
  return entries;
}

ListEntries property_entries() {
  ListEntries entries;
  for (const PropertyType& type : property_types()) entries.push_back({type.name, type.help});
  return entries;
}

ListEntries race_entries() {
  ListEntries entries;
  for (const std::string& name : known_races()) {
    Mistakes mistakes(name);
    const Node scenario = parse_document(builtin_scenario_files().at(name + ".json"), mistakes);
    const Node* title = scenario.find("name");
    entries.push_back({name, title != nullptr ? title->text : ""});
  }
  return entries;
}

struct ListTopic {
  const char* name;
  const char* heading;
  ListEntries (*entries)();
};

constexpr std::array list_topics{
    ListTopic{"recipes", "Recipes, for lock.recipe",
              [] { return program_entries(ProgramRole::recipe); }},
    ListTopic{"workloads", "Workloads, for workload.kind",
              [] { return program_entries(ProgramRole::workload); }},
    ListTopic{"deployments", "Deployments, for deployment.kind", deployment_entries},
    ListTopic{"faults", "Faults", fault_entries},
    ListTopic{"properties", "Properties", property_entries},
    ListTopic{"fields", "Fields of a scenario", field_entries},
    ListTopic{"races", "Known races and their safe twins, for `locksim init NAME`", race_entries},
};

/// The label, with the text in a column beside it, or below it if the label is too wide.
std::string hanging_text(const std::string& label, const std::string& text) {
  constexpr int label_width = 26;
  constexpr int text_width = 74;
  const bool fits = reports::display_width(label) < label_width;
  const std::string indent(label_width, ' ');
  return (fits ? reports::pad(label, label_width) : label + "\n" + indent) +
         join(reports::wrap(join(split(text, '\n'), " "), text_width), "\n" + indent) + "\n";
}

std::string topic_text(const ListTopic& topic, const ListEntries& entries) {
  const bool spaced =
      std::ranges::any_of(entries, [](const ListEntry& entry) { return !entry.fields.empty(); });
  std::string text = fmt::format("{}\n", topic.heading);
  for (const ListEntry& entry : entries) {
    text += (spaced ? "\n" : "") + hanging_text("  " + entry.name, entry.help);
    for (const std::string& note : entry.notes) text += hanging_text("", note);
    for (const Field& field : entry.fields) {
      text += hanging_text(
          "    " + field.name,
          fmt::format("{} [{}; {}{}]", field.help, accepted_values(field),
                      field.required() ? "" : "default: ", default_description(field)));
    }
  }
  return text;
}

nlohmann::ordered_json topic_json(const ListEntries& entries) {
  auto json = nlohmann::ordered_json::array();
  for (const ListEntry& entry : entries) {
    auto fields = nlohmann::ordered_json::array();
    for (const Field& field : entry.fields) {
      fields.push_back({{"name", field.name},
                        {"takes", accepted_values(field)},
                        {"default", default_description(field)},
                        {"help", field.help}});
    }
    json.push_back(
        {{"name", entry.name}, {"help", entry.help}, {"notes", entry.notes}, {"fields", fields}});
  }
  return json;
}

ExitStatus run_list(const Arguments& arguments) {
  const std::string wanted = arguments.operands.empty() ? "" : arguments.operands.front();
  std::vector<std::string> names{};
  std::vector<std::string> texts;
  nlohmann::ordered_json json;
  const bool is_topic = std::ranges::any_of(
      list_topics, [&](const ListTopic& topic) { return same_name(topic.name, wanted); });
  for (const ListTopic& topic : list_topics) {
    if (is_topic && !same_name(topic.name, wanted)) continue;
    ListEntries entries = topic.entries();
    names.emplace_back(topic.name);
    std::ranges::copy(names_of(entries), std::back_inserter(names));
    if (!is_topic && !wanted.empty()) {
      std::erase_if(entries,
                    [&](const ListEntry& entry) { return !same_name(entry.name, wanted); });
      if (entries.empty()) continue;
    }
    texts.push_back(topic_text(topic, entries));
    json[topic.name] = topic_json(entries);
  }
  if (texts.empty()) {
    throw InputError(fmt::format("locksim: nothing built in is called {}. {}", in_quotes(wanted),
                                 suggestion(wanted, names)));
  }
  print(arguments.has("--json") ? json.dump(2) + "\n" : join(texts, "\n"));
  return ExitStatus::expected;
}

}  // namespace

Command list_command() {
  const std::vector<std::string> topics(names_of(list_topics));
  return {
      .name = "list",
      .summary = "Show the built-in recipes, workloads, faults, properties and known races",
      .examples = {"locksim list recipes", "locksim list redlock"},
      .operands = {Arity::optional, "NAME", "One entry, or one of: " + join(topics, ", "), topics},
      .options = {{.name = "--json", .help = "Print the list as JSON"}},
      .run = run_list};
}

}  // namespace locksim::cli
