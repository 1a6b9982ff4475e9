#include "models/program/declaration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/lua/library.hpp"
#include "models/program/interpreter.hpp"
#include "models/scenario/catalog.hpp"
#include "sim/text/duration.hpp"
#include "sim/text/text.hpp"

namespace locksim {
namespace {

using program::Interpreter;
using program::LoadedProgram;

const std::map<std::string, ParameterKind> parameter_kinds{
    {"duration", ParameterKind::duration}, {"range", ParameterKind::range},
    {"integer", ParameterKind::integer},   {"number", ParameterKind::number},
    {"flag", ParameterKind::flag},         {"choice", ParameterKind::choice},
    {"text", ParameterKind::text}};

std::vector<std::string> deployment_names() {
  std::vector<std::string> names;
  for (int kind = 0; kind <= static_cast<int>(DeploymentKind::sql); ++kind) {
    names.push_back(deployment_name(static_cast<DeploymentKind>(kind)));
  }
  return names;
}

std::vector<std::string> names_in(const Value& list) {
  if (!list.fields.empty()) throw InputError("this must be a list of strings");
  std::vector<std::string> names;
  for (const Value& item : list.items) {
    if (item.kind != Value::Kind::string) throw InputError("this must be a list of strings");
    names.push_back(item.text);
  }
  return names;
}

void require_known(const std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::find(names, name) != names.end()) return;
  throw InputError(fmt::format("{} is not known. {}", in_quotes(name), suggestion(name, names)));
}

ParameterKind kind_called(const std::string& name) {
  std::vector<std::string> names;
  names.reserve(parameter_kinds.size());
  for (const auto& entry : parameter_kinds) names.push_back(entry.first);
  require_known(names, name);
  return parameter_kinds.at(name);
}

const std::string& kind_name(ParameterKind kind) {
  return std::ranges::find(parameter_kinds, kind, [](const auto& entry) { return entry.second; })
      ->first;
}

Setting default_of(const Parameter& parameter, const Value& value) {
  const auto require = [&](Value::Kind kind) {
    if (value.kind == kind && (parameter.kind != ParameterKind::integer || value.number.whole))
      return;
    throw InputError(fmt::format("its default is not of the kind {}. Change one of them",
                                 kind_name(parameter.kind)));
  };
  const std::string text = value.kind == Value::Kind::number ? to_text(value.number) : value.text;
  switch (parameter.kind) {
    case ParameterKind::duration:
      return static_cast<double>(parse_duration(text));
    case ParameterKind::range:
      return parse_range(text);
    case ParameterKind::integer:
    case ParameterKind::number:
      require(Value::Kind::number);
      return value.number.constant;
    case ParameterKind::flag:
      require(Value::Kind::boolean);
      return value.flag;
    case ParameterKind::choice:
      require_known(parameter.options, value.text);
      break;
    case ParameterKind::text:
      require(Value::Kind::string);
  }
  return value.text;
}

std::string as_shown(const Value& value) {
  if (value.kind == Value::Kind::boolean) return value.flag ? "true" : "false";
  if (value.kind == Value::Kind::number) return to_text(value.number);
  return value.is_nil() ? "none" : value.text;
}

class Describer {
 public:
  Describer(Interpreter& interpreter, const LoadedProgram& program)
      : lua_(interpreter.lua()), program_(program) {}

  Declaration describe(const Settings& given) {
    const Value& about = program_.about;
    result_.help = about["help"].text;
    result_.follows = about["follows"].text;
    result_.leaves_out = about["leaves_out"].text;
    result_.deployment = about["deployment"].text;
    result_.starts_by_wall_clock = about["starts_by_wall_clock"].truthy();
    result_.has_database = program_.has_database;
    in_field("deployment", [&] {
      if (!result_.deployment.empty()) require_known(deployment_names(), result_.deployment);
    });
    in_field("properties", [&] { result_.properties = names_in(about["properties"]); });
    if (program_.asserts && std::ranges::count(result_.properties, assertions_property) == 0) {
      result_.properties.emplace_back(assertions_property);
    }
    in_field("clients", [&] { read_client_defaults(about["clients"]); });
    for (const Value& parameter : about["parameters"].items) {
      in_field(parameter["name"].text, [&] { read_parameter(parameter, given); });
    }
    lua_newtable(lua_.state());
    lua_newtable(lua_.state());
    lua_.set_function("__index", [this](lua_State* state) { return push_name(state); });
    lua_setmetatable(lua_.state(), -2);
    formula_scope_ = lua_.keep();
    for (const Parameter& parameter : result_.parameters) derive(parameter);
    return std::move(result_);
  }

 private:
  void in_field(const std::string& name, const std::function<void()>& read) const {
    try {
      read();
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}: {}", program_.where, printable(name), error.what()));
    }
  }

  void read_client_defaults(const Value& defaults) {
    if (!defaults.items.empty()) throw InputError("name each value, as in { timeout = \"3s\" }");
    for (const auto& [key, value] : defaults.fields) {
      require_known({"timeout", "resends"}, key.text);
      const bool timeout = key.text == "timeout";
      result_.client_defaults[key.text] =
          default_of({.kind = timeout ? ParameterKind::duration : ParameterKind::integer}, value);
    }
  }

  void read_parameter(const Value& fields, const Settings& given) {
    const Value& fallback = fields["default"];
    const Value& formula = fields["derive"];
    const Parameter parameter{.name = fields["name"].text,
                              .kind = kind_called(fields["kind"].text),
                              .help = fields["help"].text,
                              .default_text = as_shown(formula.is_nil() ? fallback : formula),
                              .options = names_in(fields["options"])};
    if (!parameter.options.empty() && parameter.kind != ParameterKind::choice) {
      throw InputError("only a choice has options. Remove them, or its kind");
    }
    if (!fallback.is_nil()) result_.settings[parameter.name] = default_of(parameter, fallback);
    if (given.contains(parameter.name)) result_.settings[parameter.name] = given.at(parameter.name);
    if (!formula.is_nil()) formulas_[parameter.name] = formula.text;
    result_.parameters.push_back(parameter);
  }

  /// What a name in a formula stands for: a parameter, or else a global such as `math`.
  int push_name(lua_State* state) {
    const std::string name(lua::text_argument(state, 2));
    const auto parameter = std::ranges::find(result_.parameters, name, &Parameter::name);
    if (parameter == result_.parameters.end()) {
      lua_.push_global(name.c_str());
      return 1;
    }
    derive(*parameter);
    if (!result_.settings.contains(name)) return 0;
    lua_.push(program::value_of(result_.settings.at(name)));
    return 1;
  }

  void derive(const Parameter& parameter) {
    if (result_.settings.contains(parameter.name) || !formulas_.contains(parameter.name)) return;
    lua_.start_afresh(fmt::format("{}: {}", program_.where, printable(parameter.name)));
    lua_.load_library(lua_.where(), "return " + formulas_.at(parameter.name));
    lua_.push_kept(formula_scope_);
    lua_setfenv(lua_.state(), -2);
    lua_.call(0, 1);
    Value value = lua_.to_value(-1);
    lua_pop(lua_.state(), 1);
    if (value.is_nil()) return;
    if (value.kind == Value::Kind::number && parameter.kind != ParameterKind::number) {
      value.number = std::floor(value.number.constant);
      if (parameter.kind != ParameterKind::integer)
        value = Value::of_string(to_text(value.number) + "ms");
    }
    in_field(parameter.name,
             [&] { result_.settings[parameter.name] = default_of(parameter, value); });
  }

  lua::Sandbox& lua_;
  const LoadedProgram& program_;
  Declaration result_;
  std::map<std::string, std::string> formulas_;
  int formula_scope_ = LUA_NOREF;
};

void require_method(const LoadedProgram& program, const std::string& name) {
  if (std::ranges::binary_search(program.methods, name)) return;
  throw InputError(fmt::format("{}: the method `{}` is missing. Add it", program.where, name));
}

}  // namespace

Declaration declare(ProgramRole role, const std::string& file, const Settings& given,
                    SourceFiles& files, const FileLoader& loader) {
  Interpreter interpreter(files, loader);
  Declaration declaration;
  interpreter.lua().run(nullptr, [&] {
    interpreter.lua().start_afresh(file);
    const LoadedProgram& program = interpreter.load(role, file);
    require_method(program, role == ProgramRole::recipe ? "acquire" : "run");
    if (role == ProgramRole::recipe) require_method(program, "release");
    declaration = Describer(interpreter, program).describe(given);
  });
  return declaration;
}

}  // namespace locksim
