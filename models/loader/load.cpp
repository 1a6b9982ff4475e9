#include "models/loader/load.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <nlohmann/json.hpp>
#include <system_error>

#include "models/errors.hpp"
#include "models/loader/input.hpp"
#include "sim/text/text.hpp"

namespace locksim {
namespace {

using nlohmann::ordered_json;

void check_input_size(std::size_t size, const std::string& origin) {
  if (size <= largest_input_file) return;
  throw InputError(fmt::format(
      "{}: this is larger than {} MiB, which is the limit for a scenario or a Lua file.",
      printable(origin), largest_input_file >> 20U));
}

LoadedScenario resolve_with(ScenarioInput input, const LoadOptions& options, Mistakes mistakes) {
  for (const std::string& field : options.left_out) remove_field(input.document, field);
  for (const std::string& assignment : options.overrides) {
    apply_override(input.document, assignment, "--set " + assignment, mistakes);
  }
  if (!options.properties.empty()) {
    const std::string names = fmt::format("{}", fmt::join(options.properties, ","));
    apply_override(input.document, "properties=" + names, "--property " + names, mistakes);
  }
  return resolve(std::move(input), std::move(mistakes));
}

LoadedScenario load_document(std::string_view text, ScenarioInput input,
                             const LoadOptions& options) {
  check_input_size(text.size(), input.origin);
  Mistakes mistakes(input.origin);
  input.document = parse_document(text, mistakes);
  if (input.document.kind != Node::Kind::object) {
    mistakes.add(input.document.place, "",
                 "a scenario is one JSON object. `locksim init` writes a starter.");
    mistakes.raise();
  }
  if (input.document.find("format") != nullptr && input.document.find("results") != nullptr) {
    mistakes.add({}, "", "this is a saved result, not a scenario. Use `locksim replay` on it.");
    mistakes.raise();
  }
  return resolve_with(std::move(input), options, std::move(mistakes));
}

/// Saved values have no lines. They may be nested without limit, so the depth is counted.
Node saved_node(const ordered_json& value, const std::string& origin, int depth) {
  constexpr int deepest_field = 6;
  if (depth > deepest_field) {
    throw InputError(fmt::format("{}: the saved scenario is nested too deep.", printable(origin)));
  }
  if (value.is_null()) return {};
  if (value.is_string()) return {.kind = Node::Kind::text, .text = value.get<std::string>()};
  if (!value.is_structured()) return {.kind = Node::Kind::literal, .text = value.dump()};
  Node node{.kind = value.is_array() ? Node::Kind::list : Node::Kind::object};
  for (auto item = value.begin(); item != value.end(); ++item) {
    node.children.push_back(saved_node(item.value(), origin, depth + 1));
    if (value.is_object()) node.children.back().key = item.key();
  }
  return node;
}

LoadedScenario resolve_variant(ScenarioInput input,
                               const std::vector<std::string>& overrides = {}) {
  Mistakes mistakes(input.origin);
  return resolve_with(std::move(input), {.overrides = overrides}, std::move(mistakes));
}

}  // namespace

std::string read_input_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 16384> block{};
  while (file && text.size() <= largest_input_file) {
    file.read(block.data(), block.size());
    text.append(block.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (file.fail() && !file.eof()) {
    throw InputError(fmt::format("{}: cannot read this file: {}.", printable(path.string()),
                                 std::generic_category().message(errno)));
  }
  check_input_size(text.size(), path.string());
  return text;
}

LoadedScenario load_scenario_file(const std::filesystem::path& path, const LoadOptions& options) {
  const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
  return load_document(read_input_file(path),
                       {.origin = path.string(), .folder = folder, .files_read = {path}}, options);
}

LoadedScenario load_scenario_text(std::string_view text, const std::string& origin,
                                  const LoadOptions& options,
                                  const std::optional<std::filesystem::path>& folder) {
  ScenarioInput input{.origin = origin, .folder = folder};
  if (folder && folder->empty()) input.folder = ".";
  return load_document(text, std::move(input), options);
}

LoadedScenario load_scenario_text(std::string_view text, const std::string& origin,
                                  const LoadOptions& options, SourceFiles files) {
  return load_document(text, {.origin = origin, .user_files = std::move(files)}, options);
}

LoadedScenario load_saved_scenario(const ordered_json& saved, const std::string& origin,
                                   const LoadOptions& options) {
  ScenarioInput input{.origin = origin, .document = saved_node(saved, origin, 0)};
  const Node* files = input.document.find("files");
  if (files == nullptr || files->kind != Node::Kind::object) {
    throw InputError(
        fmt::format("{}: the saved scenario has no Lua sources under \"files\". Save it again with "
                    "`locksim check -o`.",
                    printable(origin)));
  }
  for (const Node& file : files->children) {
    if (file.kind != Node::Kind::text) {
      throw InputError(fmt::format("{}: the saved file {} is not text.", printable(origin),
                                   in_quotes(file.key)));
    }
    check_input_size(file.text.size(), origin + ": " + file.key);
    input.saved_files[file.key] = file.text;
  }
  input.document.erase("files");
  return resolve_with(std::move(input), options, Mistakes(origin));
}

ordered_json LoadedScenario::saved() const {
  ordered_json fields = *resolved;
  fields["files"] = scenario.files;
  return fields;
}

LoadedScenario LoadedScenario::with(const std::vector<std::string>& overrides) const {
  return resolve_variant(*input, overrides);
}

LoadedScenario LoadedScenario::with_fault(std::string_view name,
                                          const std::vector<std::string>& settings) const {
  ScenarioInput changed = *input;
  changed.document.member("faults").member(name);
  std::vector<std::string> overrides;
  overrides.reserve(settings.size());
  for (const std::string& setting : settings)
    overrides.push_back(fmt::format("faults.{}.{}", name, setting));
  return resolve_variant(std::move(changed), overrides);
}

LoadedScenario LoadedScenario::without_field(std::string_view field) const {
  return resolve_with(*input, {.left_out = {std::string(field)}}, Mistakes(input->origin));
}

LoadedScenario LoadedScenario::without_fault(std::string_view name) const {
  return without_field(field_path("faults", name));
}

LoadedScenario LoadedScenario::without_faults() const { return without_field("faults"); }

}  // namespace locksim
