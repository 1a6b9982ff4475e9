#include "models/loader/schema.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "models/loader/parameters.hpp"
#include "models/loader/setting.hpp"
#include "models/scenario/catalog.hpp"

namespace locksim {
namespace {

using Schema = nlohmann::ordered_json;

Schema any_of(Schema first, Schema second) {
  return {{"anyOf", Schema::array({std::move(first), std::move(second)})}};
}

Schema reference_to(const std::string& name) { return {{"$ref", "#/definitions/" + name}}; }

Schema one_or_list(const Schema& entry) {
  return any_of(entry, {{"type", "array"}, {"items", entry}});
}

Schema text_matching(const std::string& pattern) {
  return {{"type", "string"}, {"pattern", pattern}};
}

Schema time_schema(bool is_range) {
  const std::string duration = R"(\s*(0|([0-9]*\.?[0-9]+\s*[mshdMSHD][a-zA-Z]*\s*)+)\s*)";
  return any_of(
      text_matching(is_range ? fmt::format(R"(^{0}(\.\.{0})?$)", duration) : "^" + duration + "$"),
      {{"const", 0}});
}

Schema value_schema(const Field& field) {
  switch (field.type) {
    case FieldType::duration:
      return reference_to("duration");
    case FieldType::range:
      return reference_to("range");
    case FieldType::integer: {
      Schema count{{"type", "integer"}, {"minimum", field.least}, {"maximum", field.most}};
      return field.options.empty() ? count : any_of(count, {{"enum", field.options}});
    }
    case FieldType::number:
      return {{"type", "number"}};
    case FieldType::rate:
      return text_matching(R"(^[0-9]*\.?[0-9]+\s*(%|ppm)$)");
    case FieldType::flag:
      return {{"type", "boolean"}};
    case FieldType::choice:
      return {{"enum", field.options}};
    case FieldType::names: {
      Schema names = one_or_list({{"type", "string"}});
      names["minItems"] = field.least;
      names["maxItems"] = field.most;
      return names;
    }
    case FieldType::text:
      break;
  }
  return {{"type", "string"}};
}

Schema described(Schema schema, const std::string& help) {
  // In draft 7, whatever stands beside a $ref is ignored.
  if (schema.contains("$ref")) schema = {{"allOf", Schema::array({schema})}};
  schema["description"] = help;
  return schema;
}

Schema object_schema(const std::vector<Field>& fields) {
  Schema object{
      {"type", "object"}, {"additionalProperties", false}, {"properties", Schema::object()}};
  for (const Field& field : fields) {
    const std::string usual =
        field.required() ? "" : " Default: " + default_description(field) + ".";
    object["properties"][field.name] = described(value_schema(field), field.help + "." + usual);
    if (field.required()) object["required"].push_back(field.name);
  }
  return object;
}

/// A built-in program takes only its own parameters. A user's may take any.
Schema program_schema(ProgramRole role, const Section& part) {
  const Field& selector = part.fields.front();
  Schema names = Schema::array();
  Schema cases = Schema::array();
  for (const std::string& name : builtin_programs(role)) {
    const Declaration declaration = builtin_declaration(role, name);
    names.push_back({{"const", name}, {"description", declaration.help}});
    std::vector<Field> fields{selector};
    for (const Parameter& parameter : declaration.parameters) fields.push_back(field_of(parameter));
    Schema chosen;
    chosen["properties"][selector.name]["const"] = name;
    if (name != selector.fallback) chosen["required"].push_back(selector.name);
    cases.push_back({{"if", chosen}, {"then", object_schema(fields)}});
  }
  names.push_back(text_matching(R"(\.lua$)"));
  Schema program{{"type", "object"}, {"allOf", cases}};
  program["properties"][selector.name] = described({{"anyOf", names}}, selector.help);
  return program;
}

Schema section_schema(const Section& part) {
  Schema object = object_schema(part.fields);
  Schema& members = object["properties"];
  if (part.name == "lock") {
    return {{"allOf", Schema::array({reference_to("lock")})}, {"required", object["required"]}};
  }
  if (part.name == "workload") return program_schema(ProgramRole::workload, part);
  if (part.name == "clients") {
    members["lock"] = described(reference_to("lock"), "This group's own recipe or parameters");
    return one_or_list(object);
  }
  if (part.name == "faults") {
    for (const FaultType& type : fault_types()) {
      members[type.name] = described(one_or_list(object_schema(fault_fields(type))), type.help);
    }
  }
  if (part.name == "expect") {
    const Schema verdict{{"enum", Schema::array({"holds", "violated"})}};
    for (const PropertyType& type : property_types())
      members[type.name] = described(verdict, type.help);
    // A user's workload may define properties of its own.
    object["additionalProperties"] = verdict;
  }
  return object;
}

}  // namespace

std::string scenario_schema() {
  Schema schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
                {"title", "locksim scenario"},
                {"allowComments", true}};
  schema.update(object_schema(section("").fields));
  schema["properties"]["$schema"] = {{"type", "string"}};
  Schema names = any_of({{"enum", names_of(property_types())}}, {{"type", "string"}});
  schema["properties"]["properties"].update(one_or_list(names));
  for (const Section& part : sections()) {
    if (part.name.empty()) continue;
    schema["properties"][part.name] = described(section_schema(part), part.help);
    if (std::ranges::any_of(part.fields, &Field::required)) schema["required"].push_back(part.name);
  }
  schema["definitions"] = {{"duration", time_schema(false)},
                           {"range", time_schema(true)},
                           {"lock", program_schema(ProgramRole::recipe, section("lock"))}};
  return schema.dump(2) + "\n";
}

}  // namespace locksim
