#include "models/loader/parameters.hpp"

namespace locksim {
namespace {

FieldType field_type_of(ParameterKind kind) {
  switch (kind) {
    case ParameterKind::duration:
      return FieldType::duration;
    case ParameterKind::range:
      return FieldType::range;
    case ParameterKind::integer:
      return FieldType::integer;
    case ParameterKind::number:
      return FieldType::number;
    case ParameterKind::flag:
      return FieldType::flag;
    case ParameterKind::choice:
      return FieldType::choice;
    case ParameterKind::text:
      break;
  }
  return FieldType::text;
}

}  // namespace

Declaration builtin_declaration(ProgramRole role, std::string_view name) {
  SourceFiles files;
  return declare(role, builtin_program_file(role, name), {}, files,
                 [](const std::string& /*name*/) { return std::nullopt; });
}

Field field_of(const Parameter& parameter) {
  return {.name = parameter.name,
          .type = field_type_of(parameter.kind),
          .if_absent = parameter.default_text.empty() ? "none" : parameter.default_text,
          .help = parameter.help,
          .options = parameter.options,
          .most = parameter.kind == ParameterKind::integer ? largest_count : sim::longest_duration};
}

}  // namespace locksim
